"""Cutting the cards out of suit photos, and the checks that come before any training."""

import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tests.hand_photos import encoded
from tests.suit_photos import PALE, invented_deck, suit_cards, suit_pixels, write_suits
from vision import Photo
from vision.classes import JOKER, RANKS
from vision.training.cutting import order
from vision.training.cutting.card_set import cut_deck, load_cards, save_cards
from vision.training.cutting.faults import TeachError, missing_extra
from vision.training.cutting.rank_shapes import shared_place
from vision.training.cutting.suit_photos import cut_with_doubts

# Small pale squares with a dot in each, which outnumber the cards.
CHEQUERED = np.tile(np.pad(np.pad(np.zeros((12, 12)), 24, constant_values=235), 10), (15, 20))[..., None]


def cut_suit(photo, suit):
    cuts, doubts = cut_with_doubts(photo, suit, "photo.jpg")
    if doubts:
        raise TeachError(doubts)
    return cuts


def ink(face):
    return cv2.GaussianBlur(cv2.resize(255 - face.min(2), (70, 100), interpolation=cv2.INTER_AREA), (5, 5), 0).ravel()


def faults_of(cards, suit="hearts", **options):
    with pytest.raises(TeachError) as raised:
        cut_suit(Photo(suit_pixels(cards, **options)), suit)
    return raised.value.faults


def swapped(cards, first, second):
    return [{first: second, second: first}.get(card, card) for card in cards]


@pytest.mark.parametrize(
    "way",
    [
        {"tilt": 40, "per_row": 5, "turn": 12},
        {"loose": 1, "per_row": 5, "shade": 1},
        {"cloth": CHEQUERED},
        {"cloth": PALE, "shade": 0.5},
        {"turn": 90, "size": (1200, 1600)},
        {"turn": 180, "per_row": 13, "size": (2400, 900)},
    ],
    ids=" ".join,
)
def test_each_cut_out_is_the_card_it_is_named_for(way):
    cuts = cut_suit(Photo(suit_pixels(suit_cards("H"), **way)), "hearts")
    assert [cut.card for cut in cuts] == suit_cards("H")
    printed = [ink(invented_deck().face(card, 300)) for card in suit_cards("H", RANKS[1:10])]
    likeness = np.corrcoef([ink(cut.face) for cut in cuts[1:10]], printed)[:9, 9:]
    assert likeness.argmax(1).tolist() == list(range(9))
    assert likeness.diagonal().min() > 0.8
    assert all(np.median(cut.face) > 240 for cut in cuts[1:10])


def test_a_missing_card_is_named_with_its_place():
    (fault,) = faults_of([card for card in suit_cards("H") if card != "9H"])
    assert str(fault).startswith("photo.jpg: found 12 cards, not 13. The 9 seems to be missing, at card 2 of row 2")


@pytest.mark.parametrize("rank", ["A", "K"])
def test_a_missing_letter_of_an_ordinary_deck_is_named(rank):
    (fault,) = faults_of([card for card in suit_cards("H") if card != rank + "H"], deck=invented_deck({}))
    assert (fault.code, fault.values["rank"]) == ("missing_card", rank)


def test_too_many_cards_are_counted_by_row():
    (fault,) = faults_of([*suit_cards("H"), "2S"])
    assert (fault.code, fault.values["found"], fault.values["rows"]) == ("wrong_count", 14, "7, 7")


def test_swapped_cards_are_doubted_and_still_cut():
    cards = swapped(suit_cards("H"), "4H", "8H")
    places = [(f.code, f.values["row"], f.values["place"], f.values["seen"]) for f in faults_of(cards)]
    assert places == [("out_of_order", 1, 4, "8"), ("out_of_order", 2, 1, "4")]
    assert len(cut_with_doubts(Photo(suit_pixels(cards)), "hearts")[0]) == 13


def test_a_photo_under_the_wrong_name_is_refused():
    assert [str(fault) for fault in faults_of(suit_cards("C"))] == [
        "photo.jpg: these cards look like clubs, not hearts."
    ]


@pytest.mark.parametrize("shape", [(600, 800, 3), (1, 1, 3), (2, 1900, 3)])
def test_a_photo_without_cards_is_refused(shape):
    with pytest.raises(TeachError, match="no whole card"):
        cut_suit(Photo(np.full(shape, 120, np.uint8)), "clubs")


def test_a_deck_that_cannot_be_read_at_all_is_still_ordered_and_placed():
    deck = invented_deck(dict(zip(RANKS, "TWXYZMNHLEVDR", strict=True)), four_indices=True)
    cuts = cut_suit(Photo(suit_pixels(suit_cards("S"), deck)), "spades")
    faces, unread = [cut.face for cut in cuts], np.zeros((13, 53))
    assert [order.runs_backwards(each, unread) for each in (faces, faces[::-1])] == [False, True]
    place, box = shared_place(cuts), deck.index_box("2S")
    assert (place.x, place.top, place.bottom) == pytest.approx((box.x, box.top, box.bottom), abs=0.012)
    assert place.on_right


@pytest.fixture(scope="module")
def suits(tmp_path_factory):
    return write_suits(tmp_path_factory.mktemp("suits"))


def test_a_folder_becomes_cards_that_survive_storing(suits, tmp_path):
    folder = shutil.copytree(suits, tmp_path / "photos")
    (folder / "hearts.jpg").rename(folder / "HEARTS.JPEG")
    (folder / "HEARTS.AAE").write_text("an iPhone's edits")
    (folder / "Joker.png").write_bytes(encoded(suit_pixels([JOKER, JOKER], size=(900, 700)), "PNG"))
    cards = cut_deck(folder)
    assert [card.name for card in cards] == [card for suit in "SHDC" for card in suit_cards(suit)] + [JOKER] * 2
    place, box = cards[0].place, invented_deck().index_box("AS")
    assert (place.x, place.top, place.bottom) == pytest.approx((box.x, box.top, box.bottom), abs=0.012)
    assert not place.on_right
    save_cards(cards, tmp_path / "edition")
    for stored, card in zip(load_cards(tmp_path / "edition"), cards, strict=True):
        assert (stored.name, stored.place) == (card.name, card.place)
        assert np.array_equal(stored.face, card.face)


def test_foreign_letters_swapped_in_one_suit_are_found_by_the_other_suits(suits, tmp_path):
    folder = shutil.copytree(suits, tmp_path / "photos")
    (folder / "clubs.jpg").write_bytes(encoded(suit_pixels(swapped(suit_cards("C"), "JC", "QC"))))
    with pytest.raises(TeachError, match=r"clubs\.jpg: card 4 of row 2 looks like the Q") as raised:
        cut_deck(folder)
    assert {fault.values["suit"] for fault in raised.value.faults} == {"clubs"}


def test_cards_out_of_order_are_taught_as_they_lie_if_the_order_is_trusted(suits, tmp_path):
    folder = shutil.copytree(suits, tmp_path / "photos")
    (folder / "clubs.jpg").write_bytes(encoded(suit_pixels(swapped(suit_cards("C"), "4C", "8C"))))
    assert len(cut_deck(folder, trust_order=True)) == 52


def test_every_fault_of_a_folder_is_told_at_once(tmp_path):
    for name in ("spades.jpg", "hearts.jpg", "hearts.png"):
        (tmp_path / name).write_text("not a photo")
    with pytest.raises(TeachError) as raised:
        cut_deck(tmp_path)
    assert [fault.code for fault in raised.value.faults] == ["bad_photo", "two_photos", *["missing_photo"] * 2]


@pytest.mark.parametrize("cards", [suit_cards("S"), ["2S", "7H", "9C"], [JOKER, "3D", "5D", "8C"]], ids=len)
def test_ordinary_cards_are_never_taught_as_jokers(cards):
    with pytest.raises(TeachError, match="ordinary cards, not jokers"):
        cut_with_doubts(Photo(suit_pixels(cards)), "jokers")


def test_one_ordinary_card_among_jokers_is_named():
    (fault,) = faults_of([JOKER, "7H", JOKER], "jokers")
    assert str(fault) == "photo.jpg: card 2 of row 1 looks like the 7H, not a joker."


def test_no_joker_is_dropped_in_silence():
    (fault,) = faults_of([JOKER] * 13, "jokers")
    assert (fault.code, fault.values["found"]) == ("too_many_jokers", 13)


@pytest.mark.parametrize(
    ("machine", "installed", "advice"),
    [("arm64", ["pip"], "-m pip install"), ("arm64", [], "uv pip install --python"), ("x86_64", [], "Intel Macs")],
)
def test_the_advice_on_the_train_extra_fits_the_installation(monkeypatch, machine, installed, advice):
    monkeypatch.setattr("vision.training.cutting.faults.find_spec", installed.__contains__)
    monkeypatch.setattr("vision.training.cutting.faults.sys", SimpleNamespace(platform="darwin", executable="python"))
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert advice in str(missing_extra())
