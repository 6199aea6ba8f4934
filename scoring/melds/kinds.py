"""Which groups of cards are melds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scoring.cards import RANKS, SUITS, Card, is_wild

MeldKind = Literal["tunnela", "pure_sequence", "sequence", "trial", "dubli"]

SHORTEST = 3
LADDER = (*RANKS, "A")
"""Sequences are cut from this: the ace is at either end, and nothing goes round it."""


@dataclass(frozen=True)
class Meld:
    """In a sequence, each wild card lies in the place that it fills."""

    kind: MeldKind
    cards: tuple[Card, ...]

    @property
    def is_pure(self) -> bool:
        return self.kind in ("tunnela", "pure_sequence")


def meld_kind(cards: Sequence[Card], tiplu: Card | None) -> MeldKind | None:
    """The best kind of meld that exactly these cards make."""
    if is_tunnela(cards):
        return "tunnela"
    if is_pure_sequence(cards):
        return "pure_sequence"
    if is_sequence(cards, tiplu):
        return "sequence"
    return "trial" if is_trial(cards, tiplu) else None


def is_tunnela(cards: Sequence[Card]) -> bool:
    return len(cards) == 3 and len(set(cards)) == 1


def is_pure_sequence(cards: Sequence[Card]) -> bool:
    """A wild card may take part, but only as itself."""
    return not any(card.is_printed_joker for card in cards) and _run_holding(cards, len(cards)) is not None


def is_sequence(cards: Sequence[Card], tiplu: Card | None) -> bool:
    return is_pure_sequence(cards) or _run_holding(_naturals(cards, tiplu), len(cards)) is not None


def is_trial(cards: Sequence[Card], tiplu: Card | None) -> bool:
    naturals = _naturals(cards, tiplu)
    one_rank = len({card.rank for card in naturals}) <= 1
    return SHORTEST <= len(cards) <= len(SUITS) and one_rank and len(set(naturals)) == len(naturals)


def lay_out(cards: Sequence[Card], tiplu: Card | None) -> Meld:
    """Name a meld, and put its cards in the order in which a player would lay them."""
    kind = meld_kind(cards, tiplu)
    if kind is None:
        raise ValueError(f"not a meld: {list(cards)}")
    naturals = list(cards) if kind == "pure_sequence" else _naturals(cards, tiplu)
    wilds = sorted(card for card in cards if card not in naturals)
    run = _run_holding(naturals, len(cards))
    if run is None or kind == "tunnela":
        return Meld(kind, (*sorted(naturals), *wilds))
    by_rank = {card.rank: card for card in naturals}
    return Meld(kind, tuple(by_rank.get(rank) or wilds.pop(0) for rank in run))


def _naturals(cards: Sequence[Card], tiplu: Card | None) -> list[Card]:
    return [card for card in cards if not is_wild(card, tiplu)]


def _run_holding(cards: Sequence[Card], length: int) -> tuple[str, ...] | None:
    """The highest `length` ranks in a row that have a place for each card."""
    ranks = {card.rank for card in cards}
    if not SHORTEST <= length <= len(RANKS) or len(ranks) < len(cards) or len({card.suit for card in cards}) > 1:
        return None
    runs = (LADDER[start : start + length] for start in range(len(LADDER) - length, -1, -1))
    return next((run for run in runs if ranks.issubset(run)), None)
