"""What is stored, and how much."""

import sqlite3
from contextlib import closing

import pytest

from vision.classes import CARDS
from vision.decks import MOST_DECKS, USUAL, DeckError, DeckShelf, png
from vision.decks.adapter import recall
from vision.decks.examples import NO_CARD, SIDES, Example, PhotoExamples
from vision.decks.memory import MOST_EXAMPLES, Memory


def example(card="QH", checked=False, kind="index", shade=200):
    side = SIDES[kind]
    return Example(kind, card, "10H", False, checked, png.encode(bytes([shade]) * side * side * 4, side))


@pytest.fixture
def deck(tmp_path):
    return DeckShelf(tmp_path).create("ours")


def test_a_format_1_file_opens(deck):
    """The tables are spelt out, so that a change to the writer cannot change them too."""
    with closing(sqlite3.connect(deck.learnt)) as db, db:
        db.executescript("""
            CREATE TABLE state (revision, hands); INSERT INTO state VALUES ('r', 1);
            CREATE TABLE photos (photo PRIMARY KEY, counted); INSERT INTO photos VALUES ('t/1', 1);
            CREATE TABLE examples (id INTEGER PRIMARY KEY, photo, kind, card, seen, sure, checked, png);
            PRAGMA user_version = 1""")
        db.execute("INSERT INTO examples VALUES (1, 't/1', 'index', 'QH', '10H', 0, 1, ?)", [example().png])
    assert (Memory(deck).examples(), Memory(deck).photos("t/")) == ([example(checked=True)], {"t/1"})


def test_the_size_is_bounded_and_corrections_outlast_easy_hands(deck):
    memory, hand = Memory(deck), (*map(example, (*CARDS, NO_CARD)), example("MAN", kind="face"))
    memory.add([PhotoExamples("first", (correction := example(checked=True, shade=1),))])
    memory.add(PhotoExamples(str(number), hand) for number in range(30))
    assert (len(memory.examples()), memory.state().hands) == (MOST_EXAMPLES, 31)
    assert correction in memory.examples()


def test_a_photo_is_learnt_once_and_can_be_taken_back(deck):
    memory = Memory(deck)
    memory.add([PhotoExamples("a", (example("KH"),)), PhotoExamples("b", (example("2S"),))])
    first = recall(deck)
    assert recall(deck) is first
    memory.add([PhotoExamples("a", (example("QH"),))])
    assert ([each.card for each in memory.examples()], memory.state().hands) == (["2S", "QH"], 2)
    assert recall(deck) is not first
    memory.remove(["a", "b"])
    assert (recall(deck), memory.state().hands) == (None, 0)


def test_forgetting_leaves_no_picture_and_remembers_the_photos(deck):
    Memory(deck).add([PhotoExamples("t/1", (example(),))])
    Memory(deck).forget()
    assert example().png not in deck.learnt.read_bytes()
    assert (Memory(deck).state().hands, Memory(deck).photos("t/")) == (0, {"t/1"})


def test_a_damaged_file_is_named_and_can_be_forgotten(deck):
    deck.learnt.write_bytes(b"not a database" * 100)
    with pytest.raises(DeckError, match="is damaged; forget it"):
        recall(deck)
    Memory(deck).forget()
    assert recall(deck) is None


def test_a_newer_file_is_left_alone(deck):
    with closing(sqlite3.connect(deck.learnt)) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(DeckError, match="newer"):
        Memory(deck).forget()


def test_teaching_again_keeps_what_was_learnt(deck, tmp_path):
    Memory(deck).add([PhotoExamples("a", (example(),))])
    with (shelf := DeckShelf(tmp_path)).staging() as files:
        assert Memory(shelf.keep("ours", files)).examples() == [example()]


def test_the_number_of_decks_is_limited_but_the_usual_one_is_always_there(tmp_path):
    shelf = DeckShelf(tmp_path)
    assert recall(shelf.open(USUAL)) is None
    assert not shelf.folder.exists()
    for number in range(MOST_DECKS):
        shelf.create(str(number))
    with pytest.raises(DeckError, match="already 20 decks"):
        shelf.create("one more")
