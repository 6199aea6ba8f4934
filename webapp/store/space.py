"""Tells a full disk, and holds back the room that deleting from one needs."""

import errno
import os
import sqlite3
from pathlib import Path

_LEAST_RESERVE, _MOST_RESERVE = 250_000, 50_000_000


class NoRoom(Exception):
    """A temporary file could not be written. It is no `OSError`, which Werkzeug would take for a lost connection."""


def is_out_of_space(error: BaseException | None) -> bool:
    """It, or what caused it."""
    if isinstance(error, OSError):
        no_temporary_folder = "No usable temporary directory" in str(error)  # `tempfile` tries each by writing
        return no_temporary_folder or error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    is_full = isinstance(error, NoRoom) or code in (
        sqlite3.SQLITE_FULL,
        sqlite3.SQLITE_IOERR,
    )  # a quota is an I/O error
    return is_full or (error is not None and is_out_of_space(error.__cause__))


def keep_reserve(score_file: Path) -> None:
    """SQLite first copies all that it deletes into a journal. The reserve is noise, which no disk can compress."""
    with score_file.with_name("reserve").open("ab") as file:
        if (lacking := min(score_file.stat().st_size + _LEAST_RESERVE, _MOST_RESERVE) - file.tell()) > 0:
            file.write(os.urandom(lacking))


def give_up_reserve(score_file: Path) -> None:
    score_file.with_name("reserve").unlink(missing_ok=True)
