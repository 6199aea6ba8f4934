"""The shipped models on drawn photos."""

import shutil
from collections import Counter

import cv2
import numpy as np
import pytest

from tests.hand_photos import encoded, hand_pixels
from vision import CardReader, ModelError, Photo, decode_photo
from vision.shipped import shipped_models
from vision.training.scenes import layouts
from vision.training.scenes.printing import BACK

HAND = "AS 2S 3S 9H 9H 9H JD QD KD 4C 4C 4C 6H 7H 8H 10S 10D 10C 5C 6C MAN".split()


@pytest.fixture(scope="module")
def reader():
    return CardReader()


@pytest.fixture(scope="module")
def pixels():
    return hand_pixels(HAND)


def names(reading):
    return sorted(card.card for card in reading.cards)


def codes(reading):
    return [notice.code for notice in reading.warnings]


@pytest.mark.parametrize("four_indices", [False, True])
@pytest.mark.parametrize("layout", [layouts.row, layouts.fan, layouts.column, layouts.apart])
def test_a_whole_hand_is_read_without_being_told_its_size(reader, layout, four_indices):
    reading = reader.read(Photo(hand_pixels(HAND, 1, layout=layout, four_indices=four_indices)))
    assert names(reading) == sorted(HAND)
    assert codes(reading) == []


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_any_way_up(reader, pixels, quarters):
    assert names(reader.read(Photo(np.rot90(pixels, quarters).copy()))) == sorted(HAND)


def test_one_card_up_close(reader):
    assert names(reader.read(Photo(hand_pixels(["6D"], size=(900, 1200))))) == ["6D"]


def test_shrunk_by_a_messenger(reader, pixels):
    data = encoded(cv2.resize(pixels, (1280, 960), interpolation=cv2.INTER_AREA), quality=60)
    assert names(reader.read(decode_photo(data, "hand"))) == sorted(HAND)


@pytest.mark.parametrize("shape", [(600, 800), (1, 1), (3, 3000)])
def test_an_empty_picture_has_no_cards(reader, shape):
    reading = reader.read(Photo(np.full((*shape, 3), 200, np.uint8)), 21)
    assert (reading.cards, codes(reading)) == ((), ["no_cards"])


def test_a_wrong_count_is_warned_of(reader, pixels):
    reading = reader.read(Photo(pixels), 22)
    assert names(reading) == sorted(HAND)
    assert [str(notice)[:22] for notice in reading.warnings] == ["Found 21 cards, not 22"]


def test_a_card_cut_by_the_frame_is_warned_of(reader):
    assert "cut_off" in codes(reader.read(Photo(hand_pixels(HAND[:3], size=(1200, 900))[:500])))


def test_blur_is_warned_of(reader, pixels):
    assert "blurred" in codes(reader.read(Photo(cv2.GaussianBlur(pixels, (0, 0), 3.5))))


def test_distance_is_warned_of(reader, pixels):
    small = cv2.resize(pixels, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    assert "too_far" in codes(reader.read(Photo(cv2.copyMakeBorder(small, 200, 200, 200, 200, cv2.BORDER_REPLICATE))))


@pytest.mark.parametrize("seed", range(3))
def test_foreign_letters_are_counted_doubted_and_warned_of(reader, seed):
    reading = reader.read(Photo(hand_pixels("VS 8S 10S 7H BH KH 4D AD RD".split(), seed)), 9)
    sure = [card.card for card in reading.cards if not card.doubtful]
    assert len(sure) == len(set(sure) & {"10S", "4D", "7H", "8S", "AD", "KH"}) >= 4
    assert (len(reading.cards), codes(reading)) == (9, ["foreign_letters"])


def test_a_model_of_the_wrong_kind_is_refused(tmp_path):
    shutil.copy(shipped_models() / "reader.onnx", tmp_path / "finder.onnx")
    with pytest.raises(ModelError, match=r"finder\.onnx: its role is 'reader'"):
        CardReader(tmp_path)


@pytest.mark.parametrize("four_indices", [False, True])
def test_a_mirror_image_gives_the_true_cards_where_they_lie_in_it(reader, four_indices):
    pixels = hand_pixels(HAND, 1, four_indices=four_indices)
    plain, mirrored = (reader.read(Photo(each), 21) for each in (pixels, pixels[:, ::-1].copy()))
    assert (names(mirrored), codes(mirrored)) == (sorted(HAND), [])
    for card in mirrored.cards:
        x, y = np.mean(card.outline, 0)
        twins = [np.mean(twin.outline, 0) for twin in plain.cards if twin.card == card.card]
        assert np.abs(np.subtract(twins, (1 - x, y))).max(1).min() < 0.02


def test_without_colour_each_card_is_true_or_doubtful(reader, pixels):
    reading = reader.read(Photo(np.repeat(pixels.mean(2, keepdims=True).astype(np.uint8), 3, 2)), 21)
    assert Counter(card.card for card in reading.cards if not card.doubtful) <= Counter(HAND)
    assert (len(reading.cards), codes(reading)) == (21, ["colourless"])


def test_a_cards_back_does_not_make_up_a_short_hand(reader):
    reading = reader.read(Photo(hand_pixels([*HAND[:20], BACK])), 21)
    sure = sorted(card.card for card in reading.cards if not card.doubtful)
    assert (sure, codes(reading)) == (sorted(HAND[:20]), ["too_few"])
