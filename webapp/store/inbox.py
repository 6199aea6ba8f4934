"""What a browser has been shown a preview of, and has not yet accepted. Each has at most one."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from webapp.book.changes import Change
from webapp.store.database import Db

_MOST_KEPT = 20


class Parcel(NamedTuple):
    """The changes of one or more books. `source` is plain JSON that its carrier wants back when it is taken in."""

    books: Sequence[Sequence[Change]]
    source: Mapping[str, Any] = {}


def put(db: Db, browser: str, parcel: Parcel) -> int:
    books = [[[getattr(one, name) for name in Change.__dataclass_fields__] for one in book] for book in parcel.books]
    query = "INSERT OR REPLACE INTO inbox (browser, parcel) VALUES (?, ?)"
    latest = db.execute(query, (browser, json.dumps([books, parcel.source]))).lastrowid or 0
    db.execute("DELETE FROM inbox WHERE id <= ?", (latest - _MOST_KEPT,))
    return latest


def get(db: Db, browser: str, parcel_id: int) -> Parcel | None:
    row = db.execute("SELECT parcel FROM inbox WHERE id = ? AND browser = ?", (parcel_id, browser)).fetchone()
    if row is None:
        return None
    books, source = json.loads(row[0])
    return Parcel([[Change(*map(_frozen, fields)) for fields in book] for book in books], source)


def drop(db: Db, browser: str) -> None:
    db.execute("DELETE FROM inbox WHERE browser = ?", (browser,))


def _frozen(field: Any) -> Any:
    return tuple(field) if isinstance(field, list) else field
