"""Puts what a deck has learnt on top of the models."""

from collections.abc import Sequence
from functools import lru_cache

from vision.arrays import Floats, Pixels
from vision.decks.examples import Example
from vision.decks.faces import LearntFaces
from vision.decks.indices import LearntIndices
from vision.decks.memory import Memory
from vision.decks.shelf import DeckError, TaughtDeck
from vision.reader.runtime.protocols import Role

_DECKS_IN_MEMORY = 4


class LearntDeck:
    """An `Adapter`. It never changes, so threads may share it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._indices = LearntIndices([each for each in examples if each.kind == "index"])
        self._faces = LearntFaces([each for each in examples if each.kind == "face"])
        self.knows_faces = bool(self._faces.templates)

    def revise(self, role: Role, output: Floats, crops: Pixels) -> Floats:
        return (self._faces if role == "jokers" else self._indices).revise(output, crops)


@lru_cache(_DECKS_IN_MEMORY)
def _recalled(deck: TaughtDeck, _revision: str) -> LearntDeck | None:
    examples = Memory(deck).examples()
    try:
        return LearntDeck(examples) if examples else None
    except (ValueError, TypeError) as error:
        raise DeckError(deck.name, "damaged_memory", str(error)) from error


def recall(deck: TaughtDeck) -> LearntDeck | None:
    """What the deck has learnt until now, if anything. Raises `DeckError`."""
    return _recalled(deck, Memory(deck).state().revision)


def recall_if_sound(deck: TaughtDeck) -> LearntDeck | None:
    """In mid-round a damaged file must not stop the reading. The deck's own screen names the fault."""
    try:
        return recall(deck)
    except DeckError:
        return None
