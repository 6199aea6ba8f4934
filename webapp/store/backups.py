"""Keeps rotating copies of the score file in a folder beside it."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from webapp.store import damage
from webapp.store.database import connect

Kind = Literal["backup", "upgraded", "replaced"]
"""The scores as they were before an upgrade or a restore are backups like any other, but are not thinned out."""

KEPT_FOR = timedelta(days=30)

_NEWEST_KEPT = 3
_PERIODS_KEPT = {timedelta(minutes=10): 3, timedelta(hours=1): 3, timedelta(days=1): 7}
"""Of the latest so many periods that have a backup, the last one in each is kept."""
_DAYS_TO_TRUST_THE_CLOCK = 3
_NAME = re.compile(r"(backup|upgraded|replaced)-([0-9]+)-([0-9]{8}T[0-9]{6}Z)\.sqlite3")


class Backup(NamedTuple):
    """`number` gives their order, which a clock that has been put back would not."""

    number: int
    made: datetime
    kind: str
    path: Path


class Backups:
    def __init__(self, score_file: Path) -> None:
        self.score_file, self.folder = score_file, score_file.with_name("backups")

    def newest_first(self) -> list[Backup]:
        names = ((path, _NAME.fullmatch(path.name)) for path in self.folder.glob("*"))
        found = (Backup(int(name[2]), datetime.fromisoformat(name[3]), name[1], path) for path, name in names if name)
        return sorted(found, reverse=True)

    def is_behind(self) -> bool:
        """A backup bears the time at which the score file had last changed, so the clock decides nothing."""
        if backups := self.newest_first():
            return abs(self.score_file.stat().st_mtime_ns - backups[0].path.stat().st_mtime_ns) > 1_000
        with closing(connect(self.score_file)) as db:
            return db.execute("SELECT 1 FROM evenings").fetchone() is not None

    def make(self, now: datetime) -> Backup:
        """A damaged score file is never kept: that raises an error for which `damage.is_damage` holds."""
        with self.draft() as draft:
            changed = self.score_file.stat().st_mtime_ns
            with closing(connect(self.score_file)) as live, closing(connect(draft)) as copy:
                live.backup(copy)
                damage.check(copy)
            os.utime(draft, ns=(changed, changed))
            draft.replace((backup := self.next_name("backup", now)).path)
        return backup

    def rotate(self, now: datetime) -> None:
        """Only while the score file is sound. The clock may be wrong, so age counts after some days of play by it."""
        every = self.newest_first()
        recent = [one for one in every if abs(now - one.made) <= KEPT_FOR]
        kept = {*every[:1], *recent[:_NEWEST_KEPT], *(one for one in recent if one.kind != "backup")}
        for period, count in _PERIODS_KEPT.items():
            last_of_each: dict[float, Backup] = {}
            for backup in recent:
                last_of_each.setdefault(backup.made.timestamp() // period.total_seconds(), backup)
            kept.update(list(last_of_each.values())[:count])
        for backup in set(every) - kept:
            days_since = {one.made.date() for one in recent if one.number > backup.number}
            if backup in recent or len(days_since) >= _DAYS_TO_TRUST_THE_CLOCK:
                self._delete(backup)

    def forget_the_past(self, now: datetime) -> None:
        """Leaves one backup, of the scores as they are, so that nothing that was deleted is in any."""
        if damage.is_damaged(self.score_file):
            raise damage.Damaged("its backups are still needed")
        for backup in self.newest_first()[1:]:  # first, as the disk may be full
            self._delete(backup)
        self.make(now)
        for backup in self.newest_first()[1:]:
            self._delete(backup)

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

    def clear_drafts(self) -> None:
        """At the start: those that a kill left behind."""
        for path in self.folder.glob("draft-*"):
            path.unlink(missing_ok=True)

    def next_name(self, kind: Kind, now: datetime) -> Backup:
        number = 1 + max((one.number for one in self.newest_first()), default=0)
        made = now.astimezone(UTC).replace(microsecond=0)
        return Backup(number, made, kind, self.folder / f"{kind}-{number}-{made:%Y%m%dT%H%M%SZ}.sqlite3")

    def _delete(self, backup: Backup) -> None:
        """With the photos that a restore set aside beside it."""
        for path in self.folder.glob(f"{backup.path.stem}.*"):
            path.unlink(missing_ok=True)
