"""Indices placed by arithmetic, on cards painted to agree with them or not."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.placed import beliefs, card, doubts, names
from tests.vision.reader.test_jokers import face
from vision.reader.assemble.assignment import assemble
from vision.reader.naming import named
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.reader.witness import proportions_on_one_face, witnessed

INKS = np.array([(200, 30, 30), (240, 200, 40), (40, 70, 170), (20, 20, 20), (235, 235, 235)], np.uint8)


def pips(pixels):
    for x, y in (55, 70), (120, 70), (88, 131), (55, 190), (120, 190):
        cv2.circle(pixels, (x, y), 18, (200, 30, 30), -1)


def picture(pixels):
    pixels[31:231, 38:138] = INKS[np.random.default_rng(0).integers(5, size=(20, 10))].repeat(10, 0).repeat(10, 1)


def thumb_in_shadow(pixels):
    pips(pixels)
    cv2.ellipse(pixels, (88, 220), (45, 110), 0, 0, 360, (190, 130, 100), -1)
    pixels[:, :80] //= 2


def back(pixels):
    pixels[8:-8, 8:-8][(np.indices((246, 160)) % 6 < 3).any(0)] = 40, 70, 170


def full_picture(pixels):
    pixels[8:130, 8:-8], pixels[130:-8, 8:-8] = (40, 70, 170), (200, 30, 30)


def table(*faces):
    """Their middles are at 200, 600, ... across, and 200 down."""
    pixels = np.full((400, 400 * len(faces), 3), (38, 92, 66), np.uint8)
    for at, paint in enumerate(faces):
        pixels[69:331, 112 + 400 * at : 288 + 400 * at] = 235
        paint(pixels[69:331, 112 + 400 * at : 288 + 400 * at])
    return ArrayPicture(pixels)


def judged(photo, indices):
    cards = run_now(witnessed(photo, assemble(indices)))
    return doubts(named([each for each in cards if each.counted], 3, photo.size))


def laid(*cards):
    return [index for at, name in enumerate(cards) for index in card(name, "TL BR", 200 + 400 * at, 200)]


def barred(x, corners="TL BR"):
    return [replace(each, names=beliefs(**{"9H": 1, "QH": 1e-4})) for each in card("9H", corners, x, 200)]


@pytest.mark.parametrize("paint", [pips, thumb_in_shadow])
def test_cards_that_agree_with_their_corners_stay_sure(paint):
    assert judged(table(paint, pips, picture), laid("9H", "5H", "QH")) == [("5H", False), ("9H", False), ("QH", False)]


def test_a_court_picture_is_no_nine():
    assert judged(table(pips, picture), laid("9H") + barred(600)) == [("9H", False), ("QH", True)]


def test_with_no_other_card_to_compare_it_is_only_doubted():
    assert judged(table(picture), barred(200)) == [("9H", True)]


def test_a_covered_card_with_the_same_print_is_doubted_too():
    indices = laid("5H") + barred(550, "TL") + barred(600)
    assert judged(table(pips, picture), indices) == [("5H", False), ("9H", True), ("QH", True)]


def test_a_pack_with_a_picture_on_every_card_is_believed():
    assert judged(table(picture, picture), laid("5H", "9H")) == [("5H", False), ("9H", False)]


def test_a_queen_with_pips_is_doubted_unless_the_packs_courts_are_all_plain():
    assert judged(table(pips, picture), laid("QH", "KH")) == [("KH", False), ("QH", True)]
    assert judged(table(pips, pips), laid("QH", "KH")) == [("KH", False), ("QH", False)]


@pytest.mark.parametrize(("paint", "joker"), [(back, []), (picture, [("MAN", True)]), (full_picture, [("MAN", True)])])
def test_a_back_is_no_joker(paint, joker):
    assert judged(table(pips, paint), [*laid("5H"), face(600, 200)]) == [("5H", False), *joker]


@pytest.mark.parametrize(("paint", "seven"), [(back, []), (pips, [("7H", True)])])
def test_a_lone_index_that_nothing_covers_is_no_card_on_a_back_and_doubted_on_paper(paint, seven):
    assert judged(table(pips, paint), laid("5H") + card("7H", "TL", 600, 200)) == [("5H", False), *seven]


def jumbo(name, corner, x=200, y=200):
    """The reader takes its card for four times as large as it is."""
    return [replace(each, across=each.across * 4, along=each.along * 4) for each in card(name, corner, x, y)]


def test_two_corners_on_one_white_face_are_one_card():
    indices = jumbo("KS", "TL BR")
    assert names(indices) == ["KS", "KS"]
    assert run_now(proportions_on_one_face(table(pips), assemble(indices))) == pytest.approx((0.25, 0.25))


@pytest.mark.parametrize("other", [jumbo("QS", "BR"), jumbo("KS", "BR", 300, 330), jumbo("KS", "BR", 500)])
def test_two_corners_that_differ_or_have_cloth_between_them_are_two_cards(other):
    assert run_now(proportions_on_one_face(table(pips, pips), assemble(jumbo("KS", "TL") + other))) is None
