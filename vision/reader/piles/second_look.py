"""Reads again, each on its own, the hands of a table that lie far off or come close to a whole hand."""

import math
from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, median
from vision.reader import tuning
from vision.reader.assemble.assignment import Assembled, assemble
from vision.reader.joker_search import look_for_jokers
from vision.reader.piles.grouping import group
from vision.reader.read.faces import Face
from vision.reader.runtime.protocols import Box
from vision.reader.search import IndexSearch

_WHOLE_HAND = 21
_SHORT, _NEAR_MISSES = (18, 19, 20), (19, 20, 22)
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


def _lies_in(middle: Floats, hand: Sequence[Assembled]) -> bool:
    return any(math.dist(middle, card.outline.mean(0)) < math.dist(card.outline[0], card.outline[3]) for card in hand)


def _is_new(face: Face, others: Sequence[Face]) -> bool:
    return all(math.dist(face.middle, other.middle) > tuning.SAME_FACE_DISTANCE * face.length for other in others)


async def _found_jokers(search: IndexSearch, cards: Sequence[Assembled], short: Sequence[list[Assembled]]) -> bool:
    """A thorough look has false alarms, so each hand takes only as many of the likeliest faces as it lacks."""
    before = search.faces
    await look_for_jokers(search, cards, thorough=True)
    likely = sorted((face for face in search.faces if face.odds > 0), key=lambda face: -face.odds)
    counted, added = [face for face in before if face.odds > 0], list[Face]()
    for hand in short:
        room = len(added) + _WHOLE_HAND - len(hand)
        for face in likely:
            if len(added) < room and _lies_in(face.middle, hand) and _is_new(face, counted + added):
                added.append(face)
    search.faces = before + added
    return bool(added)


def _steered(cards: list[Assembled], hand: list[Assembled]) -> list[Assembled]:
    """Close calls in this hand are settled in favour of a whole one."""
    own = hand + [card for card in cards if not card.counted and _lies_in(card.outline.mean(0), hand)]
    others = [card for card in cards if not any(card is each for each in own)]
    return others + assemble([index for card in own for index in card.indices], _WHOLE_HAND)


async def with_second_looks(search: IndexSearch, cards: list[Assembled]) -> list[Assembled]:
    size, hands = search.reader.picture.size, _hands(cards)
    if again := [hand for hand in hands if len(hand) in _SHORT or _index_length(hand) < _FAR * max(size)]:
        for hand in sorted(again, key=len, reverse=True)[:_MOST_LOOKS]:
            await search.look(_CLOSE_SPINE / _index_length(hand), _around(hand, size))
        cards = assemble(search.indices())
        hands = _hands(cards)
    if (short := [hand for hand in hands if len(hand) in _SHORT]) and await _found_jokers(search, cards, short):
        cards = assemble(search.indices())
        hands = _hands(cards)
    for hand in hands:
        if len(hand) in _NEAR_MISSES:
            cards = _steered(cards, hand)
    return cards
