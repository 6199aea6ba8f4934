"""A round from one photo of the carpet, in real Chromium, on both hosts and with the shipped models."""

import pytest
from playwright.sync_api import expect

from tests.carpet_photos import carpet_jpeg
from tests.webapp.browser import DOUBLE_TAP_SECONDS, SMALL_SCREEN
from tests.webapp.carpets import NAMES, OPENING, WINNING
from tests.webapp.entry.slow_photos import reading
from tests.webapp.process import ServerProcess
from tests.webapp.site import FileHost

pytestmark = pytest.mark.browser


@pytest.fixture(params=["laptop", "phone"])
def host(request, tmp_path):
    laptop = request.param == "laptop"
    with ServerProcess(tmp_path, real_reader=True) if laptop else FileHost(request.getfixturevalue("site")) as running:
        yield running


def tap_in_place(phone, selector):
    """Playwright would scroll a button in the dock clear of the screen's edge first."""
    assert phone.in_view(selector)
    phone.page.wait_for_timeout(1000 * DOUBLE_TAP_SECONDS)
    box = phone(selector).bounding_box()
    phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    phone.taps += 1


def test_four_players_take_6_taps_and_no_scroll(host, new_phone):
    """From totals to totals, with a tunnela and an unseen player. The tiplu is named while the photo is read."""
    photo = carpet_jpeg([f"{OPENING} 7D", WINNING, "8H 9S 9S 9S", ""])
    phone = new_phone(host, viewport=SMALL_SCREEN)
    phone.start_evening(NAMES)
    phone.start_counting()
    phone.tap("#start button")
    with reading(phone, "#carpet-camera input[capture]", photo):
        tap_in_place(phone, ".overlay [value='7H']")
        expect(phone("#tiplu-now")).to_contain_text("7♥")
    tap_in_place(phone, "[data-question=seats] button:has-text('Bikash')")
    assert phone.in_view("#hands li")
    tap_in_place(phone, "[data-question=tunnela] [value=yes]")
    nets = {"Asha": -5, "Bikash": 34, "Chandra": 3, "Dipa": -32}
    phone.expect_points("#hands", nets)
    assert phone.in_view("#hands li, .carpet")
    assert sorted(phone(".carpet text").all_text_contents()) == list(NAMES[:3])
    assert phone.accessibility_faults() == []
    tap_in_place(phone, "#score button")
    phone.expect_points("#totals", nets)
    assert (phone.taps, phone.scrolled_to) == (6, [])
