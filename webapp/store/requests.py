"""The latest taps that changed a book: what each was answered, and which page it came from."""

import json
from collections.abc import Iterable

from webapp.book.values import Id
from webapp.store.database import Db

_MOST_KEPT = 500


def answer_to(db: Db, key: str) -> list[object]:
    """The answer that this request has already had, if any."""
    return [json.loads(answer) for (answer,) in db.execute("SELECT answer FROM requests WHERE key = ?", (key,))]


def made_by(db: Db, tab: str) -> set[Id]:
    return {one for (made,) in db.execute("SELECT changes FROM requests WHERE tab = ?", (tab,)) for one in made.split()}


def add(db: Db, key: str, tab: str, made: Iterable[Id], answer: object) -> None:
    row = key, tab, " ".join(made), json.dumps(answer)
    latest = db.execute("INSERT INTO requests VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0
    db.execute("DELETE FROM requests WHERE id <= ?", (latest - _MOST_KEPT,))
