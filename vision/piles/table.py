"""Turns the reading of a whole table into its piles."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from vision.arrays import Floats
from vision.piles.grouping import group
from vision.results import Notice, ReadCard, Reading

_BESIDE = 1.2
"""In card lengths between centres: how near a half-seen card must be to a hand to be offered for it."""
_SHORTEST_INDEX = 24
"""In pixels. Further off than this, cards are lost without a sign."""


def _outlines(cards: Sequence[ReadCard], size: tuple[int, int]) -> Floats:
    return np.asarray(np.reshape([card.outline for card in cards], (-1, 4, 2)) * size)


def _with_neighbours(possible: Sequence[ReadCard], cards: Sequence[ReadCard], size: tuple[int, int]) -> list[ReadCard]:
    outlines, placed = _outlines(cards, size), []
    lengths = np.linalg.norm(outlines[:, 3] - outlines[:, 0], axis=1) + 1e-6
    for card, outline in zip(possible, _outlines(possible, size), strict=True):
        distances = np.linalg.norm(outlines.mean(1) - outline.mean(0), axis=1) / lengths
        placed.append(replace(card, pile=cards[distances.argmin()].pile if distances.min() < _BESIDE else None))
    return placed


def _is_too_far(cards: Sequence[ReadCard], size: tuple[int, int]) -> bool:
    boxes = np.array([card.indices[0] for card in cards]) * size
    return bool(median(np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1)) < _SHORTEST_INDEX)


def with_piles(reading: Reading, size: tuple[int, int]) -> Reading:
    """`size` is the photo's, in pixels."""
    if not reading.cards:
        return reading
    grouping = group(_outlines(reading.cards, size))
    cards = [replace(card, pile=pile) for card, pile in zip(reading.cards, grouping.piles, strict=True)]
    # The discards bury one another, and nobody need be asked what a half-covered one is.
    unsure = {at for doubt in grouping.doubts for at in doubt.cards}
    buried = [at for at, card in enumerate(cards) if card.pile is None and card.doubtful and at not in unsure]
    places = {at: place for place, at in enumerate(at for at in range(len(cards)) if at not in buried)}
    grouped = replace(
        reading,
        cards=tuple(cards[at] for at in places),
        possible=(*_with_neighbours(reading.possible, cards, size), *(cards[at] for at in buried)),
        bearings=tuple(grouping.bearings),
        regroupings=tuple(replace(doubt, cards=tuple(places[at] for at in doubt.cards)) for doubt in grouping.doubts),
    )
    far = any(_is_too_far(pile, size) for pile in grouped.piles.values())
    if far and Notice("too_far") not in reading.warnings:
        return replace(grouped, warnings=(*reading.warnings, Notice("too_far")))
    return grouped
