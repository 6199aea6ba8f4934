"""What the tests of the teaching pages share."""

import time
from contextlib import closing
from functools import cache

from tests.hand_photos import encoded
from tests.suit_photos import invented_deck, suit_cards, suit_pixels
from vision.classes import RANKS
from vision.training.cutting.faults import PHOTO_NAMES
from webapp.store import database, suit_photos, tables
from webapp.store.photo_files import PhotoStore

SUITS = PHOTO_NAMES[:4]


@cache
def suit_jpeg(suit, ranks=RANKS, foreign=False):
    deck = invented_deck() if foreign else invented_deck({})
    return encoded(suit_pixels(suit_cards(suit[0].upper(), ranks), deck), quality=90)


def send_suit(phone, suit, jpeg=None):
    return phone.attempt(f"#photo-{suit}-True", photo=("image.jpg", jpeg or suit_jpeg(suit)))


def open_teaching(phone):
    phone.open(phone.table + "deck")
    phone.tap("#teach")


def store_suits(phone, folder):
    """Without the slow checks, which have tests of their own."""
    with closing(database.connect(folder / database.FILE_NAME)) as db:
        table = tables.by_secret(db, phone.table.split("/")[2])
        for suit in SUITS:
            suit_photos.save(db, PhotoStore(folder), table, suit, suit_jpeg(suit), suit_jpeg(suit))
    open_teaching(phone)


def wait_for(phone, selector):
    for _ in range(3000):
        phone.open()
        if phone.has(selector):
            return
        assert phone.has("#progress"), phone.text()
        time.sleep(0.2)
    raise TimeoutError(selector)
