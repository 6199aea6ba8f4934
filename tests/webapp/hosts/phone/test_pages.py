"""The shell page stands in for the browser's own handling of addresses, and for its share sheet."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

MARKUP = "<img src=/x onerror=a()>"


def test_addresses_back_reload_and_sharing_work_and_names_stay_text(file_host, new_phone):
    phone = new_phone(file_host)
    phone.context.add_init_script("navigator.share = async (data) => void (window.shared = data)")
    phone.start_evening(("Asha", MARKUP))
    table = phone.page.url
    phone.play_round(Asha=5)
    assert phone.page.url == table
    phone.tap("a[href$='/rules']")
    phone.page.evaluate("scrollTo(0, 150)")
    phone.page.go_back()
    expect(phone("#totals")).to_contain_text(MARKUP)
    phone.page.go_forward()
    phone.page.wait_for_function("() => scrollY === 150")
    phone.page.reload()
    expect(phone("[name=from_round]")).to_be_attached()
    assert phone.page.url == table + "rules"

    phone.open(table + "settle")
    phone.tap("[data-share=text]")
    assert MARKUP in phone.page.evaluate("shared.text")
    phone.tap("[data-share=picture]")
    phone.page.wait_for_function("() => shared.files?.[0].type === 'image/png'")
    phone.tap("[name=language]")
    expect(phone("html")).to_have_attribute("lang", "ne")
    assert phone.page.url == table + "settle"
    assert phone("img[onerror]").count() == 0

    for path in ("/t/no-such-evening/", "/%E0%A4", "/t/x/#%"):
        phone.open(path)
        expect(phone("[data-refusal]")).to_be_visible()
    phone.page.goto(file_host.address + "index.html?from=chat#//example.org/")
    expect(phone("#evenings")).to_contain_text(MARKUP)
