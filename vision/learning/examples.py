"""What a confirmed hand leaves behind."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["index", "face"]

SIDES: dict[Kind, int] = {"index": 56, "face": 64}
NO_CARD = "none"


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
class Lesson:
    """The examples from one photo."""

    photo: str
    """Names the photo: a later lesson from the same one replaces this."""
    examples: tuple[Example, ...]
    labels: str = ""
    """A digest of the labels, which tells whether they have changed since."""
