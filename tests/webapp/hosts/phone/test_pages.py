"""The shell page stands in for the browser's own handling of addresses."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=a()>"


def test_addresses_back_and_reload_work_offline_and_names_stay_text(visited, returning):
    phone = returning(offline=True)
    phone.start_evening(("Asha", MARKUP))
    table = phone.page.url
    phone.tap("#menu")
    phone.tap("a[href$='/rules']")
    phone.page.evaluate("scrollTo(0, 50)")
    phone.page.go_back()
    expect(phone("a[href$='/rules']")).to_be_visible()
    phone.page.go_forward()
    phone.page.wait_for_function("() => scrollY === 50")
    phone.page.reload()
    expect(phone("[name=from_round]")).to_be_attached()
    assert phone.page.url == table + "rules"

    phone.open(table)
    expect(phone("#totals")).to_contain_text(MARKUP)
    phone.tap("[name=language]")
    expect(phone("html")).to_have_attribute("lang", "ne")
    assert phone.page.url == table
    assert phone("img[onerror]").count() == 0

    for path in ("/t/no-such-evening/", "/%E0%A4", "/t/x/#%"):
        phone.open(path)
        expect(phone("[data-refusal]")).to_be_visible()
    phone.page.goto(visited.host.address + "index.html?from=chat#//example.org/")
    expect(phone("#evenings")).to_contain_text(MARKUP)

    phone.tap("#menu")
    visited.host.sent.clear()
    with phone.context.expect_page() as opened:
        phone.tap("a[href$='licences.txt']")
    expect(opened.value.locator("body")).to_contain_text("GNU AFFERO")
    assert not any("licences" in path for path in visited.host.sent)
