"""Opens the SQLite file and brings its schema up to date."""

import secrets
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

FILE_NAME = "evenings.sqlite3"
SCHEMA_VERSION = 2
"""Kept in `PRAGMA user_version`. `schema_N.sql` takes a file from version N - 1 to N."""

Db = sqlite3.Connection


class StorageError(Exception):
    """The file cannot be used, and has been left as it was."""


def connect(path: Path) -> Db:
    db = sqlite3.connect(path, timeout=20, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA synchronous = FULL")  # what a phone was told is saved outlives a power cut
    db.execute("PRAGMA secure_delete = ON")  # a deleted photo is overwritten, not just unlisted
    return db


def prepare(path: Path) -> str:
    """Create or upgrade the file, and return the key that signs this server's cookies."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        with closing(connect(path)) as db:
            _upgrade(db, path)
            return _signing_key(db)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"{path}: cannot be opened ({error})") from error


def is_out_of_space(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)  # a quota shows as an I/O error


def _upgrade(db: Db, path: Path) -> None:
    found = db.execute("PRAGMA user_version").fetchone()[0]
    if found > SCHEMA_VERSION:
        raise StorageError(
            f"{path}: written by a newer Marriage Scorer (schema {found}; this one reads up to {SCHEMA_VERSION})"
        )
    if found == 0:
        db.execute("PRAGMA auto_vacuum = FULL")  # deleting an evening gives its space back
    for version in range(found + 1, SCHEMA_VERSION + 1):
        script = (files("webapp.store") / f"schema_{version}.sql").read_text(encoding="utf-8")
        db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {version}; COMMIT;")


def _signing_key(db: Db) -> str:
    query = "SELECT value FROM settings WHERE name = 'signing_key'"
    if db.execute(query).fetchone() is None:
        db.execute("INSERT OR IGNORE INTO settings VALUES ('signing_key', ?)", (secrets.token_hex(32),))
    return str(db.execute(query).fetchone()[0])
