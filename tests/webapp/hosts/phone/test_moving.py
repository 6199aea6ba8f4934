"""A book moves between a phone and the laptop as files."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def take_in(phone, content):
    phone.open("/backup")
    phone.choose_file("input[name=evening]", "scores.json", content)


def test_a_backup_opens_on_the_laptop_and_comes_back_with_another_round(visited, returning, server, new_phone):
    phone, laptop = returning(), new_phone(server)
    phone.open("/backup")
    take_in(laptop, phone.download("[data-backup]"))
    laptop.play_round(Asha=6)
    laptop.open("/backup")
    backup = laptop.download("[data-backup]")

    take_in(phone, backup[:-40])
    expect(phone("#toast")).to_be_in_viewport(ratio=1)
    phone.tap("[data-dismiss]")
    take_in(phone, backup)
    phone.tap("#accept")
    phone.open(visited.table)
    phone.expect_points("#totals", {"Asha": 62, "Bikash": -31, "Chandra": -31})
