"""What a deck has learnt, for showing."""

from collections.abc import Mapping
from dataclasses import dataclass

from vision.classes import CARDS, JOKER, RANKS
from vision.decks.examples import NO_CARD, Example


@dataclass(frozen=True)
class Topic:
    """A rank, the jokers, or print that is no card, about which the models have needed telling."""

    name: str
    """One of RANKS, JOKER or NO_CARD."""
    examples: tuple[int, ...]
    """By their numbers: faces first, and then the newest."""


def cards_of(topic: str) -> list[str]:
    return [card for card in (*CARDS, NO_CARD) if topic == (card if card in (JOKER, NO_CARD) else card[:-1])]


def topics(examples: Mapping[int, Example]) -> list[Topic]:
    news = sorted((n for n in examples if examples[n].is_news), key=lambda n: (examples[n].kind != "face", -n))
    cards = {name: cards_of(name) for name in (*RANKS, JOKER, NO_CARD)}
    found = (Topic(name, tuple(n for n in news if examples[n].card in cards[name])) for name in cards)
    return [topic for topic in found if topic.examples]
