"""Photographing the suits on the page."""

import pytest

from tests.hand_photos import encoded
from tests.suit_photos import suit_pixels
from tests.webapp.phone import Phone
from tests.webapp.teaching import SUITS, open_teaching, send_suit, store_suits, suit_jpeg
from vision.classes import JOKER, RANKS
from webapp import create_app
from webapp.hosts.laptop.teacher import Teacher

SWAPPED_LETTERS = (*RANKS[:10], "Q", "J", "K")


@pytest.fixture(autouse=True)
def with_the_extra(phone, monkeypatch):
    monkeypatch.setattr("webapp.hosts.laptop.teach_views.missing_extra", lambda: None)
    open_teaching(phone)


def test_it_is_said_first_that_playing_may_do(phone):
    assert phone.one("main > *")["id"] == "playing-may-do"


def test_a_bad_photo_is_refused_with_the_place_and_good_ones_outlive_a_restart(phone, tmp_path):
    send_suit(phone, "spades", suit_jpeg("spades", tuple(rank for rank in RANKS if rank != "9")))
    assert phone.refusal == "Spades: Card 2 of row 2 should be the 9, but only 12 cards were found."
    send_suit(phone, "spades", b"not a photo")
    assert "image.jpg: this is not a photo" in phone.refusal
    send_suit(phone, "spades")
    later = Phone.on_app(create_app(tmp_path)).join(phone)
    assert later.text("#next h2") == "Photo 2 of 4: the hearts"
    assert later.client.get(later.one("#spades img")["src"]).content[:2] == b"\xff\xd8"
    later.tap("#spades a")
    assert later.text("#next h2") == "Photo 1 of 4: the spades"


def test_diamonds_sent_as_hearts_stay_on_the_hearts_and_say_what_to_do(phone):
    send_suit(phone, "spades")
    send_suit(phone, "hearts", suit_jpeg("diamonds"))
    assert phone.text("#next h2") == "Photo 2 of 4: the hearts"
    assert phone.text("#next #doubts") == (
        "Hearts: These cards look like diamonds. Lay the hearts from ace to king, and take it again."
    )
    send_suit(phone, "hearts")
    assert (phone.text("#next h2"), phone.has("#doubts")) == ("Photo 3 of 4: the diamonds", False)


def test_swapped_foreign_letters_are_found_as_the_photo_arrives(phone):
    send_suit(phone, "spades", suit_jpeg("spades", foreign=True))
    send_suit(phone, "hearts", suit_jpeg("hearts", SWAPPED_LETTERS, foreign=True))
    assert phone.text("#doubts").startswith("Hearts: Card 4 of row 2 looks like the Q, where the J belongs.")
    send_suit(phone, "hearts", suit_jpeg("hearts", foreign=True))
    assert phone.text("#next h2") == "Photo 3 of 4: the diamonds"


def test_the_first_suit_is_asked_for_again_if_it_was_the_wrong_one(phone):
    send_suit(phone, "spades", suit_jpeg("spades", SWAPPED_LETTERS, foreign=True))
    send_suit(phone, "hearts", suit_jpeg("hearts", foreign=True))
    phone.tap("#overrule")
    assert phone.text("#doubts").startswith("Spades: Card 4 of row 2 looks like the Q")
    send_suit(phone, "spades", suit_jpeg("spades", foreign=True))
    assert phone.text("#next h2") == "Photo 3 of 4: the diamonds"


def test_cards_that_look_out_of_order_may_be_overruled(phone, monkeypatch):
    started = []
    monkeypatch.setattr(Teacher, "start", lambda *arguments: started.append(arguments[-1]))
    send_suit(phone, "spades", suit_jpeg("spades", tuple("A 2 3 8 5 6 7 4 9 10 J Q K".split())))
    assert "Card 4 of row 1 looks like the 8, where the 4 belongs" in phone.text("#doubts")
    phone.tap("#overrule")
    for suit in SUITS[1:]:
        send_suit(phone, suit)
    phone.tap("#begin", name="Ama")
    assert started == [True]


def test_ordinary_cards_are_refused_as_jokers(phone, tmp_path):
    store_suits(phone, tmp_path)
    phone.tap("#jokers a")
    send_suit(phone, "jokers", suit_jpeg("spades"))
    assert phone.refusal == "Jokers: These are ordinary cards. Photograph only the printed jokers."
    send_suit(phone, "jokers", encoded(suit_pixels([JOKER, "7H"], size=(900, 700))))
    assert "Card 2 of row 1 looks like an ordinary card" in phone.text("#doubts")
    phone.tap("#no-jokers")
    assert (phone.has("#begin"), phone.has("#jokers img")) == (True, False)


def test_the_photos_can_be_thrown_away(phone, tmp_path):
    store_suits(phone, tmp_path)
    phone.tap("#discard")
    open_teaching(phone)
    assert (phone.text("#next h2"), phone.has("img.cut-outs")) == ("Photo 1 of 4: the spades", False)


def test_cut_outs_are_served_only_to_their_table(app, phone, tmp_path):
    store_suits(phone, tmp_path)
    neighbour = Phone.on_app(app, "192.0.2.9").start_evening()
    address = phone.one("img.cut-outs")["src"]
    assert neighbour.open(address.replace(phone.table, neighbour.table)).status_code == 404
