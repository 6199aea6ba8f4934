"""Learning by playing in real Chromium, with the real models and only the NumPy that the phone has."""

import pytest
from playwright.sync_api import expect

from tests.hand_photos import encoded
from tests.odd_deck import odd_hand
from tests.webapp.site import FileHost

pytestmark = pytest.mark.browser

WITH_A_JOKER = ("2H", "3H", "4H", "5C", "6C", "MAN", "7D", "8D", "9D", "4S", "5S", "6S")
NEXT = ("9S", "10S", "MAN", "2D", "3D", "4D", "6H", "7H", "8H", "5S", "6S", "7S")

_ON_SCREEN = """(photo, [x, y]) => {
    const image = photo.querySelector("image");
    const point = new DOMPoint(x * image.width.baseVal.value, y * image.height.baseVal.value);
    return point.matrixTransform(photo.getScreenCTM()).toJSON();
}"""


def point_at_the_joker(phone):
    phone.tap("#rest summary")
    if (guessed := phone("[data-hand] a:has([data-card=MAN])")).count():
        guessed.tap()
        phone.tap("button[name=remove]")
    phone.tap("a[href$='add/card']")
    phone.tap(".pack button[value=MAN]")
    at = phone("[data-photo-id]").evaluate(_ON_SCREEN, odd_hand(WITH_A_JOKER, 4)[1][WITH_A_JOKER.index("MAN")])
    phone.page.touchscreen.tap(at["x"], at["y"])
    phone.tap("#point .primary")


def test_a_joker_that_was_pointed_at_is_read_in_the_next_hand(site, new_phone):
    with FileHost(site) as host:
        phone = new_phone(host)
        phone.start_evening(("Asha", "Bikash", "Chandra"))
    deck_page = phone.page.url + "deck"
    phone.start_round("KH", "Asha")
    phone.photograph("Bikash", encoded(odd_hand(WITH_A_JOKER, 4)[0], quality=90))
    point_at_the_joker(phone)
    phone.tap("#confirm button")

    phone.photograph("Chandra", encoded(odd_hand(NEXT, 5)[0], quality=90))
    sure = phone("[data-hand] [data-card]:not(.doubtful)").evaluate_all("all => all.map((it) => it.dataset.card)")
    assert sorted(sure) == sorted(NEXT)
    phone.open(deck_page)
    expect(phone("[data-topic=MAN] img")).to_have_js_property("naturalWidth", 64)
