"""Puts another score file in the present one's place: its own upgrade, or a backup. It needs no running app."""

import os
import secrets
import shutil
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from webapp.store import books, damage, database, photos
from webapp.store.backups import Backup, Backups
from webapp.store.database import Db, StorageError
from webapp.store.photo_files import PhotoStore

_COUNTERS_START = datetime(2025, 1, 1, tzinfo=UTC)
_TRIES = 20


class Contents(NamedTuple):
    evenings: int
    rounds: int


def upgrade(backups: Backups, now: datetime) -> None:
    """The older file is replaced last, and at one stroke, so an upgrade that is cut short is simply begun again."""
    from webapp.upgrade import folders  # seldom needed, so a phone does not wait for it

    path, store = backups.score_file, PhotoStore(backups.score_file.parent)
    with backups.draft() as scores, backups.draft() as new:
        folders.copy_scores(path, scores)
        folders.build(scores, new, store, folders.save_pictures(path, store))
        scores.replace(backups.next_name("upgraded", now).path)
        _rename_when_free(new, path)


def contents(backup: Backup) -> Contents | None:
    """None for a backup that is itself damaged, or from a newer version."""
    if damage.is_damaged(backup.path) or database.version(backup.path) > database.SCHEMA_VERSION:
        return None
    with closing(database.connect(backup.path)) as db:
        if database.is_older(backup.path):
            query = "SELECT (SELECT count(*) FROM tables), (SELECT count(*) FROM rounds WHERE state = 'scored')"
            return Contents(*db.execute(query).fetchone())
        evenings = [one for key in books.listed(db, "", owner=True) for one in books.load(db, key).book.evenings]
    return Contents(len(evenings), sum(len(one.scored) for one in evenings))


def restore(backups: Backups, backup: Backup | None, now: datetime) -> Path:
    """With no backup, starts an empty file. Gives where the one that it replaces now is."""
    if backup and contents(backup) is None:
        raise StorageError(f"{backup.path}: this backup is damaged too")
    path, store = backups.score_file, PhotoStore(backups.score_file.parent)
    with backups.draft() as draft:
        _fill(draft, backup, path, store)
        set_aside = backups.next_name("replaced", now).path
        with closing(database.connect(draft)) as db, db:
            db.execute("BEGIN")
            _begin_afresh(db, now)
            in_use = _find_photos(db, store, backups)
        _swap(path, draft, set_aside)
    for name in set(store.names()) - in_use:  # kept for as long as that file, so that the restore can be taken back
        (store.folder / name).replace(set_aside.with_suffix(f".{name}"))
    backups.make(now)  # or the newest backup would be of what has just been given up
    return set_aside


def _fill(draft: Path, backup: Backup | None, present: Path, store: PhotoStore) -> None:
    from webapp.upgrade import folders

    pictures = folders.save_pictures(present, store) if database.is_older(present) else None
    if backup and database.is_older(backup.path):
        folders.build(backup.path, draft, store, pictures or folders.save_pictures(backup.path, store))
    elif backup:
        shutil.copyfile(backup.path, draft)
    database.prepare(draft)


def _begin_afresh(db: Db, now: datetime) -> None:
    """What was given out after the backup lives on in open pages, in caches and on other devices."""
    db.execute("INSERT OR REPLACE INTO settings VALUES ('restores', ?)", (secrets.token_hex(4),))
    db.execute("UPDATE books SET device = lower(hex(randomblob(5))), revision = lower(hex(randomblob(8)))")
    # The file that knew the last ids may be unreadable, so they go on from the clock, which runs faster.
    db.execute(
        "INSERT INTO sqlite_sequence SELECT name, 0 FROM sqlite_master"
        " WHERE type = 'table' AND sql LIKE '%AUTOINCREMENT%' AND name NOT IN (SELECT name FROM sqlite_sequence)"
    )
    db.execute("UPDATE sqlite_sequence SET seq = max(seq + 1, ?)", (int((now - _COUNTERS_START).total_seconds() * 10),))


def _find_photos(db: Db, store: PhotoStore, backups: Backups) -> set[str]:
    """Brings back those that an earlier restore set aside, and forgets those that have been deleted."""
    in_use = photos.names_in_use(db)
    for path in backups.folder.glob("replaced-*.jpg"):
        if (name := path.name.partition(".")[2]) in in_use:
            store.put(name, path.read_bytes())
    for table in ("photos", "suit_photos"):
        db.executemany(f"DELETE FROM {table} WHERE name = ?", zip(in_use - set(store.names())))
    return in_use


def _swap(score_file: Path, new: Path, set_aside: Path) -> None:
    """Cut short between its two renames, this leaves no score file, and the next start offers the backups again."""
    with ExitStack() as held:
        score_file.touch(mode=0o600)
        if os.name != "nt":  # Windows renames no open file. Elsewhere a lock keeps out a half-made change.
            with suppress(sqlite3.DatabaseError):
                held.enter_context(closing(database.connect(score_file))).execute("BEGIN EXCLUSIVE")
        _rename_when_free(score_file, set_aside)
        Path(f"{score_file}-journal").unlink(missing_ok=True)  # SQLite would play it back into the new file
        _rename_when_free(new, score_file)


def _rename_when_free(path: Path, target: Path) -> None:
    for _try in range(_TRIES):
        with suppress(PermissionError):
            path.replace(target)
            return
        time.sleep(0.1)
    path.replace(target)
