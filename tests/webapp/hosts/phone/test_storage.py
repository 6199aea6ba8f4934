"""Nothing that was shown as done is lost: two tabs, a full phone, and a page that the phone closes or cuts off."""

import pytest
from playwright.sync_api import expect

from tests.webapp import scripted
from tests.webapp.hosts.phone.faults import HOLD_PYTHON, app_worker
from tests.webapp.phone import NAMES

pytestmark = pytest.mark.browser

POINTS = {"Asha": 30, "Bikash": -15, "Chandra": -15}
_CUT_OFF = """() => {
    const lost = () => { throw new DOMException("Connection to Indexed Database server lost", "UnknownError"); };
    IDBFactory.prototype.open = IDBDatabase.prototype.transaction = lost;
}"""
# A tab that the other has overtaken is told so, and its player tries again.
_TYPE = """async ([name, digit]) => {
    const cell = () => document.querySelector(`[data-player=${name}] button.cell`);
    for (let tries = 0; tries < 10 && cell().dataset.stored !== digit; tries++) {
        cell().click();
        document.querySelector(`[data-key="${digit}"]`).click();
        while (document.body.dataset.busy) await new Promise((resolve) => setTimeout(resolve, 20));
    }
}"""


def cell(name):
    return f"[data-player={name}] button.cell"


def new_tab(phone, address, script=""):
    """In place of the present one, which is closed with no warning."""
    closed, phone.page = phone.page, phone.context.new_page()
    closed.close()
    phone.page.add_init_script(script)
    phone.page.goto(address)


def test_the_last_screen_takes_taps_before_python_starts_and_none_is_lost(visited, returning):
    phone = returning()
    new_tab(phone, visited.round, HOLD_PYTHON)
    for name, key in (("Asha", 7), ("Bikash", 3)):
        phone(cell(name)).tap()
        phone(f"[data-key='{key}']").tap()
    expect(phone(".cell.unstored")).to_have_text(["7", "3"])

    new_tab(phone, visited.round)
    expect(phone(cell("Asha"))).to_have_attribute("data-stored", "7")
    expect(phone(cell("Bikash"))).to_have_attribute("data-stored", "3")
    phone.set_status("Chandra", "unseen")
    phone.score()
    totals = phone.points("#totals")
    assert totals == {"Asha": 54, "Bikash": -19, "Chandra": -35}

    new_tab(phone, visited.table, HOLD_PYTHON)
    assert phone.points("#totals") == totals
    new_tab(phone, visited.round, HOLD_PYTHON)
    expect(phone("[data-when=starting]:visible")).to_be_visible()
    phone.page.evaluate("start()")
    assert phone.points("#totals") == totals


def test_a_tap_whose_round_has_gone_meanwhile_is_refused_aloud(visited, returning):
    phone = returning()
    phone.open(visited.round)
    slow = phone.context.new_page()
    slow.add_init_script(HOLD_PYTHON)
    slow.goto(visited.round)
    slow.locator("#keypad").wait_for()
    phone.tap("#extras summary")
    phone.tap("#discard button")
    phone.start_round(None, "Bikash")
    slow.evaluate("document.querySelector(`[data-key='9']`).click()")
    slow.close()
    new_tab(phone, phone.page.url)
    expect(phone("#toast")).to_contain_text("discarded")
    expect(phone("#seats button.cell")).to_have_text([""] * len(NAMES))


def test_two_tabs_that_write_at_once_lose_nothing_and_follow_each_other(visited, returning):
    phone = returning()
    phone.open(visited.round)
    second = phone.context.new_page()
    second.goto(visited.round)
    second.locator("[data-offline-ready] #keypad").wait_for()
    typing = {phone.page: ["Asha", "4"], second: ["Bikash", "6"]}
    for tab, what in typing.items():
        tab.evaluate(f"what => void (window.typing = ({_TYPE})(what))", what)
    for tab in typing:
        expect(tab.locator("#seats button.cell:not(.unstored)")).to_have_text(["4", "6", ""])


def test_a_page_that_is_cut_off_from_its_storage_reloads_and_loses_nothing(visited, returning):
    phone = returning()
    phone.open(visited.round)
    app_worker(phone).evaluate(_CUT_OFF)
    with phone.page.expect_event("load"):
        phone("[data-key='8']").tap()
    expect(phone(cell("Asha"))).to_have_attribute("data-stored", "8")


def test_a_full_phone_refuses_a_photo_keeps_the_rest_and_can_delete_a_short_evening(visited, returning):
    phone = returning()
    tools, origin = phone.context.new_cdp_session(phone.page), {"origin": visited.host.origin}
    used = tools.send("Storage.getUsageAndQuota", origin)["usage"]
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": used - 2_000_000})
    phone.open(visited.round)
    phone.choose("Bikash")
    phone.choose_file("[data-player=Bikash] input[capture]", "image.jpg", scripted.photo("alter"))
    expect(phone("#toast")).to_contain_text("Not saved: this phone's storage is full")
    expect(phone("#toast")).to_be_in_viewport(ratio=1)
    phone.page.reload()
    expect(phone("[data-player=Bikash]")).to_have_attribute("data-progress", "missing")
    phone.open(visited.table)
    phone.expect_points("#totals", POINTS)
    phone.open("/backup")
    assert b"Chandra" in phone.download("[data-backup]")

    phone.open(visited.table + "delete")
    phone.tap("#delete button")
    phone.page.reload()
    expect(phone("a[href$='/new']")).to_be_visible()
    expect(phone("#go-on")).to_have_count(0)


def test_the_round_is_still_there_when_the_camera_has_closed_the_page(visited, returning):
    phone = returning()
    phone.context.add_init_script("navigator.standalone = true")
    phone.open(visited.round)
    phone.type_maal("Bikash", 12)
    phone.choose("Asha")
    with phone.page.expect_file_chooser():
        phone.tap("[data-player=Asha] input[capture]")
    new_tab(phone, visited.host.address)  # as a home-screen app opens
    expect(phone("#camera-lost")).to_be_in_viewport()
    expect(phone(cell("Bikash"))).to_have_text("12")
    phone.photograph("Asha", "marriage")
    expect(phone("#camera-lost")).to_have_count(0)
