"""Looks after the score file while the app runs: makes its backups, and remembers that it is damaged."""

import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import cast

from flask import Flask, Response, current_app, request

from webapp.store import damage, database, space
from webapp.store.backups import Backup, Backups, Contents, contents
from webapp.store.database import StorageError
from webapp.web.context import current_table, db, host, may_delete

_PAUSE_ON_LAPTOP, _PAUSE_ON_PHONE, _FIRST_PAUSE_ON_PHONE = 2, 120, 10
"""Seconds."""
_REST = 100
"""After a backup, the next waits at least this many times as long as it took."""
_WHILE_DAMAGED = ("storage", "preferences")

_logger = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, score_file: Path, *, laptop: bool) -> None:
        self.backups, self._path, self._laptop = Backups(score_file), score_file, laptop
        self.working = threading.Lock()
        self._due = time.monotonic() + (0 if laptop else _FIRST_PAUSE_ON_PHONE)
        self._damaged_after: int | None = None

    @property
    def restores(self) -> int:
        """Changes with every restore, by this process or by the command."""
        return max((each.number for each in self.backups.replaced_files()), default=0)

    @property
    def damaged(self) -> bool:
        if self._damaged_after is not None and self._damaged_after != self.restores:
            self._damaged_after = None
        return self._damaged_after is not None

    def note_damage(self, cause: object) -> None:
        if not self.damaged:
            _logger.error("%s is damaged (%s). Open the page, or run: marriage restore", self._path, cause)
            self._damaged_after = self.restores

    def open(self) -> str:
        """Gives the key that signs cookies. A damaged file is no error where the page can offer a way out."""
        has_backups, blank = bool(self.backups.newest_first()), damage.is_blank(self._path)
        if blank and has_backups:
            self.note_damage("it is missing or empty")
            return self._key_in_backup()
        if self._laptop and not blank:  # a phone would have to load the whole file
            self._check_and_back_up()
        try:
            return database.prepare(self._path)
        except StorageError as error:
            if not damage.is_damage(error.__cause__):
                raise
            if self._laptop and not has_backups:
                advice = "It is damaged, and has no backup. To set it aside, run: marriage restore --empty"
                raise StorageError(f"{error}. {advice}") from error
            self.note_damage(error.__cause__)
            return self._key_in_backup()

    def _key_in_backup(self) -> str:
        """So that phones keep their lists of evenings through a restore."""
        if not (last := self.last_sound_backup()):
            return secrets.token_hex(32)
        with closing(database.connect(last[0].path)) as backup:
            return database.signing_key(backup)

    def last_sound_backup(self) -> tuple[Backup, Contents] | None:
        return next(((each, held) for each in self.backups.newest_first() if (held := contents(each))), None)

    def after_reply(self, response: Response) -> Response:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (_PAUSE_ON_LAPTOP if self._laptop else _PAUSE_ON_PHONE)
            response.call_on_close(self.back_up)
        return response

    def back_up(self) -> None:
        """If anything has changed. No failure here may reach a player, who has been answered already."""
        if not self.working.acquire(blocking=False):
            return
        started, now = time.monotonic(), datetime.now(UTC)
        try:
            if self._laptop and not self.damaged:
                space.keep_reserve(self._path)
            if self.backups.is_behind(now):
                self.backups.make(now)  # damage that touches only photos leaves the scores worth copying
            if not self.damaged:
                self.backups.rotate(now)
        except (OSError, sqlite3.Error) as error:
            if damage.is_damage(error):
                self.note_damage(error)
            else:
                _logger.warning("No backup of %s could be made: %s", self._path, error)
            self._due = time.monotonic() + _PAUSE_ON_PHONE
        finally:
            self._due = max(self._due, started + _REST * (time.monotonic() - started))
            self.working.release()

    def _check_and_back_up(self) -> None:
        """Before any upgrade of the file."""
        with suppress(sqlite3.Error):  # opening it says what else is wrong
            if damage.is_damaged(self._path, photos_too=True):
                self.note_damage("it failed its check")
            self.back_up()


def register(app: Flask) -> None:
    app.before_request(_stop_if_damaged)
    app.after_request(lambda response: upkeep().after_reply(response))


def upkeep() -> Upkeep:
    return cast(Upkeep, current_app.extensions["upkeep"])


def freeing_space(delete: Callable[[], space.Answer]) -> space.Answer:
    """For an action that deletes the current table, or all of its photos: it then works on a full disk too."""
    table = current_table()
    # On a phone an I/O error can mean a block that is not loaded yet, and no journal is stored.
    if not host().shared or not may_delete(table):
        return delete()
    return space.delete_despite_full_disk(db(), current_app.config["DATABASE"], table.id, delete)


def _stop_if_damaged() -> None:
    """Changes would be lost in the restore. Evenings that still open may be looked at, and exported."""
    at_home = request.endpoint == "home.show" and "anyway" not in request.args
    if (request.method == "POST" or at_home) and request.blueprint not in _WHILE_DAMAGED and upkeep().damaged:
        raise damage.Damaged("found earlier")
