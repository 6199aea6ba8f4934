"""Arranges a whole hand, and says whether it is what its player claims."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.cards import Card
from scoring.melds.kinds import Meld, lay_out
from scoring.melds.search import PURE_NEEDED, best_melds

HAND_SIZE = 21
FULL_HAND_SIZES = (HAND_SIZE, HAND_SIZE + 1)
"""The winner may still hold the card that they would have thrown."""

DUBLIS_TO_SHOW = 7
DUBLIS_TO_WIN = 8
DUBLI_WINNER_SIZES = (2 * DUBLIS_TO_WIN, *FULL_HAND_SIZES)

MOST_ARRANGED = 26
"""More cards than this are not one hand, and searching them could take long."""


@dataclass(frozen=True)
class Arrangement:
    """`shows` is whether the hand has its opening: three pure sequences, or seven dublis."""

    melds: tuple[Meld, ...]
    left_over: tuple[Card, ...]
    shows: bool
    wins: bool

    @property
    def pure_sequences(self) -> int:
        return sum(meld.is_pure for meld in self.melds)


@dataclass(frozen=True)
class Swap:
    """The card at `index` of the hand, read as `read`, may really be `instead`."""

    index: int
    read: Card
    instead: Card


def photographed_sizes(status: str, won: bool) -> tuple[int, ...]:
    """How many cards a photo of a whole hand may show."""
    return DUBLI_WINNER_SIZES if won and status == "dubli" else (HAND_SIZE,)


def arrange(
    cards: Sequence[Card], tiplu: Card | None, *, dubli: bool = False, shown: Sequence[Card] = ()
) -> Arrangement:
    """As many of the three pure sequences as there are, then the fewest cards left over; or, with `dubli`, pairs.

    `shown` has a card for each tunnela that was laid down. Those that the hand holds stay together, and come first.
    """
    return _in_dublis(cards) if dubli else _in_melds(cards, tiplu, shown)


def winning_swaps(
    cards: Sequence[Card], tiplu: Card | None, runners_up: Sequence[Sequence[Card]], *, dubli: bool = False
) -> list[Swap]:
    """Each change of one card for one of its runners-up that turns a losing hand into a winning one."""
    if len(cards) not in (DUBLI_WINNER_SIZES if dubli else FULL_HAND_SIZES) or arrange(cards, tiplu, dubli=dubli).wins:
        return []
    return [
        Swap(index, read, instead)
        for index, (read, others) in enumerate(zip(cards, runners_up, strict=True))
        for instead in dict.fromkeys(others)
        if arrange([*cards[:index], instead, *cards[index + 1 :]], tiplu, dubli=dubli).wins
    ]


def _in_melds(cards: Sequence[Card], tiplu: Card | None, shown: Sequence[Card]) -> Arrangement:
    rest, melds = Counter(cards), []
    for card in shown:
        if rest[card] >= 3:
            rest[card] -= 3
            melds.append(Meld("tunnela", (card,) * 3))
    groups = best_melds(list(rest.elements()), tiplu, PURE_NEEDED - len(melds)) if len(cards) <= MOST_ARRANGED else []
    melds += sorted((lay_out(group, tiplu) for group in groups), key=lambda meld: (not meld.is_pure, meld.cards))
    shows = sum(meld.is_pure for meld in melds) >= PURE_NEEDED
    wins = shows and len(cards) in FULL_HAND_SIZES and sum(len(meld.cards) for meld in melds) >= HAND_SIZE
    return Arrangement(tuple(melds), _left_over(cards, melds), shows, wins)


def _in_dublis(cards: Sequence[Card]) -> Arrangement:
    copies = Counter(cards)
    melds = [Meld("dubli", (card, card)) for card in sorted(copies) for _ in range(copies[card] // 2)]
    wins = len(melds) >= DUBLIS_TO_WIN and len(cards) <= max(FULL_HAND_SIZES)
    return Arrangement(tuple(melds), _left_over(cards, melds), len(melds) >= DUBLIS_TO_SHOW, wins)


def _left_over(cards: Sequence[Card], melds: list[Meld]) -> tuple[Card, ...]:
    return tuple(sorted((Counter(cards) - Counter(card for meld in melds for card in meld.cards)).elements()))
