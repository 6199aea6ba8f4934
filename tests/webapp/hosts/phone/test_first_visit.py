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
    expect(phone("#not-kept")).to_have_count(0)
    phone.tap("a[href$='/new']")
    for place, name in enumerate(NAMES):
        phone("[name=player]").nth(place).fill(name)
    phone.tap(".dock button")
    phone.start_round("7H", "Asha")
    phone.type_maal("Bikash", 5)
    expect(phone("[data-no-camera]")).to_contain_text("still on its way")
    expect(phone("input[type=file], [data-offline-ready]")).to_have_count(0)

    file_host.breaks = lambda path: False
    expect(phone("[data-offline-ready]")).to_be_attached()
    phone.photograph("Asha", "marriage")
    assert max(Counter(path for path in file_host.sent if path.endswith(".bin")).values()) == 1
    phone.open()
    expect(phone("#readiness")).to_contain_text("Ready to go offline")
    expect(phone("#readiness")).to_be_in_viewport(ratio=1)
    expect(phone("#not-kept")).to_be_visible()  # each of Playwright's contexts is a private window


@pytest.mark.parametrize("fault", ["cut", "portal"])
@pytest.mark.parametrize("script", ["shell.js", "pages.js"])
def test_a_spoilt_script_is_fetched_again(file_host, new_phone, fault, script):
    phone = new_phone(file_host)
    spoil = lambda path: path.endswith(f"/{script}")  # noqa: E731
    file_host.breaks = lambda path: path.endswith(".bin") or (fault == "cut" and spoil(path))
    file_host.intercepts = lambda path: fault == "portal" and spoil(path)
    phone.page.goto(file_host.address)
    expect(phone("section:visible")).to_contain_text("The connection broke", use_inner_text=True)
    expect(phone("html[data-shell]")).to_have_count(0)
    spoil = lambda path: False  # noqa: E731
    expect(phone("html[data-shell]")).to_be_attached()


def test_a_browser_that_is_too_old_is_told_at_once_in_both_languages(file_host, new_phone):
    phone = new_phone(file_host)
    phone.context.add_init_script("delete Array.prototype.findLast")
    phone.page.goto(file_host.address)
    expect(phone("p:visible")).to_contain_text(["Chrome (97 or newer)", "Chrome"])
    expect(phone("[lang=ne] p:visible")).to_be_in_viewport(ratio=1)
    assert [path for path in file_host.sent if path.endswith(".bin")] == []


def test_a_browser_that_stores_nothing_says_so_and_offers_no_evening(file_host, new_phone):
    phone = new_phone(file_host)
    refusal = "\nIDBFactory.prototype.open = () => { throw new DOMException('denied', 'SecurityError'); };"
    phone.context.add_init_script("delete Navigator.prototype.serviceWorker")
    phone.context.route(
        "**/data-folder.js",
        lambda route: (
            route.continue_()
            if route.request.resource_type == "fetch"  # that copy is checked against its hash
            else route.fulfill(response=(sent := route.fetch()), body=sent.text() + refusal)
        ),
    )
    phone.page.goto(file_host.address)
    expect(phone("section:visible")).to_contain_text("will not store anything", use_inner_text=True)
    expect(phone("a[href$='/new']")).to_have_count(0)


def test_an_iphone_is_told_to_install_and_then_counts_only_a_backup_that_the_share_sheet_took(returning):
    phone = returning(user_agent=IPHONE)
    phone.open()
    expect(phone("#add-to-home-screen")).to_be_in_viewport(ratio=1)
    expect(phone("#add-to-home-screen")).to_contain_text("Share, then Add to Home Screen")

    phone.context.add_init_script(_SHARE_SHEET)
    phone.open("/backup")
    phone.page.reload()
    phone.tap("[data-backup]")
    expect(phone("#toast")).to_contain_text("not saved")
    expect(phone("#last-backup")).to_contain_text("No backup")
    phone.tap("[data-retry]")
    expect(phone("#last-backup")).to_contain_text("Last backup")
    assert "Chandra" in phone.page.evaluate("shared.text()")
    phone.tap("#back")
    expect(phone("#add-to-home-screen")).to_have_count(0)


def test_a_second_copy_inside_the_first_keeps_apart(visited, returning, monkeypatch):
    host = visited.host
    monkeypatch.setitem(host.sites, "/games/marriage/inner/", host.sites["/games/marriage/"])
    phone = returning()
    phone.page.goto(host.address + "inner/")
    expect(phone("[data-offline-ready] a[href$='/new']")).to_be_visible()
    expect(phone("#go-on")).to_have_count(0)
    phone.open()
    expect(phone("#go-on")).to_contain_text("1 round")
