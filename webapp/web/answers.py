"""The pages for a tap that was refused, or that asks first."""

from http import HTTPStatus

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue

from webapp.book import statements
from webapp.book.refusal import Forbidden, Missing, Outdated, Refused
from webapp.web.acting import NeedsConsent, Overtaken
from webapp.web.context import current_table
from webapp.words import changes
from webapp.words.i18n import _
from webapp.words.refusals import refusal

_STATUSES = {Outdated: HTTPStatus.CONFLICT, Forbidden: HTTPStatus.FORBIDDEN, Missing: HTTPStatus.NOT_FOUND}
_NOT_SENT_AGAIN = ("csrf_token", "seen", "tab", "tap", "agreed")


def register(app: Flask) -> None:
    app.register_error_handler(Refused, _refused)
    app.register_error_handler(Overtaken, _overtaken)
    app.register_error_handler(NeedsConsent, _preview)


def _refused(refused: Refused) -> ResponseReturnValue:
    status = _STATUSES.get(type(refused), HTTPStatus.UNPROCESSABLE_ENTITY)
    return render_template("refused.html", message=refusal(refused)), status


def _overtaken(overtaken: Overtaken) -> ResponseReturnValue:
    who, change = changes.author(overtaken.by), changes.summary(overtaken.book, [overtaken.by])
    message = _("Not saved: {who} has just made a change. {change}. Look again.", who=who, change=change)
    return render_template("refused.html", message=message), HTTPStatus.CONFLICT


def _preview(asked: NeedsConsent) -> ResponseReturnValue:
    """Its one form sends the same request again, agreed to."""
    tap = asked.tap
    fields = [(name, value) for name, value in request.form.items(multi=True) if name not in _NOT_SENT_AGAIN]
    moved = statements.moves(tap.before, tap.book)
    return render_template("preview.html", table=current_table(), tap=tap, moved=moved, fields=fields)
