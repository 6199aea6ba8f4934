"""Learns a deck from a labels file."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from vision.card_reader import CardReader
from vision.decks.adapter import LearntDeck
from vision.decks.examples import Labelled, PhotoExamples
from vision.decks.extraction import Extracted, extract_examples
from vision.decks.memory import MOST_EXAMPLES, Memory
from vision.decks.shelf import USUAL, DeckShelf
from vision.labels import Case
from vision.options import ReadOptions
from vision.reader.photo.files import open_photo
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now

_MORE_PASSES = 2


@dataclass(frozen=True)
class Outcome:
    case: Case
    corrected: int
    """How many of its cards the models alone got wrong, or passed over."""
    unmatched: Counter[str]


def _labelled(case: Case) -> Labelled:
    piles = case.hands is not None
    return Labelled(case.cards, case.places, not case.optional and not piles, case.says_checked, piles)


def learn_cases(shelf: DeckShelf, name: str, cases: Sequence[Case]) -> list[Outcome]:
    """Adds to the deck, or makes it. Raises `DeckError`, `ModelError` or `PhotoError`, and then nothing has changed."""
    deck = shelf.open(name) if name == USUAL or shelf.has(name) else None
    if deck is None:
        shelf.check_room(name)
    runtime, earlier = CardReader(deck.models if deck else None).runtime, Memory(deck).examples() if deck else []

    def extracted(case: Case, learnt: LearntDeck | None) -> tuple[str, Extracted]:
        pixels = open_photo(case.photo, ReadOptions(piles=case.hands is not None).side).pixels
        done = run_now(extract_examples(runtime, ArrayPicture(pixels), _labelled(case), learnt))
        return hashlib.sha256(pixels[::8, ::8].tobytes()).hexdigest()[:24], done

    photos, results = map(list, zip(*(extracted(case, None) for case in cases), strict=True))
    # Without places, what the plain hands have taught tells the cards of the others apart.
    unplaced = [n for n, case in enumerate(cases) if len(case.places) < case.cards.total()]
    for _ in range(_MORE_PASSES):
        if unclear := [n for n in unplaced if results[n].unmatched]:
            so_far = [each for done in results for each in done.examples][-2 * MOST_EXAMPLES :]
            learnt = LearntDeck(earlier + so_far)
            for n in unclear:
                results[n] = extracted(cases[n], learnt)[1]
    if any(done.examples for done in results):
        taken = [PhotoExamples(photo, tuple(done.examples)) for photo, done in zip(photos, results, strict=True)]
        Memory(deck or shelf.create(name)).add(taken)
    return [
        Outcome(case, sum(each.card != each.seen for each in done.examples), done.unmatched)
        for case, done in zip(cases, results, strict=True)
    ]
