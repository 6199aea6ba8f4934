"""A phone's keys, whom it has admitted, and the events that it has from relays. `relays.sql` explains the fields."""

from typing import NamedTuple

from webapp.store import database
from webapp.store.database import Db

STOPPING, STOPPED = 1, 2


class Signer(NamedTuple):
    secret: str = ""
    public: str = ""


class Consent(NamedTuple):
    restores: str
    sent: bool
    stopped: int


class Key(NamedTuple):
    key: str
    own: bool
    closed: bool


class Said(NamedTuple):
    phone: str
    version: int
    admitted: bool
    name: str
    lasting: bool


class Event(NamedTuple):
    key: str
    author: str
    slot: str
    created_at: int
    id: str
    changes: str
    head: str


def signer(db: Db) -> Signer:
    """Blank until the page has made one."""
    row = db.execute("SELECT value FROM settings WHERE name = 'relay_signer'").fetchone()
    return Signer(*row[0].split()) if row else Signer()


def set_signer(db: Db, made: Signer) -> None:
    db.execute("INSERT OR IGNORE INTO settings VALUES ('relay_signer', ?)", (" ".join(made),))


def shared_books(db: Db) -> list[int]:
    """The last played in is first."""
    return [key for (key,) in db.execute("SELECT id FROM relay_books JOIN books ON id = book_id ORDER BY used DESC")]


def consent(db: Db, book_id: int) -> Consent | None:
    row = db.execute("SELECT restores, sent, stopped FROM relay_books WHERE book_id = ?", (book_id,)).fetchone()
    return Consent(*row) if row else None


def set_consent(db: Db, book_id: int, *, sent: bool, stopped: int = 0) -> None:
    db.execute("REPLACE INTO relay_books VALUES (?, ?, ?, ?)", (book_id, database.restores(db), sent, stopped))


def keys(db: Db, book_id: int) -> list[Key]:
    """The newest is first."""
    query = "SELECT key, own, closed FROM relay_keys WHERE book_id = ? ORDER BY rowid DESC"
    return list(map(Key._make, db.execute(query, (book_id,))))


def add_key(db: Db, book_id: int, key: str, *, own: bool) -> None:
    db.execute("INSERT OR IGNORE INTO relay_keys (book_id, key, own) VALUES (?, ?, ?)", (book_id, key, own))


def close_keys(db: Db, book_id: int) -> None:
    db.execute("UPDATE relay_keys SET closed = 1 WHERE book_id = ?", (book_id,))


def said(db: Db, book_id: int) -> list[Said]:
    query = "SELECT phone, version, admitted, name, lasting FROM relay_phones WHERE book_id = ? ORDER BY rowid"
    return list(map(Said._make, db.execute(query, (book_id,))))


def say(db: Db, book_id: int, word: Said) -> None:
    db.execute("REPLACE INTO relay_phones VALUES (?, ?, ?, ?, ?, ?)", (book_id, *word))


def events(db: Db, book_id: int) -> list[Event]:
    """The newest is first."""
    query = f"SELECT {', '.join(Event._fields)} FROM relay_events WHERE book_id = ? ORDER BY rowid DESC"
    return list(map(Event._make, db.execute(query, (book_id,))))


def signed(db: Db, book_id: int, event: Event) -> str:
    query = "SELECT event FROM relay_events WHERE book_id = ? AND key = ? AND author = ? AND slot = ?"
    return str(db.execute(query, (book_id, *event[:3])).fetchone()[0])


def add_event(db: Db, book_id: int, event: Event, as_signed: str) -> None:
    db.execute("REPLACE INTO relay_events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (book_id, *event, as_signed))
