"""Finds out whether a score file is damaged."""

import sqlite3
from contextlib import closing
from pathlib import Path

from webapp.store.database import Db, connect, table_names


class Damaged(sqlite3.DatabaseError):
    """Damage that SQLite reports, or leaves unnoticed, without raising an error of its own."""


def is_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, Damaged) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_damaged(path: Path) -> bool:
    """A file that is missing or empty counts as damaged. Raises `sqlite3.Error` if it cannot be told."""
    if not path.exists():
        return True
    try:
        with closing(connect(path)) as db:
            check(db)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return True
    return False


def check(db: Db) -> None:
    """Raises an error for which `is_damage` holds."""
    if not (names := table_names(db)):
        raise Damaged("the file is empty")
    for name in names:
        check_table(db, name)


def check_table(db: Db, table: str, schema: str = "main") -> None:
    if (verdict := db.execute(f'PRAGMA {schema}.integrity_check("{table}")').fetchone()[0]) != "ok":
        raise Damaged(verdict)
    # The last page of a long text points nowhere, so SQLite cannot tell when it has been zeroed.
    columns = [row["name"] for row in db.execute(f'PRAGMA {schema}.table_info("{table}")') if row["type"] == "TEXT"]
    zeroed = " OR ".join(f"""substr(CAST("{column}" AS BLOB), -2) = x'0000'""" for column in columns)
    if columns and db.execute(f'SELECT 1 FROM {schema}."{table}" WHERE {zeroed}').fetchone():
        raise Damaged(f"part of a row in {table} is blank")
