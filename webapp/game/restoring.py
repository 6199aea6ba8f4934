"""Takes every evening back to a backup. The file that this replaces is set aside, so it too can be taken back."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from webapp.game import startup
from webapp.records.log import Logged
from webapp.records.table import new_uid
from webapp.store import damage, database, log, replacing, tables
from webapp.store.backups import Backup, Backups, contents
from webapp.store.database import Db, StorageError

KIND = "restore_backup"


def open_scores(path: Path) -> str:
    """Brings the file up to date, and gives the key that signs cookies. Raises `StorageError`."""
    signing_key = database.prepare(path)
    try:
        with closing(database.connect(path)) as db:
            startup.catch_up(db)
    except sqlite3.Error as error:
        raise StorageError(f"{path}: cannot be opened ({error})") from error
    return signing_key


def restore(backups: Backups, backup: Backup | None, now: datetime, phone: str = "") -> Path:
    """With no backup, starts an empty file. Gives where the old one now is. `phone` is who asked, for the log."""
    if backup and contents(backup) is None:
        raise StorageError(f"{backup.path}: this backup is damaged too")
    score_file = backups.score_file
    with backups.draft() as draft:
        if backup:
            shutil.copyfile(backup.path, draft)
        open_scores(draft)
        with closing(database.connect(draft)) as db, db:
            db.execute("BEGIN")
            replacing.skip_used_numbers(db, now)
            for source in filter(Path.exists, (score_file, *(each.path for each in backups.replaced_files()))):
                replacing.rescue_photos(db, source)
            _tell_the_logs(db, backup, now, phone)
        if not damage.is_damaged(score_file) and backups.is_behind(now):
            backups.make(now)
        set_aside = backups.next_name("replaced", now).path
        replacing.swap(score_file, draft, set_aside)
    backups.make(now)  # or the newest backup would be of what has just been given up
    return set_aside


def _tell_the_logs(db: Db, backup: Backup | None, now: datetime, phone: str) -> None:
    facts = {"time": f"{backup.made.astimezone():%Y-%m-%d %H:%M}"} if backup else {}
    at = now.astimezone().replace(microsecond=0)
    for table in tables.newest_first(db, None):
        log.add(db, Logged(new_uid(), at, phone, "", KIND, "major", facts, {}, table_id=table.id))
    # The last belongs to no evening, so it outlives them all. Pages that were drawn before it are refused.
    log.mark_restored(db, log.add(db, Logged(new_uid(), at, phone, "", KIND, "major", facts, {})))
