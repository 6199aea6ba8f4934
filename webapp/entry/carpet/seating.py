"""Matches the piles round a carpet with the players round it, once one pile's owner is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

_SEAT_SPREAD = 45
"""How many degrees a pile may lie from where even seats would put it."""
_MOST_SPARE_PILES = 2
_EACH_CARD_DROPPED, _UNEXPECTED = 0.5, 2.0


@dataclass(frozen=True)
class Spot:
    """Where a pile lies, in degrees in the direction of play."""

    bearing: float
    cards: int


def seats_of(piles: Sequence[Spot], expected: Sequence[bool], pile: int, seat: int) -> dict[int, int]:
    """Each pile's seat, both by their places in the lists, given one pile's.

    The order round the table is kept. Where there are seats or piles to spare, the angles choose which, and so
    does `expected`: whether a seat's player is thought to have laid cards down.
    """
    count = len(expected)
    angles = {at: (place.bearing - piles[pile].bearing) % 360 for at, place in enumerate(piles) if at != pile}
    largest = sorted(angles, key=lambda at: -piles[at].cards)[: count - 1 + _MOST_SPARE_PILES]
    paired = min(len(largest), count - 1)

    def cost(choice: tuple[tuple[int, ...], tuple[int, ...]]) -> float:
        return sum(
            ((angles[at] - 360 * step / count) / _SEAT_SPREAD) ** 2
            + _UNEXPECTED * (not expected[(seat + step) % count])
            - _EACH_CARD_DROPPED * piles[at].cards
            for at, step in zip(*choice, strict=True)
        )

    in_order = sorted(largest, key=angles.__getitem__)
    chosen, steps = min(product(combinations(in_order, paired), combinations(range(1, count), paired)), key=cost)
    return {pile: seat} | {at: (seat + step) % count for at, step in zip(chosen, steps, strict=True)}
