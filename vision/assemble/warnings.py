"""Finds what is wrong with a photo or its count."""

from collections import Counter
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.assemble.assignment import Assembled
from vision.assemble.voting import COPIES, has_foreign_letters
from vision.classes import JOKER
from vision.read.indices import Index, Pyramid
from vision.results import Notice, ReadCard

_SHORTEST_SPINE = 20
_LEAST_SHARPNESS = 0.24
_OVERHANG = 0.6
"""How far, in index lengths, an outline may pass the frame before it is believed: hidden corners are guesses."""


def count_notices(cards: Sequence[ReadCard], expect: int | None) -> Iterator[Notice]:
    if not cards:
        yield Notice("no_cards")
    elif expect is not None and len(cards) != expect:
        yield Notice("too_few" if len(cards) < expect else "too_many", {"found": len(cards), "expected": expect})
    for card, copies in Counter(card.card for card in cards).items():
        if copies > COPIES and card != JOKER:
            yield Notice("too_many_copies", {"card": card, "found": copies})


def _sharpness(pyramid: Pyramid, index: Index) -> float:
    """The steepest edges of the print, per pixel of its crop, as a share of its contrast."""
    ink = pyramid.cut(index.spine)[10:-10, 22:-22, 1].astype(np.float32)
    slopes = cv2.magnitude(cv2.Sobel(ink, -1, 1, 0), cv2.Sobel(ink, -1, 0, 1)) / 8
    return float(np.percentile(slopes, 95) / (np.ptp(ink) + 1))


def photo_notices(pixels: Pixels, cards: Sequence[Assembled]) -> Iterator[Notice]:
    if not cards:
        return
    if has_foreign_letters(cards):
        yield Notice("foreign_letters")
    half = np.array(pixels.shape[1::-1]) / 2
    if any((np.abs(card.outline - half) - half).max() > _OVERHANG * card.indices[0].length for card in cards):
        yield Notice("cut_off")
    clearest, pyramid = [card.indices[0] for card in cards], Pyramid(pixels)
    if np.median([index.length for index in clearest]) < _SHORTEST_SPINE:
        yield Notice("too_far")
    elif np.median([_sharpness(pyramid, index) for index in clearest[:9]]) < _LEAST_SHARPNESS:
        yield Notice("blurred")
