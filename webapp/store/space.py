"""The room that photos take, and deleting them even from a full disk."""

import errno
import os
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from webapp.store import damage
from webapp.store.database import Db

RESERVE_NAME = "reserve"
_RESERVE_BYTES = 12_000_000
"""Room for the journal of the largest photo, and of the pages that move into its place."""

Answer = TypeVar("Answer")


class NoRoom(Exception):
    """A temporary file could not be written. It is no `OSError`, which Werkzeug would take for a lost connection."""


@dataclass(frozen=True)
class Used:
    count: int = 0
    size: int = 0
    """In bytes."""


def used_by_photos(db: Db) -> dict[int, Used]:
    """By table id, for the tables that have any. SQLite knows a photo's length without reading it."""
    every = " UNION ALL ".join(
        f"SELECT table_id, length(jpeg) AS size FROM {name}" for name in damage.evening_photo_tables(db)
    )
    rows = db.execute(f"SELECT table_id, count(*), sum(size) FROM ({every}) GROUP BY table_id")
    return {table_id: Used(count, size) for table_id, count, size in rows}


def delete_photos(db: Db, table_id: int) -> None:
    """Outside a transaction, each goes in one of its own."""
    for name in damage.evening_photo_tables(db):
        for row in db.execute(f"SELECT id FROM {name} WHERE table_id = ? ORDER BY id DESC", (table_id,)).fetchall():
            db.execute(f"DELETE FROM {name} WHERE id = ?", (row["id"],))


def is_out_of_space(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        no_temporary_folder = "No usable temporary directory" in str(error)  # `tempfile` tries each by writing
        return no_temporary_folder or error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, NoRoom) or code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)  # a quota is an I/O error


def keep_reserve(score_file: Path) -> None:
    """Holds room for a journal in a file of noise, which no disk can compress. It grows with the score file."""
    reserve = score_file.with_name(RESERVE_NAME)
    with reserve.open("ab") as file:
        if (lacking := min(2 * score_file.stat().st_size, _RESERVE_BYTES) - file.tell()) > 0:
            file.write(os.urandom(lacking))


def delete_despite_full_disk(db: Db, score_file: Path, table_id: int, delete: Callable[[], Answer]) -> Answer:
    """`delete` is one transaction that deletes at least this table's photos.

    SQLite first copies all that it deletes into a journal. Where there is no room for that, the reserve is given up
    and the photos go one by one, each making room for the next.
    """
    try:
        return delete()
    except sqlite3.OperationalError as error:
        if not is_out_of_space(error):
            raise
    score_file.with_name(RESERVE_NAME).unlink(missing_ok=True)
    delete_photos(db, table_id)
    return delete()
