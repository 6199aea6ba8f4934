"""What the tests of the teaching pages share."""

import time
from functools import cache

from tests.hand_photos import encoded
from tests.suit_photos import invented_deck, suit_cards, suit_pixels
from vision.classes import RANKS
from vision.cutting.faults import PHOTO_NAMES

SUITS = PHOTO_NAMES[:4]


@cache
def suit_jpeg(suit, ranks=RANKS):
    return encoded(suit_pixels(suit_cards(suit[0].upper(), ranks), invented_deck({})), quality=90)


def send_suit(phone, suit, jpeg=None):
    return phone.attempt(f"#photo-{suit}-True", photo=("image.jpg", jpeg or suit_jpeg(suit)))


def open_teaching(phone):
    phone.open(phone.table)
    phone.tap("#deck")
    phone.tap("#teach")


def wait_for(phone, selector):
    for _ in range(3000):
        phone.open()
        if phone.has(selector):
            return
        assert phone.has("#progress"), phone.text()
        time.sleep(0.2)
    raise TimeoutError(selector)
