"""Words every failure for the player, on a page whose message the script can also show in place."""

import sqlite3
from contextlib import suppress
from http import HTTPStatus

from flask import Flask, current_app, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError  # type: ignore[import-untyped]
from werkzeug.exceptions import HTTPException

from scoring import InputError
from vision import ModelError, PhotoError
from vision.decks import DeckError
from vision.errors import MAX_BYTES
from vision.training.cutting.faults import TeachError
from webapp.store import damage, limits, space
from webapp.store.database import StorageError
from webapp.web.context import close_db, host
from webapp.web.refusal import Refusal
from webapp.web.upkeep import upkeep
from webapp.words import deck_wording, storage_wording, teach_wording, wording
from webapp.words.i18n import _


def register(app: Flask) -> None:
    app.register_error_handler(Refusal, lambda refusal: _page(refusal.message, refusal.status))
    app.register_error_handler(InputError, lambda error: _page(wording.faults(error), Refusal.status))
    app.register_error_handler(PhotoError, _unreadable_photo)
    app.register_error_handler(ModelError, _no_reader)
    app.register_error_handler(DeckError, lambda error: _page(deck_wording.unusable(error), Refusal.status))
    app.register_error_handler(TeachError, _not_taught)
    for failure in (sqlite3.DatabaseError, StorageError, space.NoRoom):
        app.register_error_handler(failure, _storage_failed)
    app.register_error_handler(limits.LimitReached, lambda error: _page(storage_wording.limit(error), Refusal.status))
    app.register_error_handler(CSRFError, _foreign_form)
    app.register_error_handler(HTTPException, _http_error)


def too_big() -> str:
    return _("the file is over {n} MB. Send a smaller one.", n=MAX_BYTES // 1_000_000)


def _page(message: str, status: int) -> ResponseReturnValue:
    return render_template("refused.html", message=message), status


def _unreadable_photo(error: PhotoError) -> ResponseReturnValue:
    causes = {
        "empty": _("the file is empty. Take the photo again."),
        "too_many_bytes": too_big(),
        "too_many_pixels": _("the picture has too many pixels. Send a smaller one."),
        "not_an_image": _("this is not a photo. Send a JPEG, HEIC, PNG, WebP or AVIF."),
    }
    cause = causes.get(error.code, _("the picture is damaged. Take it again."))
    return _page(f"{error.name}: {cause}", HTTPStatus.UNPROCESSABLE_ENTITY)


def _no_reader(error: ModelError) -> ResponseReturnValue:
    current_app.logger.error("the card reader cannot start: %s", error)
    message = _("The card reader is not working ({cause}). Tap the hand in instead.", cause=str(error))
    return _page(message, HTTPStatus.INTERNAL_SERVER_ERROR)


def _not_taught(error: TeachError) -> ResponseReturnValue:
    return _page(" ".join(map(teach_wording.fault, error.faults)), Refusal.status)


def _storage_failed(error: Exception) -> ResponseReturnValue:
    if space.is_out_of_space(error):
        return _disk_full(error)
    if damage.is_damage(error) or _found_damage():
        return _damaged(error)
    if not isinstance(error, sqlite3.OperationalError | StorageError):
        raise error  # a broken constraint is our mistake, not the file's
    current_app.logger.error("storage failed: %s", error)
    message = _("Not saved: the score file cannot be used ({cause}). Try again.", cause=str(error))
    return _page(message, HTTPStatus.SERVICE_UNAVAILABLE)


def _found_damage() -> bool:
    """Damage can also show as nonsense that SQLite hands over without a word."""
    close_db()
    with suppress(sqlite3.Error):
        return upkeep().damaged or damage.is_damaged(upkeep().backups.score_file)
    return False


def _damaged(error: Exception) -> ResponseReturnValue:
    close_db()
    keeper, owner = upkeep(), host().is_owner()
    keeper.note_damage(error)
    last, backups = keeper.last_sound_backup(), keeper.backups.newest_first()
    page = render_template("damaged.html", owner=owner, last=last, backups=backups, restores=keeper.restores)
    return page, HTTPStatus.SERVICE_UNAVAILABLE


def _disk_full(error: BaseException) -> ResponseReturnValue:
    current_app.logger.error("no room to save: %r", error)
    if upkeep().backups.score_file.stat().st_size > limits.MOST_BYTES - MAX_BYTES:
        message = _(
            "Not saved: the score file has reached its limit of {n} GB. Remove an old book.",
            n=limits.MOST_BYTES // 10**9,
        )
    else:
        message = _("Not saved: the disk is full. Delete an old evening, its photos or other files, then try again.")
    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_IOERR"):
        message += " " + _("If the disk has room, it may be failing: export your evenings.")
    return _page(message, HTTPStatus.INSUFFICIENT_STORAGE)


def _foreign_form(_error: HTTPException) -> ResponseReturnValue:
    message = _("This form is out of date or came from another site. Allow cookies, reload the page and try again.")
    return _page(message, HTTPStatus.BAD_REQUEST)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    cause = getattr(error, "original_exception", None)
    if cause and space.is_out_of_space(cause):
        return _disk_full(cause)
    if cause and _found_damage():
        return _damaged(cause)
    status = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    missing = _("There is nothing here. It may have been deleted.")
    elsewhere = _("This evening is not on this phone. Ask for the family's link: it comes from Send to the family.")
    messages = {
        404: f"{missing} " + _("Ask for the table's link again.") if host().shared else elsewhere,
        413: _("Not sent: {cause}", cause=too_big()),
        500: _("Something went wrong. Try again."),
    }
    return _page(messages.get(status, _("That request was not understood. Reload the page and try again.")), status)
