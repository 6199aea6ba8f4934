"""Keeps what the decks have learnt in step with a table's confirmed hands.

A lesson is named after its hand as stored. A hand that is corrected again, undone or removed is then simply no longer
among the names, whichever action did it.
"""

import hashlib
import logging
from contextlib import closing, suppress
from pathlib import Path

from vision.decks import USUAL, DeckError, DeckShelf, TaughtDeck
from vision.decks.examples import Example, PhotoExamples
from vision.decks.memory import Memory
from webapp.entry.hand import Hand, hand_to_json
from webapp.exchange.labelled_hands import confirmed_hands, labelled
from webapp.store import database, drafts, photos, tables
from webapp.store.photo_files import PhotoStore
from webapp.web.host import Opener

_MOST_AT_ONCE = 8
"""Of an evening that was played before its deck could learn, only the last hands are studied."""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


async def learn_from_table(scores: Path, shelf: DeckShelf, table_id: int, opener: Opener) -> None:
    """`scores` is the database. Running this twice does no more than once."""
    with closing(database.connect(scores)) as db:
        if (table := tables.by_id(db, table_id)) is None:
            return
        hands = [hand for _, hand in confirmed_hands(db, table)]
        row = db.execute("SELECT prefix FROM lesson_prefixes WHERE evening_id = ?", (table_id,)).fetchone()
    prefix = row["prefix"] if row else f"{_digest(f'{table_id} {table.uid}')}/"
    await _learn(scores, shelf, table.deck, prefix, hands, {"evening_id": table_id}, opener)


async def learn_from_count(scores: Path, shelf: DeckShelf, deck: str, device: str, opener: Opener) -> None:
    """Nobody confirms their own count, so it teaches once it has been corrected, and only the cards not in doubt.

    The lesson stays when the phone counts another hand.
    """
    with closing(database.connect(scores)) as db:
        count = drafts.count_of(db, device)
    if count and (hand := count[0].entries[0].hand) and hand.photos:
        hands = [hand] if any(held.checked or held.place for held in hand.cards) else []
        prefix = f"{_digest(f'{device} {hand.photos[0].id}')}/"
        await _learn(scores, shelf, deck, prefix, hands, {"count_id": count[0].id}, opener)


async def _learn(
    scores: Path, shelf: DeckShelf, name: str, prefix: str, hands: list[Hand], owner: dict[str, int], opener: Opener
) -> None:
    if not (new := list(_unlearnt(shelf, prefix, hands).items())):
        return
    with suppress(DeckError):  # the deck's own screen says what is wrong with it
        memory = Memory(deck := shelf.open(name or USUAL))
        memory.state()
        if passed := new[:-_MOST_AT_ONCE]:
            memory.add(PhotoExamples(lesson, ()) for lesson, _ in passed)
        for lesson, hand in new[-_MOST_AT_ONCE:]:
            examples = []
            try:
                examples = await _examples(scores, owner, hand, deck, opener)
            except (ValueError, ArithmeticError):  # or it would be tried again at every tap
                logging.getLogger(__name__).exception("nothing was learnt from a hand")
            memory.add([PhotoExamples(lesson, tuple(examples))])


def _unlearnt(shelf: DeckShelf, prefix: str, hands: list[Hand]) -> dict[str, Hand]:
    """Takes back the lessons of hands that are gone, and gives those hands that no deck knows, by name."""
    wanted, known = {prefix + _digest(hand_to_json(hand)): hand for hand in hands}, set()
    for deck in (shelf.open(USUAL), *shelf.decks()):
        with suppress(DeckError):
            known |= (learnt := Memory(deck).photos(prefix))
            Memory(deck).remove(learnt - wanted.keys())
    return {name: hand for name, hand in wanted.items() if name not in known}


async def _examples(scores: Path, owner: dict[str, int], hand: Hand, deck: TaughtDeck, opener: Opener) -> list[Example]:
    examples = []
    for photo in hand.photos:
        labels = labelled(hand, photo)
        # A whole carpet is slow to read again for each of its hands, and its small print teaches little.
        if not labels.places or (photo.carpet and not any(place.checked for place in labels.places)):
            continue
        with closing(database.connect(scores)) as db:
            jpeg = photos.jpeg(db, PhotoStore(scores.parent), photo.id, **owner)
        if jpeg:
            async with opener(jpeg, deck) as (runtime, picture):
                from vision.decks.adapter import recall_if_sound
                from vision.decks.extraction import extract_examples

                examples += (await extract_examples(runtime, picture, labels, recall_if_sound(deck))).examples
    return examples
