"""The shipped models on drawn jokers of every kind."""

import numpy as np
import pytest

from tests.hand_photos import hand_pixels
from vision import CardReader, Photo
from vision.training.scenes import layouts
from vision.training.scenes.printing import BACK

HAND = "MAN 2S 3S 9H MAN 9H JD QD MAN 4C 4C 4C".split()
INDICES = ["stacked word", "sideways word", "star", "emblem over word"]
NO_INDEX = ["monogram", "emblem", "word across", "nothing"]


@pytest.fixture(scope="module")
def reader():
    return CardReader()


def names(reading):
    return sorted(card.card for card in reading.cards)


@pytest.mark.parametrize("mark", INDICES + NO_INDEX)
def test_a_joker_is_counted_at_any_place_in_a_meld(reader, mark):
    assert names(reader.read(Photo(hand_pixels(HAND, joker=mark)), len(HAND))) == sorted(HAND)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_whole_face_with_no_rank_is_a_doubtful_joker_without_a_count(reader, mirrored):
    hand = "2S 3S 4S 9H MAN 7H JD KD 5C".split()
    pixels = hand_pixels(hand, layout=layouts.apart, joker="nothing")
    reading = reader.read(Photo(np.ascontiguousarray(pixels[:, ::-1]) if mirrored else pixels))
    assert names(reading) == sorted(hand)
    assert [card.card for card in reading.cards if card.doubtful] == ["MAN"]


@pytest.mark.parametrize("seed", range(4))
def test_a_back_is_no_joker(reader, seed):
    reading = reader.read(Photo(hand_pixels(["2S", "3S", BACK, BACK, "9H", "9H"], seed)))
    assert names(reading) == ["2S", "3S", "9H", "9H"]


@pytest.mark.parametrize("seed", range(4))
def test_a_back_does_not_silence_the_warning_of_a_short_hand(reader, seed):
    reading = reader.read(Photo(hand_pixels(["2S", "3S", BACK, BACK, "9H", "9H"], seed)), 5)
    assert sorted(card.card for card in reading.cards if not card.doubtful) == ["2S", "3S", "9H", "9H"]
    assert "too_few" in [notice.code for notice in reading.warnings]
