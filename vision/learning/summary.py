"""What a deck has learnt, for showing."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.classes import JOKER, RANKS
from vision.learning.examples import NO_CARD, Example


@dataclass(frozen=True)
class Topic:
    """A rank, the jokers, or print that is no card, about which the models have needed telling."""

    name: str
    """One of RANKS, JOKER or NO_CARD."""
    examples: tuple[Example, ...]
    """Faces first, and then the newest."""


def topic_of(card: str) -> str:
    return card if card in (JOKER, NO_CARD) else card[:-1]


def topics(examples: Sequence[Example]) -> list[Topic]:
    news = sorted((each for each in reversed(examples) if each.is_news), key=lambda each: each.kind != "face")
    found = (Topic(name, tuple(e for e in news if topic_of(e.card) == name)) for name in (*RANKS, JOKER, NO_CARD))
    return [topic for topic in found if topic.examples]
