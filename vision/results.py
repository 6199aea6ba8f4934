"""What the reader says about a photo. Points are fractions of the upright photo's width and height."""

from dataclasses import dataclass, field
from typing import Literal

Point = tuple[float, float]
Quad = tuple[Point, Point, Point, Point]
"""Clockwise from the top left of the thing itself, however it lies in the photo."""

NoticeCode = Literal[
    "no_cards",
    "too_few",
    "too_many",
    "too_many_copies",
    "foreign_letters",
    "colourless",
    "cut_off",
    "blurred",
    "too_far",
    "truncated",
]

_ADVICE: dict[NoticeCode, str] = {
    "no_cards": "No cards were found. Lay them face up, with the corner of every card showing.",
    "too_few": "Found {found} cards, not {expected}. Spread them so that every corner shows, or add the missing ones.",
    "too_many": "Found {found} cards, not {expected}. Move other cards out of the picture, or remove the extra ones.",
    "too_many_copies": "Found {found} of {card}, more than the packs hold. Check those cards.",
    "foreign_letters": "Some letters do not look like A, J, Q or K. Check every ace and picture card, "
    "or teach this deck.",
    "colourless": "The photo has no colour, so a red suit may pass for a black one. Check every suit, "
    "or take it again without the filter.",
    "cut_off": "A card runs off the edge of the photo. Step back so that the whole hand is in it.",
    "blurred": "The photo is blurred. Hold the phone still, in more light, and take it again.",
    "too_far": "The cards are too small to read well. Move closer, so that the hand fills the photo.",
    "truncated": "The end of the file is missing, and perhaps some cards with it. Check them, or send the photo again.",
}


@dataclass(frozen=True)
class Notice:
    """A warning as a code with values, so that the page can word it in any language."""

    code: NoticeCode
    values: dict[str, int | str] = field(default_factory=dict)

    def __str__(self) -> str:
        return _ADVICE[self.code].format(**self.values)


@dataclass(frozen=True)
class Guess:
    card: str
    confidence: float


@dataclass(frozen=True)
class ReadCard:
    """One physical card. `indices` are the corner indices it was read from, the clearest first."""

    card: str
    confidence: float
    doubtful: bool
    runners_up: tuple[Guess, ...]
    outline: Quad
    indices: tuple[Quad, ...]
    pile: int | None = None
    """In a photo of the whole table, a number from 1 that the cards of one hand share."""


@dataclass(frozen=True)
class Regrouping:
    """These cards, by their places in `Reading.cards`, might belong in another pile: none, or even a new one."""

    cards: tuple[int, ...]
    pile: int | None
    confidence: float


@dataclass(frozen=True)
class Reading:
    """`possible` holds half-seen cards: offered to the player, but not counted."""

    cards: tuple[ReadCard, ...]
    possible: tuple[ReadCard, ...] = ()
    warnings: tuple[Notice, ...] = ()
    bearings: tuple[float, ...] = ()
    """Where each pile lies round the middle of the table, in degrees anticlockwise from the bottom of the photo."""
    regroupings: tuple[Regrouping, ...] = ()

    @property
    def piles(self) -> dict[int, list[ReadCard]]:
        return {n: [card for card in self.cards if card.pile == n] for n in range(1, len(self.bearings) + 1)}
