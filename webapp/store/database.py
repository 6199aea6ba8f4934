"""Opens the SQLite file, or creates it. `webapp.upgrade` reads those of older schemas."""

import secrets
import sqlite3
from contextlib import closing, suppress
from importlib.resources import files
from pathlib import Path

from webapp.store import limits

FILE_NAME = "evenings.sqlite3"
SCHEMA_VERSION = 3
"""Kept in `PRAGMA user_version`."""
_SCHEMA = ("schema.sql", "entry.sql", "relays.sql", "sharing.sql")
_OLDEST_SQLITE = (3, 33)
"""The first that checks one table at a time."""

Db = sqlite3.Connection


class StorageError(Exception):
    """The file cannot be used, and has been left as it was."""


def connect(path: Path) -> Db:
    db = sqlite3.connect(path, timeout=20, isolation_level=None)
    db.row_factory = sqlite3.Row
    try:
        db.execute("PRAGMA foreign_keys = ON")
        # What a phone was told is saved outlives a power cut. FULL would not sync the journal's removal, which is
        # what commits, and macOS empties the drive's own cache only when asked.
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")
        db.execute("PRAGMA secure_delete = ON")  # what is deleted does not linger in the file's free space
        db.execute(f"PRAGMA max_page_count = {limits.MOST_BYTES // db.execute('PRAGMA page_size').fetchone()[0]}")
    except sqlite3.Error:
        db.close()  # Windows cannot set a damaged file aside while it is open
        raise
    return db


def prepare(path: Path) -> str:
    """Create the file if need be, and return the key that signs this server's cookies."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        needed = ".".join(map(str, _OLDEST_SQLITE))
        raise StorageError(f"this Python has SQLite {sqlite3.sqlite_version}. Install one that has {needed} or later")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        with closing(connect(path)) as db:
            _create(db, path)
            return signing_key(db)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"{path}: cannot be opened ({error})") from error


def _create(db: Db, path: Path) -> None:
    found = db.execute("PRAGMA user_version").fetchone()[0]
    if found > SCHEMA_VERSION:
        raise StorageError(
            f"{path}: written by a newer Marriage Scorer (schema {found}; this one reads up to {SCHEMA_VERSION})"
        )
    if found == 0:
        db.execute("PRAGMA auto_vacuum = FULL")  # erasing a book gives its space back
        script = "".join((files("webapp.store") / name).read_text(encoding="utf-8") for name in _SCHEMA)
        db.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")


def version(path: Path) -> int:
    """0 for a file that is missing, or has never held anything."""
    if not path.exists():
        return 0
    with closing(connect(path)) as db:
        return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_older(path: Path) -> bool:
    """A file that cannot be read is not."""
    with suppress(sqlite3.DatabaseError):
        return 0 < version(path) < SCHEMA_VERSION
    return False


def table_names(db: Db) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def signing_key(db: Db) -> str:
    query = "SELECT value FROM settings WHERE name = 'signing_key'"
    if db.execute(query).fetchone() is None:
        db.execute("INSERT OR IGNORE INTO settings VALUES ('signing_key', ?)", (secrets.token_hex(32),))
    return str(db.execute(query).fetchone()[0])


def restores(db: Db) -> str:
    """Differs after each restore of a backup, so that pages from before it can be told."""
    row = db.execute("SELECT value FROM settings WHERE name = 'restores'").fetchone()
    return str(row[0]) if row else ""
