"""The smallest melds that a hand's cards could make. Five cards are enough: a longer sequence can be cut in two."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from scoring.cards import RANKS, SUITS, Card
from scoring.melds.kinds import LADDER, SHORTEST

MOST_ODD_WILDS = SHORTEST - 1
"""Any more would meld among themselves."""

_LONGEST = 2 * SHORTEST - 1


class Shape(NamedTuple):
    """`cards` as themselves, the fewest `wilds` that make them a meld, and its `room` for odd wilds on top."""

    cards: tuple[Card, ...]
    wilds: int = 0
    room: int = 0


def pure_shapes(hand: Counter[Card]) -> list[Shape]:
    return _tunnelas(hand) + [Shape(cards) for cards, length in _stretches(hand) if len(cards) == length]


def wild_shapes(naturals: Counter[Card], wilds: int) -> list[Shape]:
    """Every meld of these cards that needs at most `wilds` wild cards, those that need the fewest first."""
    tightest: dict[frozenset[Card], Shape] = {}
    for shape in sorted((*_sequences(naturals, wilds), *_trials(naturals, wilds)), key=lambda shape: shape.wilds):
        tightest.setdefault(frozenset(shape.cards), shape)
    return [*_tunnelas(naturals), *tightest.values()]


def _tunnelas(hand: Counter[Card]) -> list[Shape]:
    return [Shape((card,) * 3) for card, copies in hand.items() if copies >= 3]


def _sequences(naturals: Counter[Card], wilds: int) -> Iterator[Shape]:
    for held, length in _stretches(naturals):
        for count in range(max(1, length - wilds), len(held) + 1):
            yield from (Shape(cards, length - count, MOST_ODD_WILDS) for cards in combinations(held, count))


def _trials(naturals: Counter[Card], wilds: int) -> Iterator[Shape]:
    for rank in RANKS:
        held = [card for card in naturals if card.rank == rank]
        for count in range(max(2, SHORTEST - wilds), len(held) + 1):
            size = max(count, SHORTEST)
            yield from (Shape(cards, size - count, len(SUITS) - size) for cards in combinations(held, count))


def _stretches(hand: Counter[Card]) -> Iterator[tuple[tuple[Card, ...], int]]:
    """For each stretch of ranks in a suit, the cards that the hand has in it, and its length."""
    for suit in SUITS:
        by_rank = {card.rank: card for card in hand if card.suit == suit}
        for length in range(SHORTEST, _LONGEST + 1):
            for start in range(len(LADDER) - length + 1):
                yield tuple(by_rank[rank] for rank in LADDER[start : start + length] if rank in by_rank), length
