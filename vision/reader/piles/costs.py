"""How unlike a finished round a sharing of the clumps would be, as a negative log-likelihood.

A hand's clumps lie close together and face one way. The hands lie round a middle and face it, and the discards lie
in that middle. Every cost has a long tail, so that one habit can be broken where the others are kept.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from vision.arrays import median
from vision.reader.piles.clumps import Clumps

Pile = frozenset[int]
"""Clumps, by number."""
Link = tuple[float, int, int]

_NEW_HAND, _FIRST_DISCARD = 4.0, 2.0
_GAP_WEIGHT, _TURN_WEIGHT, _ASKEW_WEIGHT = 3.3, 1.2, 0.6
_CROSSED = 2.5
"""For clumps that lie across each other, as in a heap."""
_SIZE_COSTS = {19: -0.5, 20: -1.5, 21: -3.5, 22: -0.5}
_TORN = 0.6
"""For each clump that lies across one of another pile."""
_TOSSED = 6.0
"""For a hand that was thrown down like the discards."""
_TOO_MANY, _EACH_EXCESS_CARD = 4.0, 1.0
_FACING_WEIGHT, _FACING_SPREAD, _NOT_FACING = 1.5, 0.3, 2.5
_INNERMOST, _INWARD_WEIGHT = 0.6, 9.0
"""A hand that is nearer the middle than this share of the others' distance is in the discards' place."""
_NARROWEST_SEAT, _SHARED_SEAT = 0.6, 4.0
_STRAY_WEIGHT, _STRAY_SPREAD = 3.0, 0.4
_BESIDE, _HEAP_SPREAD = 1.8, 0.9
"""For a card that lies beside the discards and not on them, as the tiplu under the stock does."""
_USUAL_DISCARDS, _MORE_DISCARDS = 7, 2.5
"""How many show, of however many there are."""
_NEAT = 0.8
"""For each discard that is spread out as in a meld, with nothing lying across it."""
_IN_ROWS = 2.0
"""For hands that lie along the sides of a mat, and face across it."""
_UNSURROUNDED = 3.0
"""For discards beside a single hand, where no middle can be made out."""


@dataclass(frozen=True)
class Hand:
    cost: float
    centre: complex
    bend: complex
    """Zero if it was tossed down, and faces nowhere."""
    links: list[Link]
    """The cheapest that join its clumps, each with the clump already joined and the one that it adds."""


def _cheapest_links(costs: list[list[float]], pile: Pile) -> list[Link]:
    first, *rest = sorted(pile)
    waiting, links = [(costs[first][clump], first, clump) for clump in rest], []
    while waiting:
        links.append(link := min(waiting))
        new, row = link[2], costs[link[2]]
        waiting = [(row[w[2]], new, w[2]) if row[w[2]] < w[0] else w for w in waiting if w is not link]
    return links


def _turn(first: complex, second: complex) -> float:
    """The angle between two axes, given their squares."""
    return abs(cmath.phase(first * second.conjugate())) / 2


def _facing(hand: Hand, bend: complex) -> float:
    if not hand.bend:
        return 0
    return min(_FACING_WEIGHT * math.log1p((_turn(hand.bend, bend) / _FACING_SPREAD) ** 2), _NOT_FACING)


def middle_of(hands: Sequence[Hand]) -> complex:
    """The point that the hands face, leaning to the point between them."""
    between = sum(hand.centre for hand in hands) / len(hands)
    # Least squares, where the part of z across an axis a is (z - a² z̄) / 2.
    weight, skew, pull = 0.0, 0j, 0j
    for hand in hands:
        offset, firmness = hand.centre - between, abs(hand.bend)
        weight += firmness / 2 + 0.2
        skew += hand.bend / 2
        pull += (firmness * offset - hand.bend * offset.conjugate()) / 2
    return between + (weight * pull + skew * pull.conjugate()) / (weight**2 - abs(skew) ** 2)


class Costs:
    def __init__(self, clumps: Clumps) -> None:
        self.sizes = [len(cards) for cards in clumps.members]
        self._centres, self._bends = clumps.centres.tolist(), clumps.bends.tolist()
        gaps, turns = np.maximum(clumps.gaps, 0), clumps.turns
        # One table is neater than another: what is usual between nearest neighbours sets the scale.
        rows, nearest = np.arange(len(gaps)), (gaps + turns + np.diag(np.full(len(gaps), np.inf))).argmin(1)
        gap_spread = 0.25 + 1.3 * min(median(gaps[rows, nearest]), 0.6)
        self._turn_spread = 0.13 + 1.3 * min(median(turns[rows, nearest]), 0.25)
        fanned = 1 - np.abs(clumps.bends)
        apart = _GAP_WEIGHT * np.log1p((gaps / gap_spread) ** 2)
        turned = _TURN_WEIGHT * np.log1p(turns**2 / (self._turn_spread**2 + (fanned + fanned[:, None]) / 6))
        crossed = (clumps.gaps < -0.3) & ~np.eye(len(gaps), dtype=bool)
        self._crossing = [set(np.flatnonzero(row).tolist()) for row in crossed]
        self.hand_links: list[list[float]] = (apart + turned + _CROSSED * crossed).tolist()
        self._heap_links: list[list[float]] = np.where(
            clumps.gaps < -0.1, 0, _BESIDE + _GAP_WEIGHT * np.log1p((gaps / _HEAP_SPREAD) ** 2)
        ).tolist()
        self._neatness: list[float] = (
            np.minimum(clumps.spreads / 0.2, 1) * _NEAT * np.subtract(self.sizes, 1) / (1 + crossed.sum(1))
        ).tolist()
        self.hand, self.heap = cache(self._hand), cache(self._heap)

    def _centre(self, pile: Pile) -> complex:
        centre: complex = sum(self._centres[clump] for clump in pile) / len(pile)
        return centre

    def _hand(self, pile: Pile) -> Hand:
        links, cards = _cheapest_links(self.hand_links, pile), sum(self.sizes[clump] for clump in pile)
        bend = sum(self._bends[clump] for clump in pile) / len(pile)
        askew = sum(math.log1p((_turn(self._bends[clump], bend) / self._turn_spread) ** 2) for clump in pile)
        size = _TOO_MANY + _EACH_EXCESS_CARD * (cards - 22) if cards > 22 else _SIZE_COSTS.get(cards, 0)
        cost = sum(link[0] for link in links) + _ASKEW_WEIGHT * askew
        if cost > _TOSSED and (tossed := _TOSSED + self._jumble(pile)) < cost:
            cost, bend = tossed, 0j
        return Hand(_NEW_HAND + cost + size + self._torn(pile), self._centre(pile), bend, links)

    def _torn(self, pile: Pile) -> float:
        return _TORN * sum(not self._crossing[clump] <= pile for clump in pile)

    def _jumble(self, pile: Pile) -> float:
        links = _cheapest_links(self._heap_links, pile)
        return sum(link[0] for link in links) + sum(self._neatness[clump] for clump in pile)

    def _heap(self, pile: Pile) -> float:
        if not pile:
            return 0
        excess = _MORE_DISCARDS * math.log(max(sum(self.sizes[clump] for clump in pile) / _USUAL_DISCARDS, 1))
        return _FIRST_DISCARD + self._jumble(pile) + excess + self._torn(pile)

    def of_piles(self, hands: Iterable[Pile], left_out: Pile) -> float:
        return sum(self.hand(pile).cost for pile in hands) + self.heap(left_out)

    def of_seating(self, piles: Iterable[Pile], left_out: Pile) -> float:
        """Never negative, so it need not be worked out for a sharing that already costs too much."""
        hands = [self.hand(pile) for pile in piles]
        if len(hands) < 2:
            return _UNSURROUNDED * bool(left_out) * (2 - len(hands))
        middle = middle_of(hands)
        offsets = [hand.centre - middle for hand in hands]
        reach, across = sum(map(abs, offsets)) / len(hands) + 1e-6, sum(hand.bend for hand in hands)
        in_a_ring = sum(_facing(hand, offset**2) for hand, offset in zip(hands, offsets, strict=True))
        cost = min(in_a_ring, _IN_ROWS + sum(_facing(hand, across) for hand in hands))
        cost += _INWARD_WEIGHT * sum(max(1 - abs(offset) / reach / _INNERMOST, 0) for offset in offsets)
        bearings = sorted(map(cmath.phase, offsets))
        for before, after in zip([bearings[-1] - math.tau, *bearings], bearings, strict=False):
            cost += _SHARED_SEAT * max(1 - (after - before) / _NARROWEST_SEAT, 0)
        if left_out:
            stray = max(abs(self._centres[clump] - middle) for clump in left_out)
            cost += _STRAY_WEIGHT * math.log1p((stray / reach / _STRAY_SPREAD) ** 4) / 2
        return cost
