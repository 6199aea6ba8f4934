"""An evening as this device has it: with its links, its starter and its deck, none of which travel."""

import secrets
from typing import NamedTuple

from webapp.book.book import Book
from webapp.book.evening import Evening
from webapp.book.values import Id
from webapp.store import books
from webapp.store.books import Kept
from webapp.store.database import Db

_COLUMNS = "id, uid, secret, watch_secret, starter, deck"


class Table(NamedTuple):
    """`uid` is the evening's id in the book. `deck` is a taught deck's name, or empty."""

    id: int
    uid: Id
    secret: str
    watch_secret: str
    starter: str
    deck: str
    kept: Kept

    @property
    def book(self) -> Book:
        return self.kept.book

    @property
    def evening(self) -> Evening:
        return self.book.every_evening[self.uid]


def by_id(db: Db, table_id: int) -> Table | None:
    return _one(db, "id = ?", table_id)


def by_secret(db: Db, secret: str) -> Table | None:
    """By either of its links."""
    return _one(db, "secret = ? OR watch_secret = ?", secret, secret)


def in_book(db: Db, kept: Kept) -> dict[Id, Table]:
    """Oldest first, without the deleted ones."""
    rows = {row["uid"]: row for row in db.execute(f"SELECT {_COLUMNS} FROM evenings WHERE book_id = ?", (kept.id,))}
    return {one.id: Table._make((*rows[one.id], kept)) for one in kept.book.evenings}


def newest(db: Db, kept: Kept) -> Table | None:
    """A book is reached through its evenings' links."""
    return _one(db, "book_id = ? AND uid = ?", kept.id, kept.book.evenings[-1].id) if kept.book.evenings else None


def deleted(db: Db, kept: Kept) -> list[int]:
    gone = {key for key, evening in kept.book.every_evening.items() if evening.deletion}
    rows = db.execute("SELECT id, uid FROM evenings WHERE book_id = ?", (kept.id,)) if gone else ()
    return [key for key, uid in rows if uid in gone]


def move(db: Db, table: Table, book_id: int, uid: Id) -> None:
    """To a book that is about to be given a copy of the evening, under this id.

    The old book keeps a row, by which an older file of the evening finds that it was taken out.
    """
    db.execute("UPDATE evenings SET book_id = ?, uid = ? WHERE id = ?", (book_id, uid, table.id))
    books.add_evenings(db, table.kept.id, [table.uid], table.starter)


def set_deck(db: Db, table_id: int, deck: str) -> None:
    db.execute("UPDATE evenings SET deck = ? WHERE id = ?", (deck, table_id))


def replace_links(db: Db, book_id: int, keeper: str, *, watching: bool) -> None:
    """Each evening leads to the others, so all of theirs go. Whoever joined by them, but the `keeper`, is shut out."""
    column = "watch_secret" if watching else "secret"
    for (key,) in db.execute("SELECT id FROM evenings WHERE book_id = ?", (book_id,)).fetchall():
        db.execute(f"UPDATE evenings SET {column} = ? WHERE id = ?", (secrets.token_urlsafe(16), key))
    db.execute("DELETE FROM members WHERE book_id = ? AND watching = ? AND browser != ?", (book_id, watching, keeper))


def _one(db: Db, condition: str, *values: object) -> Table | None:
    """None too for an evening that has been deleted."""
    row = db.execute(f"SELECT {_COLUMNS}, book_id FROM evenings WHERE {condition}", values).fetchone()
    table = Table._make((*row[:-1], books.load(db, row["book_id"]))) if row else None
    evening = table.book.every_evening.get(table.uid) if table else None
    return table if evening and not evening.deletion else None
