"""Looks after the score file while the app runs: opens it, makes its backups, and remembers that it is damaged."""

import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar, cast

from flask import Flask, Response, current_app, request

from webapp.store import damage, database, space
from webapp.store.backups import Backup, Backups
from webapp.store.database import StorageError
from webapp.web import restoring
from webapp.web.context import host

Answer = TypeVar("Answer")

_PAUSE_ON_LAPTOP, _PAUSE_ON_PHONE, _FIRST_PAUSE_ON_PHONE = 2, 120, 10
"""Seconds."""
_REST = 100
"""After a backup, the next waits at least this many times as long as it took."""
_WHILE_DAMAGED = ("storage.restore", "storage.start_empty", "preferences.")

_logger = logging.getLogger(__name__)


class Upkeep:
    def __init__(self, score_file: Path, *, laptop: bool) -> None:
        self.backups, self._path, self._laptop = Backups(score_file), score_file, laptop
        self.working = threading.Lock()
        self._due = time.monotonic() + (0 if laptop else _FIRST_PAUSE_ON_PHONE)
        self._damaged_after: int | None = None

    @property
    def restores(self) -> int:
        """Changes with every restore, by this process or by the command, and can be read from no damaged file."""
        return max((one.number for one in self.backups.newest_first() if one.kind == "replaced"), default=0)

    @property
    def damaged(self) -> bool:
        return self._damaged_after is not None and self._damaged_after == self.restores

    def note_damage(self, cause: object) -> None:
        if not self.damaged:
            _logger.error("%s is damaged (%s). Open the page, or run: marriage restore", self._path, cause)
            self._damaged_after = self.restores

    def open(self) -> str:
        """Gives the key that signs cookies. A damaged file is no error where the page can offer a way out."""
        try:
            return self._open()
        except (StorageError, OSError, sqlite3.Error) as error:
            if not damage.is_damage(cause := error.__cause__ if isinstance(error, StorageError) else error):
                raise self._unopened(error) from cause
            if self._laptop and not self.backups.newest_first():
                advice = "It is damaged, and has no backup. To set it aside, run: marriage restore --empty"
                raise StorageError(f"{self._path}: cannot be opened ({cause}). {advice}") from error
            self.note_damage(cause)
        if not (last := self.last_sound_backup()):
            return secrets.token_hex(32)
        with closing(database.connect(last[0].path)) as backup:
            return database.signing_key(backup)  # so that phones keep their lists of evenings through a restore

    def _open(self) -> str:
        if not (version := database.version(self._path)) and self.backups.newest_first():
            raise damage.Damaged("it is missing or empty")
        self.backups.clear_drafts()
        if 0 < version < database.SCHEMA_VERSION:
            restoring.upgrade(self.backups, datetime.now(UTC))
        signing_key = database.prepare(self._path)
        if self._laptop:  # a phone leaves this until play has begun
            if damage.is_damaged(self._path):
                self.note_damage("it failed its check")
            self.back_up()
        return signing_key

    def _unopened(self, error: Exception) -> StorageError:
        if space.is_out_of_space(error):
            advice = "It has been left as it was. Free as much space as this file takes, and start again"
            return StorageError(f"{self._path}: cannot be opened, because the disk is full. {advice}")
        return error if isinstance(error, StorageError) else StorageError(f"{self._path}: cannot be opened ({error})")

    def last_sound_backup(self) -> tuple[Backup, restoring.Contents] | None:
        return next(((one, held) for one in self.backups.newest_first() if (held := restoring.contents(one))), None)

    def after_reply(self, response: Response) -> Response:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + (_PAUSE_ON_LAPTOP if self._laptop else _PAUSE_ON_PHONE)
            response.call_on_close(self.back_up)
        return response

    def back_up(self) -> None:
        """If anything has changed. No failure here may reach a player, who has been answered already."""
        if self.damaged or not self.working.acquire(blocking=False):
            return
        started, now = time.monotonic(), datetime.now(UTC)
        try:
            if self._laptop:
                space.keep_reserve(self._path)
            if self.backups.is_behind():
                self.backups.make(now)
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


def register(app: Flask) -> None:
    app.before_request(_stop_if_damaged)
    app.after_request(lambda response: upkeep().after_reply(response))


def upkeep() -> Upkeep:
    return cast(Upkeep, current_app.extensions["upkeep"])


def freeing_space(delete: Callable[[], Answer]) -> Answer:
    """For one transaction that deletes an evening, its photos or a book: it then works on a full disk too."""
    try:
        return delete()
    except sqlite3.OperationalError as error:
        if not (host().shared and space.is_out_of_space(error)):
            raise
    space.give_up_reserve(upkeep().backups.score_file)
    return delete()


def _stop_if_damaged() -> None:
    """Changes would be lost in the restore. Evenings that still open may be looked at, and exported."""
    endpoint = request.endpoint or ""
    at_home = endpoint == "home.show" and "anyway" not in request.args
    if (request.method == "POST" or at_home) and not endpoint.startswith(_WHILE_DAMAGED) and upkeep().damaged:
        raise damage.Damaged("found earlier")
