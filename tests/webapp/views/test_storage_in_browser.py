import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_a_phone_alone_restores_a_backup_and_lets_photos_go(file_host, new_phone):
    phone = new_phone(file_host)
    phone.start_evening(["Asha", "Bikash"])
    table = phone.page.url
    phone.start_round("7H", "Asha")
    phone.photograph("Asha", "marriage")
    phone.open("/backup")
    phone.tap("#backups summary")
    assert phone.accessibility_faults() == []
    backup = phone("#backups a").first.get_attribute("href")
    phone.start_evening(["Mina", "Om"])

    phone.open("/backup")
    phone.tap("#backups summary")
    phone.tap(f"#backups a[href='{backup}']")
    expect(phone("#restore")).to_contain_text("Evenings: 1")
    phone.tap("#restore button")
    expect(phone("body")).to_contain_text("has been restored")
    phone.page.reload()
    expect(phone("main")).to_contain_text("Bikash")
    expect(phone("main")).not_to_contain_text("Mina")

    phone.open("/storage/")
    phone.tap("#photos a")
    expect(phone("#used")).to_contain_text("1 photo,")
    assert phone.accessibility_faults() == []
    phone.tap("#delete button")
    expect(phone("#used")).to_contain_text("0 photos")
    phone.open(table)
    expect(phone("#totals")).to_contain_text("Bikash")
