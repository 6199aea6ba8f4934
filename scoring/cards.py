"""Cards, and what the tiplu makes of each."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
SUIT_SYMBOLS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
PACKS = 3
"""Unless the house rules say more."""

_SAME_COLOUR = {"S": "C", "C": "S", "H": "D", "D": "H"}

Role = Literal["tiplu", "poplu", "jhiplu", "alter", "joker", "man", "superman", "master", "plain"]


@dataclass(frozen=True, repr=False)
class Card:
    """A rank and a suit. A printed joker has its name for a rank, and no suit."""

    rank: str
    suit: str = ""

    def __str__(self) -> str:
        return self.rank + self.suit

    def __repr__(self) -> str:
        return f"<{self}>"

    def __lt__(self, other: "Card") -> bool:
        return _PLACES[self] < _PLACES[other]

    @property
    def is_printed_joker(self) -> bool:
        return not self.suit

    @property
    def label(self) -> str:
        """As people read it: 10♥."""
        return self.rank + SUIT_SYMBOLS.get(self.suit, "")


_PRINTED_ROLES: dict[Card, Role] = {Card("MAN"): "man", Card("SUPERMAN"): "superman", Card("MASTER"): "master"}
PRINTED_JOKERS = tuple(_PRINTED_ROLES)
ALL_CARDS = (*(Card(rank, suit) for suit in SUITS for rank in RANKS), *PRINTED_JOKERS)
_PLACES = {card: place for place, card in enumerate(ALL_CARDS)}


def marriage_of(tiplu: Card) -> tuple[Card, Card, Card]:
    """The jhiplu, the tiplu and the poplu. The ace wraps both ways.

    >>> marriage_of(Card("A", "S"))
    (<KS>, <AS>, <2S>)
    """
    place = RANKS.index(tiplu.rank)
    return Card(RANKS[place - 1], tiplu.suit), tiplu, Card(RANKS[(place + 1) % len(RANKS)], tiplu.suit)


def role_of(card: Card, tiplu: Card) -> Role:
    if card.is_printed_joker:
        return _PRINTED_ROLES[card]
    jhiplu, _, poplu = marriage_of(tiplu)
    if card == tiplu:
        return "tiplu"
    if card == poplu:
        return "poplu"
    if card == jhiplu:
        return "jhiplu"
    if card.rank == tiplu.rank:
        return "alter" if card.suit == _SAME_COLOUR[tiplu.suit] else "joker"
    return "plain"


def is_wild(card: Card, tiplu: Card | None) -> bool:
    """Until there is a tiplu, only printed jokers are wild."""
    return card.is_printed_joker if tiplu is None else role_of(card, tiplu) != "plain"


def spell(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
