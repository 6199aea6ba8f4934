"""Each book's changes on disk, and the browsers that may use it."""

import secrets
from collections.abc import Sequence, Set
from itertools import islice
from typing import NamedTuple

from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.figures import Scorer
from webapp.book.values import Id
from webapp.store import limits
from webapp.store.database import Db

_MOST_IN_MEMORY = 50

_in_memory: dict[str, Book] = {}
"""By revision, which is random: a transaction that is rolled back, or a restored backup, leaves nothing stale."""


class Kept(NamedTuple):
    """A book as this device keeps it."""

    id: int
    device: str
    revision: str
    watching: bool
    book: Book


def create(db: Db, *, watching: bool = False, guests: bool = False) -> Kept:
    query = "INSERT INTO books (device, revision, watching, guests) VALUES (?, ?, ?, ?)"
    return load(db, db.execute(query, (secrets.token_hex(5), secrets.token_hex(8), watching, guests)).lastrowid or 0)


def load(db: Db, book_id: int) -> Kept:
    device, revision, watching = db.execute(
        "SELECT device, revision, watching FROM books WHERE id = ?", (book_id,)
    ).fetchone()
    if (book := _in_memory.get(revision)) is None:
        saved = dict(db.execute("SELECT name, results FROM figures WHERE book_id = ?", (book_id,)).fetchall())
        query = """SELECT id, kind, evening, subject, value, replaces, after, at, author, step, undo
            FROM changes WHERE book_id = ? ORDER BY arrival"""
        changes = (
            Change(key, kind, evening, subject, text, tuple(old.split()), tuple(after.split()), at, by, step, undo > 0)
            for key, kind, evening, subject, text, old, after, at, by, step, undo in db.execute(query, (book_id,))
        )
        _remember(revision, book := Book.of(changes, Scorer(saved)))
    return Kept(book_id, device, revision, bool(watching), book)


def save(db: Db, kept: Kept, book: Book, browser: str) -> Kept:
    """`book` is the kept one plus some changes. `browser` counts as the starter of the evenings that are new here."""
    new = list(islice(book.changes.values(), len(kept.book.changes), None))
    if not new:
        return kept
    db.executemany(
        "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (kept.id, one.id, *one.thing, one.text, " ".join(one.replaces), " ".join(one.after), *_when(one))
            for one in new
        ],
    )
    add_evenings(db, kept.id, [key for key in book.every_evening if key not in kept.book.every_evening], browser)
    figures, book.scorer.unsaved = book.scorer.unsaved, {}
    db.executemany(
        "INSERT OR IGNORE INTO figures VALUES (?, ?, ?)", [(kept.id, *pair) for pair in list(figures.items())]
    )
    revision = secrets.token_hex(8)
    db.execute(
        "UPDATE books SET revision = ?, used = (SELECT max(used) + 1 FROM books) WHERE id = ?", (revision, kept.id)
    )
    _in_memory.pop(kept.revision, None)
    _remember(revision, book)
    return kept._replace(revision=revision, book=book)


def absorb(db: Db, book_id: int, other_id: int) -> None:
    """Before the other book's changes are saved in this one. Its evenings keep their links, photos and open rounds."""
    for table in ("evenings", "rule_sets", "relay_books", "relay_keys", "relay_phones", "relay_events"):
        db.execute(f"UPDATE OR IGNORE {table} SET book_id = ? WHERE book_id = ?", (book_id, other_id))
    members = db.execute("SELECT browser, watching FROM members WHERE book_id = ?", (other_id,)).fetchall()
    for browser, watching in members:
        join(db, book_id, browser, watching=watching)
    erase(db, other_id)


def erase(db: Db, book_id: int) -> None:
    """From this device only."""
    db.execute("DELETE FROM books WHERE id = ?", (book_id,))


def set_watching(db: Db, book_id: int, watching: bool) -> None:
    db.execute("UPDATE books SET watching = ? WHERE id = ?", (watching, book_id))


def join(db: Db, book_id: int, browser: str, *, watching: bool) -> None:
    """A browser that has had the full link keeps it."""
    row = db.execute("SELECT watching FROM members WHERE book_id = ? AND browser = ?", (book_id, browser)).fetchone()
    if row is None or (row["watching"] and not watching):
        db.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", (book_id, browser, watching))


def listed(db: Db, browser: str, *, owner: bool) -> dict[int, bool]:
    """The ids of the books that a browser may open, each with whether it only watches. The last played in is first."""
    query = """SELECT id, books.watching OR (NOT :owner AND members.watching) FROM books
        LEFT JOIN members ON book_id = id AND browser = :browser WHERE :owner OR browser IS NOT NULL
        ORDER BY guests AND browser IS NULL, used DESC"""
    return {key: bool(watching) for key, watching in db.execute(query, {"owner": owner, "browser": browser})}


def own(db: Db, browser: str, *, owner: bool, watched_too: bool = False) -> list[int]:
    """Those that it keeps score in, which give its defaults and take its imports. The last played in is first."""
    query = """SELECT id FROM books LEFT JOIN members ON book_id = id AND browser = :browser
        WHERE (:watched OR NOT books.watching) AND (members.watching = 0 OR (:owner AND NOT guests))
        ORDER BY books.watching, guests AND :owner, used DESC"""
    return [key for (key,) in db.execute(query, {"owner": owner, "browser": browser, "watched": watched_too})]


def having(db: Db, book_ids: Sequence[int], evenings: Set[Id]) -> list[int]:
    """Those of these books that have any of these evenings."""
    found = {key for key, uid in db.execute("SELECT book_id, uid FROM evenings") if uid in evenings}
    return [key for key in book_ids if key in found]


def add_evenings(db: Db, book_id: int, new: Sequence[Id], browser: str) -> None:
    query = "INSERT OR IGNORE INTO evenings (book_id, uid, secret, watch_secret, starter) VALUES (?, ?, ?, ?, ?)"
    db.executemany(
        query, [(book_id, key, secrets.token_urlsafe(16), secrets.token_urlsafe(16), browser) for key in new]
    )
    if new and db.execute("SELECT count(*) FROM evenings").fetchone()[0] > limits.MOST_TABLES:
        raise limits.LimitReached("tables", limits.MOST_TABLES)


def _when(change: Change) -> tuple[object, ...]:
    return change.at, change.by, change.step, change.undo


def _remember(revision: str, book: Book) -> None:
    _in_memory[revision] = book
    for oldest in list(_in_memory)[:-_MOST_IN_MEMORY]:
        _in_memory.pop(oldest, None)
