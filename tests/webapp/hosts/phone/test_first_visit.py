"""Getting the site onto a phone, and what the player is told before trusting it with an evening."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.webapp.phone import NAMES

pytestmark = pytest.mark.browser

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 Version/18.0 Mobile Safari/604.1"
READER = ("onnx", "numpy")
# It refuses once, as Safari does when the tap is too long ago.
_SHARE_SHEET = """
navigator.standalone = true;
navigator.share = async () => {
    navigator.share = async ({ files }) => void (window.shared = files[0]);
    throw new DOMException("", "NotAllowedError");
};"""


def test_a_broken_download_resumes_and_scores_are_kept_before_the_reader_arrives(file_host, new_phone):
    phone = new_phone(file_host)
    file_host.breaks = lambda path: "pyodide.asm.wasm" in path and "/05-" in path
    phone.page.goto(file_host.address)
    expect(phone("section:visible")).to_contain_text("The connection broke", use_inner_text=True)
    assert 0 < phone("progress:visible").evaluate("bar => bar.value") < 1

    file_host.breaks = lambda path: any(name in path for name in READER) and "/02-" in path
    phone.page.reload()
    expect(phone("#readiness")).to_contain_text("will go on from where it stopped")
    phone.tap("a[href$='/new']")
    for place, name in enumerate(NAMES):
        phone("[name=player]").nth(place).fill(name)
    phone.tap(".dock button")
    phone.play_round(Asha=5)
    phone.expect_points("#totals", {"Asha": 30})
    phone.start_round("7H", "Asha")
    expect(phone("[data-no-camera]")).to_contain_text("still on its way")
    expect(phone("input[type=file], [data-offline-ready]")).to_have_count(0)

    file_host.breaks = lambda path: False
    expect(phone("[data-offline-ready]")).to_be_attached()
    phone.photograph("Asha", "marriage")
    assert max(Counter(path for path in file_host.sent if path.endswith(".bin")).values()) == 1
    phone.open()
    expect(phone("#readiness")).to_contain_text("Ready to go offline")
    expect(phone("#readiness")).to_be_in_viewport(ratio=1)


def test_an_iphone_is_told_to_install_first_and_a_private_window_what_it_loses(file_host, new_phone):
    """Each of Playwright's contexts is a private window."""
    phone = new_phone(file_host, user_agent=IPHONE)
    for path in ("/", "/new"):
        phone.open(path)
        expect(phone("#add-to-home-screen")).to_be_in_viewport(ratio=1)
        expect(phone("#add-to-home-screen")).to_contain_text("Share, then Add to Home Screen")

    phone.context.add_init_script("navigator.standalone = true")
    phone.page.reload()
    expect(phone("#not-kept")).to_be_in_viewport(ratio=1)
    expect(phone("#add-to-home-screen")).to_have_count(0)

    phone.page.evaluate("void (navigator.storage.persist = async () => true)")
    phone.tap(".masthead a")
    phone.tap("a[href$='/new']")
    expect(phone("[name=player]").first).to_be_visible()
    expect(phone("#not-kept")).to_have_count(0)


def test_an_iphone_app_backs_up_through_the_share_sheet_and_counts_only_a_backup_that_it_took(file_host, new_phone):
    phone = new_phone(file_host, user_agent=IPHONE)
    phone.context.add_init_script(_SHARE_SHEET)
    phone.start_evening(NAMES)
    phone.open()
    phone.tap("[data-backup]")
    expect(phone("#toast")).to_contain_text("not saved")
    expect(phone("#last-backup")).to_contain_text("No backup")
    phone.tap("[data-retry]")
    expect(phone("#last-backup")).to_contain_text("Last backup")
    assert "Chandra" in phone.page.evaluate("shared.text()")


def test_a_browser_that_stores_nothing_says_so_and_offers_no_evening(file_host, new_phone):
    phone = new_phone(file_host)
    refusal = "\nIDBFactory.prototype.open = () => { throw new DOMException('denied', 'SecurityError'); };"
    phone.context.add_init_script("delete Navigator.prototype.serviceWorker")
    phone.context.route(
        "**/block-store.js",
        lambda route: (
            route.continue_()
            if route.request.resource_type == "fetch"  # that copy is checked against its hash
            else route.fulfill(response=(sent := route.fetch()), body=sent.text() + refusal)
        ),
    )
    phone.page.goto(file_host.address)
    expect(phone("section:visible")).to_contain_text("will not store anything", use_inner_text=True)
    expect(phone("a[href$='/new']")).to_have_count(0)
