"""Shares the clumps among hands, by making the best move until none is left. The near misses are the doubts."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats
from vision.options import HAND
from vision.reader.piles.clumps import Clumps, clumps_of, components
from vision.reader.piles.costs import Costs, Pile, middle_of
from vision.reader.piles.plan import plan_of
from vision.results import Regrouping

_FIRST_LINKS, _FURTHEST_LINK = 3.0, 12.0
_MOST_CUTS, _MOST_MOVES = 5, 40
"""They bound the time taken over a photo of hundreds of loose cards."""
_COLUMNS, _PARALLEL, _EVEN, _IN_LINE = range(3, 9), 0.25, 0.25, 1.0
"""How many lie side by side; and in radians and card lengths, how far their turns, gaps and middles may differ."""
_UNSURE = math.log(0.95 / 0.05)


@dataclass(frozen=True)
class Grouping:
    piles: list[int | None]
    """For each card. Hands are numbered from 1, anticlockwise from the bottom of the photo."""
    bearings: list[float]
    """For each hand, in degrees anticlockwise from the bottom of the photo."""
    doubts: list[Regrouping]


@dataclass(frozen=True)
class _Sharing:
    hands: tuple[Pile, ...]
    left_out: Pile

    def after(self, moved: Pile, to: Pile | None) -> "_Sharing":
        """`to` is a hand, an empty pile for a new hand, or None for no hand."""
        hands = [hand - moved for hand in self.hands if hand != to] + ([] if to is None else [to | moved])
        return _Sharing(tuple(filter(None, hands)), self.left_out | moved if to is None else self.left_out - moved)


_Move = tuple[float, Pile, Pile | None]


def _parts(costs: Costs, pile: Pile) -> set[Pile]:
    """The pile, and the two sides of each of its weakest links."""
    links = costs.hand(pile).links
    beyond = {clump: {clump} for clump in pile}
    for _, joined, added in reversed(links):
        beyond[joined] |= beyond[added]
    sides = [frozenset(beyond[added]) for _, _, added in sorted(links)[-_MOST_CUTS:]]
    return {pile, *sides, *(pile - side for side in sides)}


def _nearest(costs: Costs, pile: Pile, other: Pile) -> tuple[float, int]:
    return min((costs.hand_links[clump][neighbour], clump) for clump in pile for neighbour in other)


def _candidates(costs: Costs, sharing: _Sharing) -> Iterator[tuple[Pile, Pile | None]]:
    for pile in filter(None, (*sharing.hands, sharing.left_out)):
        parts, is_hand = _parts(costs, pile), pile != sharing.left_out
        yield from ((part, Pile()) for part in parts if part != pile or not is_hand)
        yield from ((part, None) for part in parts if is_hand)
        for hand in sharing.hands:
            link, edge = _nearest(costs, pile, hand)
            if hand != pile and link < _FURTHEST_LINK:
                yield from ((part, hand) for part in {*parts, Pile([edge])} if edge in part)


def _close_moves(costs: Costs, sharing: _Sharing) -> list[_Move]:
    """Those that gain, or lose little, with what each loses. Best first."""
    now = costs.of_piles(sharing.hands, sharing.left_out) + costs.of_seating(sharing.hands, sharing.left_out)
    moves = []
    for moved, to in _candidates(costs, sharing):
        then = sharing.after(moved, to)
        if (loss := costs.of_piles(then.hands, then.left_out) - now) < _UNSURE:
            moves.append((loss + costs.of_seating(then.hands, then.left_out), moved, to))
    return sorted((move for move in moves if move[0] < _UNSURE), key=lambda move: (move[0], len(move[1])))


def _settled(costs: Costs) -> tuple[_Sharing, list[_Move]]:
    sharing = _Sharing(tuple(map(Pile, components(np.array(costs.hand_links) < _FIRST_LINKS))), Pile())
    moves = _close_moves(costs, sharing)
    for _ in range(_MOST_MOVES):
        if not moves or moves[0][0] > -1e-6:
            break
        sharing = sharing.after(*moves[0][1:])
        moves = _close_moves(costs, sharing)
    return sharing, moves


def _are_even_columns(clumps: Clumps) -> bool:
    """Side by side in one row, with no wider gap to show where one hand would end."""
    if len(clumps.members) not in _COLUMNS or clumps.turns.max() > _PARALLEL:
        return False
    places = clumps.centres / np.sqrt(clumps.bends.mean())
    order = np.argsort(places.imag)
    return bool(np.ptp(places.real) < _IN_LINE and np.ptp(clumps.gaps[order[:-1], order[1:]]) < _EVEN)


def _bearings(costs: Costs, piles: tuple[Pile, ...]) -> dict[Pile, float]:
    hands = [costs.hand(pile) for pile in piles]
    angles = (cmath.phase(1j * (hand.centre - middle_of(hands)).conjugate()) if hands[1:] else 0 for hand in hands)
    bearings = {pile: round(math.degrees(angle), 1) % 360 for pile, angle in zip(piles, angles, strict=True)}
    # The hand at the bottom comes first even if it lies a little to the left.
    return dict(sorted(bearings.items(), key=lambda item: (item[1] + 180 / len(piles)) % 360))


def group(outlines: Floats) -> Grouping:
    """`outlines` are cards × 4 × 2 pixels."""
    if not len(outlines):
        return Grouping([], [], [])
    clumps = clumps_of(plan_of(outlines))
    costs = Costs(clumps)
    if len(outlines) > HAND + 1 and _are_even_columns(clumps):
        sharing, moves = _Sharing(tuple(Pile([at]) for at in range(len(clumps.members))), Pile()), list[_Move]()
    else:
        sharing, moves = _settled(costs)
    bearings = _bearings(costs, sharing.hands)
    numbers: dict[Pile | None, int] = {hand: number for number, hand in enumerate(bearings, 1)}
    piles = {card: numbers[hand] for hand in bearings for clump in hand for card in clumps.members[clump]}
    doubts, asked, outcomes = list[Regrouping](), set[int](), set()
    for loss, moved, to in moves:
        outcome = frozenset(sharing.after(moved, to).hands)
        if outcome not in outcomes and not moved & asked:
            cards = tuple(sorted(card for clump in moved for card in clumps.members[clump]))
            pile = len(numbers) + 1 + len(doubts) if to == Pile() else numbers.get(to)
            doubts.append(Regrouping(cards, pile, round(1 / (1 + math.exp(loss)), 4)))
            asked |= moved
        outcomes.add(outcome)
    return Grouping([piles.get(card) for card in range(len(outlines))], list(bearings.values()), doubts)
