"""Words every failure for the player, on a page whose message the script can also show in place."""

import errno
import sqlite3
from http import HTTPStatus

from flask import Flask, current_app, render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError  # type: ignore[import-untyped]
from werkzeug.exceptions import HTTPException

from scoring import InputError
from vision import ModelError, PhotoError
from vision.cutting.faults import TeachError
from vision.decks import DeckError
from vision.errors import MAX_BYTES
from webapp.store.database import is_out_of_space
from webapp.web.refusal import Refusal
from webapp.words import deck_wording, wording
from webapp.words.i18n import _


def register(app: Flask) -> None:
    app.register_error_handler(Refusal, lambda refusal: _page(refusal.message, refusal.status))
    app.register_error_handler(InputError, lambda error: _page(wording.faults(error), Refusal.status))
    app.register_error_handler(PhotoError, _unreadable_photo)
    app.register_error_handler(ModelError, _no_reader)
    app.register_error_handler(DeckError, lambda error: _page(deck_wording.unusable(error), Refusal.status))
    app.register_error_handler(TeachError, _not_taught)
    app.register_error_handler(sqlite3.OperationalError, _not_saved)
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
        "not_an_image": _("this is not a photo. Send a JPEG, HEIC, PNG or WebP."),
    }
    cause = causes.get(error.code, _("the picture is damaged. Take it again."))
    return _page(f"{error.name}: {cause}", HTTPStatus.UNPROCESSABLE_ENTITY)


def _no_reader(error: ModelError) -> ResponseReturnValue:
    current_app.logger.error("the card reader cannot start: %s", error)
    message = _("The computer's card reader is not working ({cause}). Tap the hand in instead.", cause=str(error))
    return _page(message, HTTPStatus.INTERNAL_SERVER_ERROR)


def _not_taught(error: TeachError) -> ResponseReturnValue:
    return _page(" ".join(map(deck_wording.fault, error.faults)), Refusal.status)


def _not_saved(error: sqlite3.OperationalError) -> ResponseReturnValue:
    current_app.logger.error("storage failed: %s", error)
    if is_out_of_space(error):
        return _disk_full()
    message = _("Not saved: the computer cannot use its score file ({cause}). Try again.", cause=str(error))
    return _page(message, HTTPStatus.SERVICE_UNAVAILABLE)


def _disk_full() -> ResponseReturnValue:
    message = _("Not saved: the computer's disk is full or failing. Free some space on it, then try again.")
    return _page(message, HTTPStatus.INSUFFICIENT_STORAGE)


def _foreign_form(_error: HTTPException) -> ResponseReturnValue:
    message = _("This form is out of date or came from another site. Allow cookies, reload the page and try again.")
    return _page(message, HTTPStatus.BAD_REQUEST)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    cause = getattr(error, "original_exception", None)
    if isinstance(cause, OSError) and cause.errno == errno.ENOSPC:  # an upload waits in a temporary file
        return _disk_full()
    status = error.code or HTTPStatus.INTERNAL_SERVER_ERROR
    messages = {
        404: _("There is nothing here. It may have been deleted; ask for the table's link again."),
        413: _("Not sent: {cause}", cause=too_big()),
        500: _("Something went wrong on the computer that keeps the score. Try again."),
    }
    return _page(messages.get(status, _("That request was not understood. Reload the page and try again.")), status)
