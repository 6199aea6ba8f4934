"""Finds out whether a score file is damaged."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from webapp.store.database import Db, connect

_CHECKED_WHOLE_UP_TO = 250_000_000
"""Bytes. Reading more photos than this would hold up the start."""
_LONG_TEXT = 500


class Damaged(sqlite3.DatabaseError):
    """Damage that SQLite reports, or leaves unnoticed, without raising an error of its own."""


def is_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, Damaged) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_blank(path: Path) -> bool:
    """Whether the file is missing, or has never held anything."""
    if not path.exists():
        return True
    with suppress(sqlite3.Error), closing(connect(path)) as db:
        return not table_names(db)
    return False


def is_damaged(path: Path, *, photos_too: bool = False) -> bool:
    """A file that is missing or empty counts as damaged. Raises `sqlite3.Error` if it cannot be told."""
    if not path.exists():
        return True
    try:
        with closing(connect(path)) as db:
            db.execute("BEGIN")
            check_scores(db)
            if photos_too and path.stat().st_size <= _CHECKED_WHOLE_UP_TO:
                _expect_ok(db, "PRAGMA quick_check(1)")
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return True
    return False


def check_scores(db: Db, schema: str = "main") -> None:
    """Checks everything but the photos, and raises an error for which `is_damage` holds."""
    if not (names := table_names(db, schema)):
        raise Damaged("the file is empty")
    for table in names:
        if not holds_photos(table):
            _expect_ok(db, f'PRAGMA {schema}.integrity_check("{table}")')
            _check_long_text(db, schema, table)
    db.execute(f"SELECT * FROM {schema}.sqlite_sequence").fetchall()  # SQLite's own table, which a backup copies too


def table_names(db: Db, schema: str = "main") -> list[str]:
    query = f"SELECT name FROM {schema}.sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
    return [row[0] for row in db.execute(query)]


def column_names(db: Db, table: str, schema: str = "main") -> list[str]:
    return [row[0] for row in db.execute("SELECT name FROM pragma_table_info(?, ?)", (table, schema))]


def holds_photos(table: str) -> bool:
    return table.endswith("photos")


def evening_photo_tables(db: Db) -> list[str]:
    """A hand that a phone counts for itself belongs to no evening."""
    return [name for name in table_names(db) if holds_photos(name) and "table_id" in column_names(db, name)]


def _expect_ok(db: Db, pragma: str) -> None:
    if (verdict := db.execute(pragma).fetchone()[0]) != "ok":
        raise Damaged(verdict)


def _check_long_text(db: Db, schema: str, table: str) -> None:
    """The last page of a long value points nowhere, so SQLite cannot tell when it has been zeroed."""
    zeroed = " OR ".join(
        f"""(typeof("{column}") = 'text' AND length(CAST("{column}" AS BLOB)) > {_LONG_TEXT}
        AND substr(CAST("{column}" AS BLOB), -1) = x'00')"""
        for column in column_names(db, table, schema)
    )
    if db.execute(f'SELECT 1 FROM {schema}."{table}" WHERE {zeroed}').fetchone():
        raise Damaged(f"part of a row in {table} is blank")
