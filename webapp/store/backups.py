"""Keeps rotating copies of the score file, without its photos, in a folder beside it."""

import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from webapp.store import damage
from webapp.store.database import Db, connect

FOLDER = "backups"
KEPT_FOR = timedelta(days=30)
"""The newest is kept however old it is."""

_NEWEST_KEPT = 3
_PERIODS_KEPT = {timedelta(minutes=10): 3, timedelta(hours=1): 3, timedelta(days=1): 7}
"""Of the latest so many periods that have a backup, the last one in each is kept."""
_ABANDONED_AFTER = timedelta(hours=1)
_TIME = "%Y%m%dT%H%M%SZ"
_NAME = re.compile(r"(backup|replaced)-([0-9]+)-([0-9]{8}T[0-9]{6}Z)\.sqlite3")


@dataclass(frozen=True, order=True)
class Backup:
    number: int
    """Gives their order, which a clock that has been put back would not."""
    made: datetime
    path: Path


@dataclass(frozen=True)
class Contents:
    evenings: int
    rounds: int


class Backups:
    def __init__(self, score_file: Path) -> None:
        self.score_file, self.folder = score_file, score_file.parent / FOLDER

    def newest_first(self) -> list[Backup]:
        return self._listed("backup")

    def replaced_files(self) -> list[Backup]:
        """The score files that restoring has set aside, whole, the newest first."""
        return self._listed("replaced")

    def is_behind(self, now: datetime) -> bool:
        if not (backups := self.newest_first()):
            with closing(connect(self.score_file)) as db:
                return _contents(db).evenings > 0
        newest = backups[0]
        return self.score_file.stat().st_mtime_ns >= newest.path.stat().st_mtime_ns or newest.made > now

    def make(self, now: datetime) -> Backup:
        """A damaged score file is never copied: that raises an error for which `damage.is_damage` holds."""
        with self.draft() as draft:
            with closing(connect(draft)) as db:
                db.execute("PRAGMA journal_mode = OFF")  # a draft that fails is thrown away
                db.execute("PRAGMA foreign_keys = OFF")
                db.execute("PRAGMA auto_vacuum = FULL")
                db.execute("ATTACH ? AS live", (str(self.score_file),))
                db.execute("BEGIN")
                damage.check_scores(db, "live")
                _copy_scores(db)
                db.execute("COMMIT")
            backup = self.next_name("backup", now)
            draft.replace(backup.path)
        return backup

    def rotate(self, now: datetime) -> None:
        """Call this only while the score file is known to be sound."""
        backups = self.newest_first()
        kept = set(backups[:_NEWEST_KEPT])
        for period, count in _PERIODS_KEPT.items():
            last_of_each: dict[float, Backup] = {}
            for backup in backups:
                last_of_each.setdefault(backup.made.timestamp() // period.total_seconds(), backup)
            kept.update(list(last_of_each.values())[:count])
        kept.update(replaced := self.replaced_files())
        for backup in backups[1:] + replaced:
            if backup not in kept or abs(now - backup.made) > KEPT_FOR:
                backup.path.unlink(missing_ok=True)
        for draft in self.folder.glob("draft-*"):
            if datetime.fromtimestamp(draft.stat().st_mtime, UTC) < now - _ABANDONED_AFTER:
                draft.unlink(missing_ok=True)

    def forget_the_past(self, now: datetime) -> None:
        """Leaves one backup, of the scores as they are, so that nothing that was deleted is in any."""
        if damage.is_damaged(self.score_file):
            raise damage.Damaged("its backups are still needed")
        for backup in self.newest_first()[1:] + self.replaced_files():  # first, as the disk may be full
            backup.path.unlink(missing_ok=True)
        self.make(now)
        for backup in self.newest_first()[1:]:
            backup.path.unlink(missing_ok=True)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty file that is removed unless it has been renamed."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        path = self.folder / f"draft-{secrets.token_hex(8)}"
        try:
            path.touch(mode=0o600)
            yield path
        finally:
            path.unlink(missing_ok=True)

    def next_name(self, kind: str, now: datetime) -> Backup:
        number = 1 + max((each.number for each in self.newest_first() + self.replaced_files()), default=0)
        made = now.astimezone(UTC).replace(microsecond=0)
        return Backup(number, made, self.folder / f"{kind}-{number}-{made.strftime(_TIME)}.sqlite3")

    def _listed(self, kind: str) -> list[Backup]:
        names = ((path, _NAME.fullmatch(path.name)) for path in self.folder.glob(f"{kind}-*"))
        found = (Backup(int(name[2]), datetime.fromisoformat(name[3]), path) for path, name in names if name)
        return sorted(found, reverse=True)


def contents(backup: Backup) -> Contents | None:
    """None for a backup that is itself damaged."""
    try:
        if damage.is_damaged(backup.path):
            return None
        with closing(connect(backup.path)) as db:
            return _contents(db)
    except sqlite3.DatabaseError as error:
        if damage.is_damage(error):
            return None
        raise


def _contents(db: Db) -> Contents:
    query = "SELECT (SELECT count(*) FROM evenings), (SELECT count(DISTINCT subject) FROM changes WHERE kind = 'round')"
    return Contents(*db.execute(query).fetchone())


def _copy_scores(db: Db) -> None:
    """From the database attached as `live`, whatever its schema's version."""
    schema = db.execute("SELECT type, sql FROM live.sqlite_master WHERE name NOT GLOB 'sqlite_*' ORDER BY rowid")
    statements = schema.fetchall()
    for kind, sql in statements:
        if kind == "table":
            db.execute(sql)
    for table in damage.table_names(db):
        if not damage.holds_photos(table):
            db.execute(f'INSERT INTO main."{table}" SELECT * FROM live."{table}" NOT INDEXED')
    db.execute("DELETE FROM main.sqlite_sequence")
    db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM live.sqlite_sequence")
    for kind, sql in statements:
        if kind != "table":  # last, so that no trigger fires
            db.execute(sql)
    db.execute(f"PRAGMA main.user_version = {db.execute('PRAGMA live.user_version').fetchone()[0]}")
