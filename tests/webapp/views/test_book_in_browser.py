"""Paying, sharing and moving a book, in Chromium."""

import json

import pytest
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

NAMES = ("Asha", "Chandrakala", "कृष्णप्रसाद")


def played(phone):
    phone.start_evening(NAMES)
    phone.play_round(Asha=5)
    phone.tap("a[href$=settle]")
    return phone


def test_a_debt_is_carried_into_the_next_evening_and_paid_once(either_host, new_phone):
    phone = played(new_phone(either_host))
    phone.tap("#to-book")
    phone.tap("#start-book button")
    expect(phone("#edit-book")).to_be_attached()
    phone.open("/new")
    expect(phone("[name=book_with]")).to_be_checked()
    phone.tap(".dock button")
    phone.play_round(Asha=5)
    phone.tap("a[href$=book]")
    expect(phone("[data-payer=Chandrakala] .figure")).to_have_text("Rs 30")
    phone("[data-payer=Chandrakala] .paid").dblclick(delay=50)
    expect(phone("body:not([data-busy]) #made li")).to_have_count(1)
    expect(phone("[data-person=Asha] .figure")).to_have_text("+Rs 30")

    with phone.page.expect_download() as download:
        phone.tap("a[href$='book.json']")
    content = download.value.path().read_bytes()
    assert len(json.loads(content)["evenings"]) == 2
    faults = phone.accessibility_faults()
    book = phone.page.url
    for screen in ("book/log", "book/statistics", "book/edit"):
        phone.tap(f"a[href$='{screen}']")
        expect(phone("#edit-book")).to_have_count(0)
        faults += phone.accessibility_faults()
        phone.tap("header a")
    assert faults == []

    phone.open()
    phone.choose_file("input[name=evening]", "book.json", content)
    expect(phone("input[name=evening]")).to_have_count(0)
    phone.open(book)
    expect(phone("#evenings li")).to_have_count(2)
    expect(phone("[data-person=Asha] .figure")).to_have_text("+Rs 30")


def test_the_result_is_shared_as_a_picture(either_host, new_phone):
    phone = played(new_phone(either_host))
    with phone.page.expect_download() as download:
        phone.tap("[data-share=picture]")
    expect(phone("#picture img")).to_be_in_viewport()
    with Image.open(download.value.path()) as picture:
        colours = {colour[:3] for _, colour in picture.getcolors(100_000)}
    assert {(0x8F, 0xF0, 0xB8), (0xFF, 0xB8, 0xB3)} <= colours  # a gain and a loss


def test_an_iphones_home_screen_app_opens_exports_in_a_sheet(server, new_phone):
    phone = new_phone(server)
    phone.context.add_init_script("navigator.standalone = true")
    played(phone)
    with phone.page.expect_popup():
        phone.tap("a[href$='evening.csv']")
    assert phone("a[href$='evening.csv']").get_attribute("download") is None
