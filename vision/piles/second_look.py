"""Reads again, each on its own, the hands of a table that lie far off or come close to a whole hand."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import median
from vision.assemble.assignment import Assembled, assemble
from vision.piles.grouping import group
from vision.runtime.protocols import Box
from vision.search import IndexSearch

_WHOLE_HAND = 21
_SHORT, _NEAR_MISSES = (19, 20), (19, 20, 22)
_FAR = 0.0075
"""An index shorter than this share of the photo is too small for a look at the whole of it."""
_CLOSE_SPINE = 28
_MARGIN = 6
"""In index lengths, which is about a card."""
_MOST_LOOKS = 6


def _hands(cards: Sequence[Assembled]) -> list[list[Assembled]]:
    counted = [card for card in cards if card.counted]
    grouping = group(np.array([card.outline for card in counted]))
    numbers = range(1, len(grouping.bearings) + 1)
    return [[card for card, pile in zip(counted, grouping.piles, strict=True) if pile == n] for n in numbers]


def _index_length(hand: Sequence[Assembled]) -> float:
    return median(card.indices[0].length for card in hand)


def _around(hand: Sequence[Assembled], size: tuple[int, int]) -> Box:
    centres, margin = np.array([i.centre for card in hand for i in card.indices]), _MARGIN * _index_length(hand)
    left, top, right, bottom = np.clip([centres.min(0) - margin, centres.max(0) + margin], 0, size).ravel().tolist()
    return left, top, right, bottom


def _lies_in(card: Assembled, hand: Sequence[Assembled]) -> bool:
    reach = np.linalg.norm(card.outline[3] - card.outline[0])
    return any(np.linalg.norm((card.outline - other.outline).mean(0)) < reach for other in hand)


def _steered(cards: list[Assembled], hand: list[Assembled]) -> list[Assembled]:
    """Close calls in this hand are settled in favour of a whole one."""
    own = hand + [card for card in cards if not card.counted and _lies_in(card, hand)]
    others = [card for card in cards if not any(card is each for each in own)]
    return others + assemble([index for card in own for index in card.indices], _WHOLE_HAND)


async def with_second_looks(search: IndexSearch, cards: list[Assembled]) -> list[Assembled]:
    size, hands = search.reader.picture.size, _hands(cards)
    if again := [hand for hand in hands if len(hand) in _SHORT or _index_length(hand) < _FAR * max(size)]:
        for hand in sorted(again, key=len, reverse=True)[:_MOST_LOOKS]:
            await search.look(_CLOSE_SPINE / _index_length(hand), _around(hand, size))
        cards = assemble(search.indices())
        hands = _hands(cards)
    for hand in hands:
        if len(hand) in _NEAR_MISSES:
            cards = _steered(cards, hand)
    return cards
