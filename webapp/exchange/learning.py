"""Keeps what the decks have learnt in step with a table's confirmed hands.

A lesson is named after its hand as stored. A hand that is corrected again, undone or removed is then simply no longer
among the names, whichever action did it.
"""

import hashlib
import logging
from contextlib import closing, suppress
from pathlib import Path

from vision.decks import USUAL, DeckError, DeckShelf, TaughtDeck
from vision.decks.examples import Example, Lesson
from vision.decks.memory import Memory
from webapp.exchange.labelled_hands import labelled
from webapp.records.hand import Hand, hand_from_json
from webapp.records.table import Table
from webapp.store import database, photos, rounds, tables
from webapp.web.host import Opener

_MOST_AT_ONCE = 8
"""Of an evening that was played before its deck could learn, only the last hands are studied."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _unlearnt(shelf: DeckShelf, table: Table, hands: list[str]) -> dict[str, str]:
    """Takes back the lessons of hands that are gone, and gives those hands that no deck knows, by name."""
    prefix = _digest(table.secret) + "/"
    wanted, known = {prefix + _digest(text): text for text in hands}, set()
    for deck in (shelf.open(USUAL), *shelf.decks()):
        with suppress(DeckError):
            known |= (learnt := Memory(deck).photos(prefix))
            Memory(deck).remove(learnt - wanted.keys())
    return {name: text for name, text in wanted.items() if name not in known}


async def _examples(scores: Path, table: Table, hand: Hand, deck: TaughtDeck, opener: Opener) -> list[Example]:
    examples = []
    for photo in hand.photos:
        labels = labelled(hand, photo)
        # A whole carpet is slow to read again for each of its hands, and its small print teaches little.
        if not labels.places or (photo.carpet and not any(place.checked for place in labels.places)):
            continue
        with closing(database.connect(scores)) as db:
            jpeg = photos.jpeg(db, table, photo.id)
        if jpeg:
            async with opener(jpeg, deck) as (runtime, picture):
                from vision.decks.adapter import recall_if_sound
                from vision.decks.lessons import study

                examples += (await study(runtime, picture, labels, recall_if_sound(deck))).examples
    return examples


async def learn_from_table(scores: Path, shelf: DeckShelf, table_id: int, opener: Opener) -> None:
    """`scores` is the database. Running this twice does no more than once."""
    with closing(database.connect(scores)) as db:
        if (table := tables.by_id(db, table_id)) is None:
            return
        hands = [text for _, text in rounds.confirmed_photo_hands(db, table)]
    if not (new := list(_unlearnt(shelf, table, hands).items())):
        return
    with suppress(DeckError):  # the deck's own screen says what is wrong with it
        memory = Memory(deck := shelf.open(table.deck or USUAL))
        memory.state()
        if passed := new[:-_MOST_AT_ONCE]:
            memory.add(Lesson(name, ()) for name, _ in passed)
        for name, text in new[-_MOST_AT_ONCE:]:
            examples = []
            try:
                examples = await _examples(scores, table, hand_from_json(text), deck, opener)
            except (ValueError, ArithmeticError):  # or it would be tried again at every tap
                logging.getLogger(__name__).exception("nothing was learnt from a hand")
            memory.add([Lesson(name, tuple(examples))])
