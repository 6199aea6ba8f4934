"""A confirmed hand, and what it leaves behind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from vision.labels import Place

Kind = Literal["index", "face"]

SIDES: dict[Kind, int] = {"index": 56, "face": 64}
NO_CARD = "none"


@dataclass(frozen=True)
class Labelled:
    """What a photo shows. Every printed joker is `MAN`."""

    cards: Counter[str]
    places: Sequence[Place] = ()
    complete: bool = True
    """Whether it shows no other card."""
    says_checked: bool = False
    """Whether `places` say which cards a player checked. If not, those are checked that the models misread."""
    piles: bool = False
    """Whether the photo is of the whole table."""


@dataclass(frozen=True)
class Example:
    """A small picture of a corner index or of a joker's face, and what it turned out to be."""

    kind: Kind
    card: str
    """One of CARDS, or NO_CARD for print that was taken for a card."""
    seen: str
    """What the models alone made of it: one of CARDS, or NO_CARD where they passed over it."""
    sure: bool
    """Whether they were sure of that."""
    checked: bool
    """Whether a player named it, and did not merely let it stand."""
    png: bytes

    @property
    def is_news(self) -> bool:
        """Whether the models needed telling."""
        return self.card != self.seen or not self.sure


@dataclass(frozen=True)
class PhotoExamples:
    photo: str
    """Names the photo: later examples from the same one replace these."""
    examples: tuple[Example, ...]
