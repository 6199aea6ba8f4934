"""A deck's examples, in one SQLite file of bounded size."""

import sqlite3
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass

from vision.classes import JOKER
from vision.decks.examples import NO_CARD, Example, PhotoExamples
from vision.decks.shelf import DeckError, TaughtDeck

FORMAT = 1
OF_A_CARD, OF_THE_REST, FACES = 6, 24, 8
"""How many examples are kept: of each card's index; of jokers' indices, and of print that is no card; of faces."""
MOST_EXAMPLES = 52 * OF_A_CARD + 2 * OF_THE_REST + FACES
_MOST_PHOTOS = 5000

_SCHEMA = (
    "CREATE TABLE state (revision TEXT NOT NULL, hands INTEGER NOT NULL)",
    "INSERT INTO state VALUES ('', 0)",
    "CREATE TABLE photos (photo TEXT PRIMARY KEY, counted INTEGER NOT NULL)",
    """CREATE TABLE examples (id INTEGER PRIMARY KEY, photo TEXT NOT NULL, kind TEXT NOT NULL, card TEXT NOT NULL,
        seen TEXT NOT NULL, sure INTEGER NOT NULL, checked INTEGER NOT NULL, png BLOB NOT NULL)""",
    f"PRAGMA user_version = {FORMAT}",
)
# Half of each card's places go first to the newest corrections, so that a run of easy hands cannot push them out.
_TRIM = f"""
    DELETE FROM examples WHERE id IN (
        SELECT id FROM (
            SELECT id, most, row_number() OVER (
                PARTITION BY kind, card ORDER BY checked AND age <= most / 2 DESC, id DESC) AS place
            FROM (
                SELECT id, kind, card, checked,
                    row_number() OVER (PARTITION BY kind, card, checked ORDER BY id DESC) AS age,
                    CASE WHEN kind = 'face' THEN {FACES} WHEN card IN ('{JOKER}', '{NO_CARD}') THEN {OF_THE_REST}
                        ELSE {OF_A_CARD} END AS most
                FROM examples))
        WHERE place > most)"""


@dataclass(frozen=True)
class State:
    revision: str = ""
    """Changes whenever the examples do."""
    hands: int = 0
    """How many photos have been learnt from."""


class Memory:
    """Threads and processes may share it. Every method may raise `DeckError`."""

    def __init__(self, deck: TaughtDeck) -> None:
        self._name, self._path = deck.name, deck.learnt

    @contextmanager
    def _open(self, changing: bool = False) -> Iterator[sqlite3.Connection]:
        """One transaction. Reading makes no file."""
        if changing:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path if changing or self._path.exists() else ":memory:")) as db, db:
                db.execute("PRAGMA secure_delete = ON")
                if changing:
                    db.execute("PRAGMA auto_vacuum = FULL")
                db.execute("BEGIN IMMEDIATE" if changing else "BEGIN")
                [(version,)] = db.execute("PRAGMA user_version")
                if version > FORMAT:
                    raise DeckError(self._name, "newer_format", str(self._path))
                for statement in () if version else _SCHEMA:
                    db.execute(statement)
                yield db
                if changing:
                    db.execute("UPDATE state SET revision = ?", [uuid.uuid4().hex])
        except sqlite3.Error as error:
            damaged = error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            raise DeckError(self._name, "damaged_memory" if damaged else "cannot_store", str(error)) from error

    def state(self) -> State:
        with self._open() as db:
            return State(*db.execute("SELECT revision, hands FROM state").fetchone())

    def numbered(self) -> dict[int, Example]:
        """The examples by their numbers, the oldest first."""
        with self._open() as db:
            rows = db.execute("SELECT id, kind, card, seen, sure, checked, png FROM examples ORDER BY id").fetchall()
        return {
            n: Example(kind, card, seen, bool(sure), bool(checked), png)
            for n, kind, card, seen, sure, checked, png in rows
        }

    def examples(self) -> list[Example]:
        return list(self.numbered().values())

    def picture(self, number: int) -> bytes | None:
        with self._open() as db:
            return next((png for (png,) in db.execute("SELECT png FROM examples WHERE id = ?", [number])), None)

    def photos(self, prefix: str) -> set[str]:
        """Those that have been learnt from, and perhaps forgotten, whose names start so."""
        with self._open() as db:
            return {photo for (photo,) in db.execute("SELECT photo FROM photos WHERE instr(photo, ?) = 1", [prefix])}

    def add(self, photos: Iterable[PhotoExamples]) -> None:
        with self._open(changing=True) as db:
            for each in photos:
                _remove(db, each.photo)
                db.execute("INSERT INTO photos VALUES (?, ?)", [each.photo, bool(each.examples)])
                db.execute("UPDATE state SET hands = hands + ?", [bool(each.examples)])
                _insert(db, each.photo, each.examples)
            db.execute("DELETE FROM photos WHERE rowid <= (SELECT max(rowid) FROM photos) - ?", [_MOST_PHOTOS])

    def adopt(self, examples: Iterable[Example], hands: int) -> None:
        """Take in what was learnt elsewhere, from so many hands."""
        with self._open(changing=True) as db:
            _insert(db, "", examples)
            db.execute("UPDATE state SET hands = hands + ?", [hands])

    def move_to(self, other: "Memory") -> None:
        """It replaces whatever the other holds."""
        with self._open() as source, other._open(changing=True) as target:
            for table in ("state", "photos", "examples"):
                target.execute(f"DELETE FROM {table}")
                for row in source.execute(f"SELECT * FROM {table}"):
                    target.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        self.forget()

    def remove(self, photos: Collection[str]) -> None:
        """As if these had never been learnt from."""
        if photos:
            with self._open(changing=True) as db:
                for photo in photos:
                    _remove(db, photo)

    def forget(self, cards: Collection[str] | None = None) -> None:
        """Drop the examples of these cards, or all. Their photos stay listed, so that they are not learnt again."""
        try:
            with self._open(changing=True) as db:
                if cards is None:
                    for statement in (
                        "DELETE FROM examples",
                        "UPDATE photos SET counted = 0",
                        "UPDATE state SET hands = 0",
                    ):
                        db.execute(statement)
                db.executemany("DELETE FROM examples WHERE card = ?", [(card,) for card in cards or ()])
        except DeckError as error:
            if error.code != "damaged_memory" or cards is not None:
                raise
            self._path.unlink()


def _insert(db: sqlite3.Connection, photo: str, examples: Iterable[Example]) -> None:
    db.executemany("INSERT INTO examples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", [(photo, *astuple(e)) for e in examples])
    db.execute(_TRIM)


def _remove(db: sqlite3.Connection, photo: str) -> None:
    db.execute("UPDATE state SET hands = hands - (SELECT count(*) FROM photos WHERE photo = ? AND counted)", [photo])
    db.execute("DELETE FROM photos WHERE photo = ?", [photo])
    db.execute("DELETE FROM examples WHERE photo = ?", [photo])
