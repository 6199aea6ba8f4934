"""Puts what a deck has learnt on top of the models."""

from collections.abc import Sequence
from functools import lru_cache

from vision.arrays import Floats, Pixels
from vision.decks.examples import Example
from vision.decks.faces import faces_of
from vision.decks.jokers import with_jokers
from vision.decks.memory import Memory
from vision.decks.prints import Prints
from vision.decks.shelf import DeckError, TaughtDeck
from vision.options import ReadOptions
from vision.reader.detection import Detection
from vision.reader.runtime.protocols import Picture

_DECKS_IN_MEMORY = 4


class LearntDeck:
    """An `Adapter`. It never changes, so threads may share it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._prints = Prints([each for each in examples if each.kind == "index"])
        self._faces = faces_of([each for each in examples if each.kind == "face"])

    def revise(self, output: Floats, crops: Pixels) -> Floats:
        return self._prints.revise(output, crops)

    async def more(self, picture: Picture, cards: Sequence[Detection], options: ReadOptions) -> list[Detection]:
        return await with_jokers(picture, self._faces, cards, options) if self._faces else []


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
