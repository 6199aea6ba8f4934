"""The family's link in real browsers: the first view, watching, a chat app, the share sheet and Safari's engine."""

import json
import os

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.webapp import webkit
from tests.webapp.browser import SMALL_SCREEN
from tests.webapp.family import Device
from tests.webapp.sharing.festival import open_link
from tests.webapp.site import SUB_PATH
from tests.webapp.week import played
from webapp.exchange import family_link, files

MESSENGER = "Mozilla/5.0 (Linux; Android 13; wv) AppleWebKit/537.36 Chrome/120.0.0.0 Mobile Safari/537.36 [FB_IAB/Orca]"
NO_SHEET = "delete Navigator.prototype.share;"
SHEET = """navigator.share = async ({ text, files }) => {
  window.shared = text ?? [files[0].name, files[0].type, await files[0].text()];
};"""


@pytest.fixture
def asha():
    device = Device("Asha")
    device.start("Asha Bikash सीता")
    device.play("Asha", Asha=5, Bikash=2)
    return device


def link_from(device, host):
    return family_link.Maker(host.address, device.book, device.evening, 29_876_000, "Asha", b"").whole()


def has_reader(host):
    return any("onnx" in path or "numpy" in path for path in host.sent)


def shared_by(phone, selector):
    phone.page.evaluate("delete window.shared")
    phone.tap(selector)
    return phone.page.wait_for_function("() => window.shared").json_value()


def test_a_relative_sees_the_standings_at_once_watches_in_a_chat_app_and_keeps_score_outside_it(
    new_phone, file_host, scripted_site, asha
):
    def size(path):
        return (scripted_site / (path.removeprefix(SUB_PATH) or "index.html")).stat().st_size

    asked = []
    file_host.breaks = lambda path: asked.append(size(path)) or sum(asked) > 150_000
    chat = new_phone(file_host, user_agent=MESSENGER, viewport=SMALL_SCREEN)
    chat.context.add_init_script(NO_SHEET + "delete Navigator.prototype.serviceWorker;")
    chat.page.goto(link_from(asha, file_host))
    expect(chat("[data-sight]:visible tbody tr")).to_have_text(["Asha+21+21", "Bikash−4−4", "सीता−17−17"])
    expect(chat("[data-sight]:visible")).to_contain_text("from Asha")

    file_host.breaks = lambda path: False
    chat.expect_points("#totals", {"Asha": 21, "Bikash": -4, "सीता": -17})
    chat.tap("#ask-who summary")
    chat.tap("#who button:text('Bikash')")
    for screen in ("settle", "book"):
        chat.tap(f".tiles a[href$='/{screen}']")
        expect(chat("#own-balance")).to_have_text("Bikash: You owe Rs 4")
        assert chat.in_view("#own-balance")
        chat.tap("#back")
    chat.tap("#keep button")
    way_out = chat("#address").input_value()

    phone = new_phone(file_host, viewport=SMALL_SCREEN)
    phone.open(way_out)
    phone.expect_points("#totals", {"Asha": 21})
    assert not has_reader(file_host)
    phone.start_counting()
    phone.tap("#keep button")
    expect(phone("#start")).to_be_visible()
    phone.tap("#back")
    expect(phone("#readiness")).to_have_text("Ready to go offline")
    while not has_reader(file_host):
        phone.page.wait_for_timeout(200)

    asha.play("Bikash")
    open_link(phone, link_from(asha, file_host))
    assert phone.in_view("#arrived h2, [data-moved]")
    phone.tap("#accept")
    phone.expect_points("#totals", {"Asha": 11, "Bikash": 16})
    assert (phone.taps, phone.scrolled_to) == (3, [])

    phone.page.goto(link_from(asha, file_host)[:-20])
    expect(phone("[data-refusal]")).to_contain_text("cut short")


def test_sending_takes_two_taps_and_has_a_way_where_there_is_no_share_sheet(new_phone, either_host):
    book, phone = played(4, 8, photographed=True), new_phone(either_host, viewport=SMALL_SCREEN, device_scale_factor=3)
    phone.context.add_init_script(SHEET)
    phone.open("/backup")
    phone.choose_file("#import input[type=file]", "book.json", files.of_book(book))
    expect(phone("#totals")).to_be_visible()
    phone.start_counting()
    phone.tap("#send")
    assert shared_by(phone, "[data-share=text]").endswith(phone("[data-link]").get_attribute("data-link"))
    assert (phone.taps, phone.scrolled_to) == (2, [])

    name, kind, text = shared_by(phone, "[data-send-file]")
    assert (name[-4:], kind) == (".txt", "text/plain")
    assert family_link.from_text(text).books == [list(book.changes.values())]
    assert shared_by(phone, "[data-share=picture]")[1] == "image/png"
    assert "#b=" not in phone("#picture").get_attribute("data-picture")
    picture = cv2.imdecode(np.frombuffer(phone("#qr").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] == phone("#qr").get_attribute("data-qr")

    phone.page.evaluate("delete navigator.share; " + NO_SHEET)
    phone.tap("[data-share=text]")
    expect(phone("#toast")).to_contain_text("Copied")
    expect(phone("a[href^='viber:']")).to_be_visible()

    if phone.alone:
        phone.open("/backup")
        phone.download("[data-backup]")
        expect(phone("#backup-unseen a[href$='/send']")).to_be_visible()
        expect(phone("#last-backup")).to_contain_text("No backup")
        phone.tap("[data-backup-seen]")
        expect(phone("#last-backup")).to_contain_text("Last backup")


@pytest.mark.browser
def test_in_safaris_engine_a_link_is_watched_taken_over_sent_and_accepted(file_host, asha, tmp_path):
    if not webkit.program() and not os.environ.get("CI"):
        pytest.skip("needs webkit2gtk-driver and xvfb")

    def figures(rows):
        return phone.values(f"{rows} .figure:last-child", "it.textContent.trim()")

    file_host.breaks = lambda path: ".gz" in path
    with webkit.WebKit(tmp_path, link_from(asha, file_host)) as phone:
        assert figures("[data-sight] tr") == ["+21", "−4", "−17"]
        file_host.breaks = lambda path: False
        assert figures("#totals") == ["+21", "−4", "−17"]
        phone.tap("#keep button")
        phone.tap("#start button")
        phone.tap("[data-player=Bikash] [data-wins]")
        phone.tap("[data-key='0']")
        for name in ("Asha", "सीता"):
            phone.tap(f"[data-player={name}] button[value=unseen]")
        phone.tap("#score button")
        phone.tap("#send")
        phone.wait_until("document.querySelector('#qr')?.width < 300")
        sent = phone.on("[data-link]", "return it.dataset.link")
        assert sent.startswith(f"{file_host.address}#b=")
        asha.book = asha.book.plus(*family_link.from_text(sent).books)
        assert asha.balances() == {"Asha": 11, "Bikash": 16, "सीता": -27}

        asha.play("सीता")
        phone.run(f"void (location.href = {json.dumps(link_from(asha, file_host))})")
        phone.tap("#accept")
        assert figures("#totals") == ["+6", "+1", "−7"]
