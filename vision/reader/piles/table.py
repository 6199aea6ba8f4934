"""Turns the reading of a whole table into its piles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, median
from vision.classes import JOKER
from vision.reader.piles.grouping import Grouping, group
from vision.results import Notice, ReadCard, Reading, Regrouping

_BESIDE = 1.2
"""In card lengths between centres: how near a half-seen card must be to a hand to be offered for it."""
_SHORTEST_INDEX = 24
"""In pixels. Further off than this, cards are lost without a sign."""
_CLEAR_DISCARD, _HARMLESS = 0.995, 0.05
_STACKED = 0.1
"""In card lengths between centres: so near, a card's neighbour hides part of each of its indices."""


def _outlines(cards: Sequence[ReadCard], size: tuple[int, int]) -> Floats:
    return np.asarray(np.reshape([card.outline for card in cards], (-1, 4, 2)) * size)


def _grouped(cards: Sequence[ReadCard], size: tuple[int, int]) -> Grouping:
    """A doubtful card on its own is more often a pattern in the carpet than a hand, so it takes no seat unasked."""
    first = group(_outlines(cards, size))
    strays = [at for at, pile in enumerate(first.piles) if pile and cards[at].doubtful and first.piles.count(pile) == 1]
    if not strays or len(strays) == len(cards):
        return first
    rest = [at for at in range(len(cards)) if at not in strays]
    second = group(_outlines(cards, size)[rest])
    piles, unused = dict(zip(rest, second.piles, strict=True)), len(second.bearings) + len(second.doubts) + 1
    doubts = [replace(doubt, cards=tuple(rest[at] for at in doubt.cards)) for doubt in second.doubts]
    doubts += [Regrouping((at,), pile, round(cards[at].confidence / 2, 4)) for pile, at in enumerate(strays, unused)]
    return Grouping([piles.get(at) for at in range(len(cards))], second.bearings, doubts)


def _with_neighbours(possible: Sequence[ReadCard], cards: Sequence[ReadCard], size: tuple[int, int]) -> list[ReadCard]:
    outlines, placed = _outlines(cards, size), []
    lengths = np.linalg.norm(outlines[:, 3] - outlines[:, 0], axis=1) + 1e-6
    for card, outline in zip(possible, _outlines(possible, size), strict=True):
        distances = np.linalg.norm(outlines.mean(1) - outline.mean(0), axis=1) / lengths
        placed.append(replace(card, pile=cards[distances.argmin()].pile if distances.min() < _BESIDE else None))
    return placed


def _is_too_far(cards: Sequence[ReadCard], size: tuple[int, int]) -> bool:
    boxes = np.array([card.indices[0] for card in cards]) * size
    return median(np.linalg.norm(boxes[:, 3] - boxes[:, 0], axis=1)) < _SHORTEST_INDEX


def _is_half_seen(card: ReadCard, cards: Sequence[ReadCard], size: tuple[int, int]) -> bool:
    """In the middle of the table. Discards bury one another, and the backs of the stock pass for jokers."""
    [outline], clearer = _outlines([card], size), [other for other in cards if len(other.indices) > len(card.indices)]
    gaps = np.linalg.norm(_outlines(clearer, size).mean(1) - outline.mean(0), axis=1)
    buried = bool((gaps < _STACKED * np.linalg.norm(outline[3] - outline[0])).any())
    return buried or card.doubtful or card.confidence < _CLEAR_DISCARD or card.card == JOKER


def _warnings(reading: Reading, size: tuple[int, int]) -> tuple[Notice, ...]:
    warnings, piles = list(reading.warnings), reading.piles.values()
    if Notice("too_far") not in warnings and any(_is_too_far(pile, size) for pile in piles):
        warnings.append(Notice("too_far"))
    # Small print is always soft, so blur is worth a new photo only where it has done harm.
    if sum(card.doubtful for pile in piles for card in pile) <= _HARMLESS * sum(map(len, piles)):
        return tuple(warning for warning in warnings if warning.code != "blurred")
    return tuple(warnings)


def with_piles(reading: Reading, size: tuple[int, int]) -> Reading:
    """`size` is the photo's, in pixels."""
    if not reading.cards:
        return reading
    grouping = _grouped(reading.cards, size)
    cards = [replace(card, pile=pile) for card, pile in zip(reading.cards, grouping.piles, strict=True)]
    unsure = {at for doubt in grouping.doubts for at in doubt.cards}
    kept = [at for at, card in enumerate(cards) if card.pile or at in unsure or not _is_half_seen(card, cards, size)]
    buried = (replace(card, doubtful=True) for at, card in enumerate(cards) if at not in kept)
    grouped = replace(
        reading,
        cards=tuple(cards[at] for at in kept),
        possible=(*_with_neighbours(reading.possible, cards, size), *buried),
        bearings=tuple(grouping.bearings),
        regroupings=tuple(replace(doubt, cards=tuple(map(kept.index, doubt.cards))) for doubt in grouping.doubts),
    )
    return replace(grouped, warnings=_warnings(grouped, size))
