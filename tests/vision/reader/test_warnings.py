from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision import placed
from tests.vision.placed import card, counted, doubts, read
from vision.classes import CARDS
from vision.reader.read import IndexReader
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.reader.warnings import is_colourless, photo_warnings


def of_hand(count, extra=(), **options):
    return placed.warnings([*(i for n in range(count) for i in card(CARDS[n], "TL", 400 * n)), *extra], **options)


@pytest.mark.parametrize(
    ("count", "warnings"),
    [(0, [("no_cards",)]), (5, [("too_few", 5, 21)]), (21, []), (22, [("too_many", 22, 21)])],
)
def test_an_expected_count_is_held_to(count, warnings):
    assert of_hand(count, expect=21) == warnings


@pytest.mark.parametrize(
    ("count", "warnings"),
    [
        *((count, []) for count in (3, 13, 16, 17, 18, 21, 22)),
        (15, [("too_few", 15, 16)]),
        (19, [("too_few", 19, 21)]),
        (23, [("too_many", 23, 22)]),
    ],
)
def test_among_usual_sizes_only_a_near_miss_or_an_excess_is_warned_of(count, warnings):
    assert of_hand(count, sizes=(16, 21, 22)) == warnings


def test_a_card_that_only_fills_a_gap_leaves_the_warning():
    faint = [replace(card("KD", "TL", 0, 900)[0], real=0.6)]
    assert doubts(read(faint, 1)) == [("KD", True)]
    assert of_hand(20, faint, expect=21) == [("too_few", 20, 21)]


def printed(ink=(0, 0, 0)):
    """A photo with a bar of ink where the card at 500, 400 has its top left index."""
    pixels = np.full((800, 1000, 3), 230, np.uint8)
    pixels[285:325, 426:434] = ink
    return pixels


def codes(indices, pixels, colourless=False):
    reader = IndexReader(None, ArrayPicture(pixels))
    return [notice.code for notice in run_now(photo_warnings(reader, counted(indices), colourless))]


def test_each_fault_of_a_photo_has_its_warning():
    [index], pixels = card("9S", "TL", 500, 400), printed()
    small = replace(index, spine=index.centre + (index.spine - index.centre) * 0.35)
    assert codes([index], pixels) == []
    assert codes([index], cv2.GaussianBlur(pixels, (0, 0), 3)) == ["blurred"]
    assert codes([index], pixels[:450]) == ["cut_off"]
    assert codes([index], pixels[:520]) == []
    assert codes([small], pixels) == ["too_far"]
    assert codes([replace(index, foreign=0.999)], pixels) == ["foreign_letters"]
    assert codes([index], pixels, colourless=True) == ["colourless"]


@pytest.mark.parametrize("tint", [(1, 1, 1), (1, 0.85, 0.6)])
@pytest.mark.parametrize(("ink", "colourless"), [((60, 60, 60), True), ((190, 30, 30), False)])
def test_a_photo_in_one_tint_is_colourless_and_a_little_red_is_colour(tint, ink, colourless):
    pixels = printed(ink).astype(float)
    pixels[500:] = np.linspace(0, 255, 1000)[:, None]
    assert run_now(is_colourless(ArrayPicture((pixels * tint).astype(np.uint8)))) == colourless
