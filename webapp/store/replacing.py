"""Makes a new score file from a backup and the photos that can still be read, and puts it in the old one's place."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from webapp.store import damage
from webapp.store.database import Db, connect

_COUNTERS_START = datetime(2025, 1, 1, tzinfo=UTC)
_TRIES = 20


def skip_used_numbers(db: Db, now: datetime) -> None:
    """Ids and revisions that were given out after the backup live on in open pages and in browsers' caches.

    The file that knew them may be unreadable, so they go on from the clock, which runs faster than any of them.
    """
    floor = int((now - _COUNTERS_START).total_seconds() * 100)
    db.execute(
        "INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master"
        " WHERE type = 'table' AND sql LIKE '%AUTOINCREMENT%' AND name NOT IN (SELECT name FROM sqlite_sequence)"
    )
    db.execute("UPDATE sqlite_sequence SET seq = max(seq + 1, ?)", (floor,))
    db.execute("UPDATE tables SET revision = max(revision + 1, ?)", (floor,))


def rescue_photos(db: Db, source: Path) -> None:
    """Copies those whose evening is in `db`, one at a time, so that damage costs only the photos that it touches."""
    with _unless_damaged(), closing(connect(source)) as old:
        for name in damage.evening_photo_tables(db):
            columns = set(damage.column_names(db, name)) & set(damage.column_names(old, name))
            listed, marks = ", ".join(columns), ", ".join("?" * len(columns))
            for photo_id in _photo_ids(db, old, name) if columns else ():
                with _unless_damaged():
                    rows = old.execute(f"SELECT {listed} FROM {name} WHERE id = ?", (photo_id,)).fetchall()
                    db.executemany(f"INSERT OR IGNORE INTO {name} ({listed}) VALUES ({marks})", map(tuple, rows))


def swap(score_file: Path, new: Path, set_aside: Path) -> None:
    """Cut short between its two renames, this leaves no score file, and the next start offers the backups again."""
    with ExitStack() as held:
        if score_file.exists():
            # Windows refuses to rename a file that is open. Elsewhere a lock keeps out a half-made change.
            if os.name != "nt":
                with _unless_damaged():
                    held.enter_context(closing(connect(score_file))).execute("BEGIN EXCLUSIVE")
            _rename_when_free(score_file, set_aside)
        else:
            set_aside.touch(mode=0o600)
        if (journal := Path(f"{score_file}-journal")).exists():  # SQLite would play it back into the new file
            journal.unlink()
        _rename_when_free(new, score_file)


def _photo_ids(db: Db, old: Db, name: str) -> list[int]:
    evenings = {row["id"] for row in db.execute("SELECT id FROM tables")}
    ids: set[int] = set()
    for way in ("NOT INDEXED", ""):  # the table and its index seldom share a fault
        with _unless_damaged():
            ids.update(row[0] for row in old.execute(f"SELECT id, table_id FROM {name} {way}") if row[1] in evenings)
    return sorted(ids)


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not damage.is_damage(error):
            raise


def _rename_when_free(path: Path, target: Path) -> None:
    for tries_left in reversed(range(_TRIES)):
        try:
            path.replace(target)
        except PermissionError:
            if not tries_left:
                raise
            time.sleep(0.1)
        else:
            return
