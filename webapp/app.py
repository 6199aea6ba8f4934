"""Puts the Flask app together."""

import sqlite3
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from flask import Flask, Response, g, request
from flask_wtf import CSRFProtect  # type: ignore[import-untyped]
from werkzeug.routing import IntegerConverter

from vision.decks import DeckShelf
from vision.errors import MAX_BYTES
from webapp.book.refusal import Forbidden
from webapp.store import database, log, tables
from webapp.views import (
    book,
    carpet,
    count,
    deck,
    hand,
    history,
    home,
    links,
    photos,
    players,
    preferences,
    round,
    settings,
    settle,
    statistics,
    storage,
    table,
)
from webapp.views import log as log_screen
from webapp.web import answers, context, errors, templating, upkeep
from webapp.web.device import Sessions, device
from webapp.web.host import Host

MAX_REQUEST_BYTES = MAX_BYTES + 100_000
TABLE_PREFIX = "/t/<secret>"

_NOT_FOR_WATCHERS = {"deck", "links", "teach"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # a table's address is its secret
    "X-Content-Type-Options": "nosniff",
}


def build_app(folder: Path, host: Host) -> Flask:
    """The app, keeping its data in `folder`."""
    app = app_without_data(host)
    open_folder(app, folder)
    return app


def open_folder(app: Flask, folder: Path) -> None:
    path = folder / database.FILE_NAME
    keeper = upkeep.Upkeep(path, laptop=app.extensions["host"].shared)
    app.config.update(DATABASE=path, SECRET_KEY=keeper.open())
    app.extensions.update(shelf=DeckShelf(folder), upkeep=keeper)


def app_without_data(host: Host) -> Flask:
    """The slow half of starting, which is the same every time."""
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # from one Dashain to the next
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,  # a page may lie open all night
    )
    app.extensions["host"] = host
    app.session_interface = Sessions()
    CSRFProtect(app)
    errors.register(app)
    answers.register(app)
    upkeep.register(app)
    templating.register(app)
    _register_views(app)
    host.register(app)
    app.before_request(_begin)
    app.after_request(_add_headers)
    app.teardown_request(context.close_db)
    return app


class _IdConverter(IntegerConverter):
    regex = r"[0-9]{1,12}"  # longer would overflow SQLite


def _register_views(app: Flask) -> None:
    app.url_map.converters["id"] = _IdConverter
    for screen in (home, count, storage, preferences):
        app.register_blueprint(screen.views)
    of_a_table = (
        book,
        carpet,
        deck,
        hand,
        history,
        links,
        log_screen,
        photos,
        players,
        round,
        settings,
        settle,
        statistics,
        table,
    )
    for screen in of_a_table:
        app.register_blueprint(screen.views, url_prefix=TABLE_PREFIX)

    @app.url_value_preprocessor
    def take_secret(_endpoint: str | None, values: dict[str, Any] | None) -> None:
        if values and "secret" in values:
            g.secret = values.pop("secret")

    @app.url_defaults
    def give_secret(endpoint: str, values: dict[str, Any]) -> None:
        if "secret" in g and app.url_map.is_endpoint_expecting(endpoint, "secret"):
            values.setdefault("secret", g.secret)


def _begin() -> None:
    """Opening a table's link joins it. The page is then drawn from one moment's data."""
    if "secret" not in g:
        if request.blueprint == "home":
            g.latest_action = log.latest_id(context.db())
        return
    # Actions check this too, but not every form is one.
    if context.watching() and (request.method == "POST" or _NOT_FOR_WATCHERS & set(request.blueprints)):
        raise Forbidden("watching")
    if request.method == "POST":
        return
    if request.endpoint != "table.pulse":
        with suppress(sqlite3.OperationalError):  # a full disk must not hide the scores
            tables.join(context.db(), context.current_table().id, device(), watching=context.watching())
    context.db().execute("BEGIN")
    g.latest_action = log.latest_id(context.db())


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
