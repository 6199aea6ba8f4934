"""From whom a book came by a link, and as of when."""

from typing import NamedTuple

from webapp.store.books import Kept
from webapp.store.database import Db


class Received(NamedTuple):
    sender: str
    at: int
    changes: int
    keys: str


def latest(db: Db, kept: Kept) -> Received | None:
    """What has arrived since in other ways moves its time on."""
    row = db.execute("SELECT sender, at, changes, keys FROM received WHERE book_id = ?", (kept.id,)).fetchone()
    if row is None:
        return None
    later = list(kept.book.changes.values())[row["changes"] :]
    return Received(*row)._replace(at=max([row["at"], *(one.at for one in later)]))


def note(db: Db, kept: Kept, sender: str, at: int, keys: str) -> None:
    """An old link that is opened late, and brings nothing, leaves no mark."""
    db.execute(
        """INSERT INTO received VALUES (:book, :sender, :at, :changes, :keys) ON CONFLICT (book_id) DO UPDATE
        SET sender = :sender, at = :at, changes = :changes, keys = coalesce(nullif(:keys, ''), keys)
        WHERE :at >= at OR :changes > changes""",
        {"book": kept.id, "sender": sender, "at": at, "changes": len(kept.book.changes), "keys": keys},
    )
