"""A round from one photo of the carpet, in real Chromium, on both hosts and with the shipped models."""

import pytest
from playwright.sync_api import expect

from tests.carpet_photos import carpet_jpeg
from tests.webapp.carpets import NAMES, OPENING, WINNING
from tests.webapp.process import ServerProcess
from tests.webapp.site import FileHost

pytestmark = pytest.mark.browser

SCREEN = {"width": 360, "height": 640}
PAUSE_MS = 700  # the page takes a quicker tap in the same place for a slip of the finger


@pytest.fixture(params=["laptop", "phone"])
def host(request, tmp_path):
    laptop = request.param == "laptop"
    with ServerProcess(tmp_path, real_reader=True) if laptop else FileHost(request.getfixturevalue("site")) as running:
        yield running


def tap_in_view(phone, selector):
    """By its place on the screen, since Playwright would scroll to it unasked."""
    expect(phone(selector).first).to_be_in_viewport(ratio=1)
    phone.page.wait_for_timeout(PAUSE_MS)
    assert phone.page.evaluate("scrollY") == 0
    box = phone(selector).first.bounding_box()
    phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    phone.taps += 1


def test_four_players_take_at_most_ten_taps_and_no_scroll(host, new_phone):
    """With two things that no photo can tell: whether a tunnela was shown, and why a player laid nothing down."""
    photo = carpet_jpeg([f"{OPENING} 7D", WINNING, "8H 9S 9S 9S", ""])
    phone = new_phone(host, viewport=SCREEN)
    phone.start_evening(NAMES)
    phone.play_round("Asha", Asha=0)
    before, phone.taps = phone.points("#totals"), 0
    tap_in_view(phone, "#start button")
    expect(phone("#carpet-camera label")).to_be_in_viewport(ratio=1)
    phone.choose_file("#carpet-camera input[capture]", "image.jpg", photo)
    tap_in_view(phone, "#question [value='7H']")
    tap_in_view(phone, "[data-question=seats] button:has-text('Bikash')")
    tap_in_view(phone, "[data-question=bare] [value=unseen]")
    tap_in_view(phone, "[data-question=tunnelas] [name=shown]")
    tap_in_view(phone, "[data-question=tunnelas] button")
    nets = {"Asha": -5, "Bikash": 34, "Chandra": 3, "Dipa": -32}
    phone.expect_points("#hands", nets)
    for shown in ("#hands", ".carpet"):
        expect(phone(shown)).to_be_in_viewport(ratio=1)
    assert phone.accessibility_faults() == []
    tap_in_view(phone, "#score button")
    phone.expect_points("#totals", {name: before[name] + net for name, net in nets.items()})
    assert phone.taps <= 10
