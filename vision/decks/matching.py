"""Pairs the cards listed for a photo with the cards found in it. In doubt it leaves them unpaired."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from vision.arrays import Floats
from vision.classes import JOKER
from vision.decks.descriptors import distances
from vision.decks.prototypes import SAME_PRINT
from vision.reader.detection import Detection

_ONE_RANK = 1.25 * SAME_PRINT
_ON_THE_INDEX = 0.9
"""How far a place may lie from the middle of an index, in its lengths."""


class Opinion(NamedTuple):
    """What the reader made of an index."""

    card: str
    sure: bool


def by_place(points: Sequence[Floats], cards: Sequence[Detection]) -> dict[int, int]:
    """For each point that lies on an index, that card's number. The nearest choose first."""
    gaps = sorted(
        (min(math.dist(index.centre, point) / index.length for index in card.indices), listed, found)
        for listed, point in enumerate(points)
        for found, card in enumerate(cards)
    )
    pairs: dict[int, int] = {}
    for gap, listed, found in gaps:
        if gap < _ON_THE_INDEX and listed not in pairs and found not in pairs.values():
            pairs[listed] = found
    return pairs


def _by_rank(numbers: Sequence[int], descriptors: Floats) -> list[set[int]]:
    """The cards in groups that show one rank."""
    alike, groups = distances(descriptors, descriptors) < _ONE_RANK, list[set[int]]()
    for number in numbers:
        near = [group for group in groups if alike[number, list(group)].any()]
        groups = [*(group for group in groups if group not in near), {number}.union(*near)]
    return groups


def by_name(listed: Counter[str], opinions: dict[int, Opinion], descriptors: Floats) -> dict[int, str]:
    """Names from the list for the cards numbered in `opinions`.

    A sure reading that is on the list stands. The rest are told apart by their suits: if two cards show one unknown
    letter, in hearts and clubs, and only the jacks are left in just those suits, then they are the jacks.
    """
    read = Counter(opinion.card for opinion in opinions.values() if opinion.sure)
    named = {n: each.card for n, each in opinions.items() if each.sure and read[each.card] <= listed[each.card]}
    left = listed - Counter(named.values())
    wanted: dict[str, list[str]] = {}
    for card in sorted(left.elements()):
        if card != JOKER:
            wanted.setdefault(card[:-1], []).append(card[-1])
    groups = _by_rank([n for n, opinion in opinions.items() if n not in named and opinion.card != JOKER], descriptors)
    shown = [sorted(opinions[n].card[-1] for n in group) for group in groups]
    for group, suits in zip(groups, shown, strict=True):
        ranks = [rank for rank in wanted if wanted[rank] == suits]
        if len(ranks) == shown.count(suits) == 1:
            named |= {n: ranks[0] + opinions[n].card[-1] for n in group}
    jokers = [n for n, opinion in opinions.items() if n not in named and opinion.card == JOKER]
    if len(jokers) <= left[JOKER]:
        named |= dict.fromkeys(jokers, JOKER)
    names, cards = listed - Counter(named.values()), opinions.keys() - named.keys()
    if len(names) == 1 and names.total() == len(cards) and len(_by_rank(list(cards), descriptors)) == 1:
        named |= dict.fromkeys(cards, *names)
    return named
