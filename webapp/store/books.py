"""Books, and the spellings that are merged in them."""

from webapp.records.book import Book
from webapp.records.table import new_uid
from webapp.store.database import Db


def create(db: Db, name: str, uid: str = "") -> Book:
    row = db.execute("INSERT INTO books (uid, name) VALUES (?, ?) RETURNING *", (uid or new_uid(), name)).fetchone()
    return Book(row["id"], row["uid"], name, {})


def by_id(db: Db, book_id: int | None) -> Book | None:
    row = db.execute("SELECT * FROM books WHERE id = ?", (book_id,)).fetchone()
    if row is None:
        return None
    merges = db.execute("SELECT spelling, person FROM merges WHERE book_id = ? ORDER BY spelling", (book_id,))
    return Book(row["id"], row["uid"], row["name"], dict(merges.fetchall()))


def rename(db: Db, book: Book, name: str) -> None:
    db.execute("UPDATE books SET name = ? WHERE id = ?", (name, book.id))


def merge(db: Db, book: Book, spelling: str, person: str) -> None:
    db.execute(
        "INSERT INTO merges VALUES (?, ?, ?) ON CONFLICT (book_id, spelling) DO UPDATE SET person = excluded.person",
        (book.id, spelling, person),
    )


def unmerge(db: Db, book: Book, spelling: str) -> None:
    db.execute("DELETE FROM merges WHERE book_id = ? AND spelling = ?", (book.id, spelling))


def delete(db: Db, book_id: int) -> None:
    """With its payments and its log."""
    db.execute("DELETE FROM books WHERE id = ?", (book_id,))
    db.execute("DELETE FROM actions WHERE book_id = ?", (book_id,))
