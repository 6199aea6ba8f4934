"""The pages for an action that was refused, or that asks first."""

from http import HTTPStatus

from flask import Flask, g, render_template, request
from flask.typing import ResponseReturnValue

from webapp.book.refusal import Forbidden, Missing, NeedsConsent, Outdated, Overtaken, Refused
from webapp.web.context import current_table
from webapp.words import actions

_STATUSES = {Outdated: HTTPStatus.CONFLICT, Forbidden: HTTPStatus.FORBIDDEN, Missing: HTTPStatus.NOT_FOUND}
_NOT_SENT_AGAIN = ("csrf_token", "seen", "tab", "tap", "agreed")


def register(app: Flask) -> None:
    app.register_error_handler(Refused, _refused)
    app.register_error_handler(Overtaken, _overtaken)
    app.register_error_handler(NeedsConsent, _preview)


def _refused(refused: Refused) -> ResponseReturnValue:
    status = _STATUSES.get(type(refused), HTTPStatus.UNPROCESSABLE_ENTITY)
    return render_template("refused.html", message=actions.refusal(refused)), status


def _overtaken(overtaken: Overtaken) -> ResponseReturnValue:
    return render_template("refused.html", message=actions.overtaken(overtaken)), HTTPStatus.CONFLICT


def _preview(asked: NeedsConsent) -> ResponseReturnValue:
    """Its one form sends the same request again, agreed to."""
    g.latest_action = asked.seen
    fields = [(name, value) for name, value in request.form.items(multi=True) if name not in _NOT_SENT_AGAIN]
    return render_template("preview.html", table=current_table(), logged=asked.preview, fields=fields)
