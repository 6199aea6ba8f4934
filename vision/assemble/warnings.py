"""Finds what is wrong with a photo or its count."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from vision.arrays import Floats, Pixels
from vision.assemble.assignment import Assembled
from vision.assemble.voting import NamedCard, has_foreign_letters
from vision.options import ReadOptions
from vision.read.index import spines_of
from vision.read.reader import IndexReader
from vision.results import Notice

_SHORTEST_SPINE = 20
_LEAST_SHARPNESS = 0.24
_OVERHANG = 0.6
"""How far, in index lengths, an outline may pass the frame before it is believed: hidden corners are guesses."""


def count_warnings(cards: Sequence[NamedCard], options: ReadOptions) -> Iterator[Notice]:
    expect = options.expect
    if not cards:
        yield Notice("no_cards")
    elif expect is not None and len(cards) != expect:
        yield Notice("too_few" if len(cards) < expect else "too_many", {"found": len(cards), "expected": expect})
    for card, copies in Counter(card.card for card in cards).items():
        if copies > options.packs and not card.is_printed_joker:
            yield Notice("too_many_copies", {"card": str(card), "found": copies})


def _sharpness(crops: Pixels) -> Floats:
    """The steepest edges of each index's print, per pixel of its crop, as a share of its contrast."""
    ink = crops[:, 9:-9, 21:-21, 1].astype(np.float32)
    across, down = ink[:, :, 2:] - ink[:, :, :-2], ink[:, 2:] - ink[:, :-2]
    across = across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    steepest = np.percentile(np.hypot(across, down) / 8, 95, axis=(1, 2))
    return np.asarray(steepest / (np.ptp(ink[:, 1:-1, 1:-1], axis=(1, 2)) + 1))


async def photo_warnings(reader: IndexReader, cards: Sequence[Assembled]) -> list[Notice]:
    if not cards:
        return []
    warnings = [Notice("foreign_letters")] if has_foreign_letters(cards) else []
    half = np.array(reader.picture.size) / 2
    if any((np.abs(card.outline - half) - half).max() > _OVERHANG * card.indices[0].length for card in cards):
        warnings.append(Notice("cut_off"))
    clearest = [card.indices[0] for card in cards]
    if np.median([index.length for index in clearest]) < _SHORTEST_SPINE:
        warnings.append(Notice("too_far"))
    elif np.median(_sharpness(await reader.crops(spines_of(clearest[:9])))) < _LEAST_SHARPNESS:
        warnings.append(Notice("blurred"))
    return warnings
