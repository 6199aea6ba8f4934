"""Puts the Flask app together."""

import secrets
import sqlite3
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from flask import Flask, Response, current_app, g, request
from flask_wtf import CSRFProtect  # type: ignore[import-untyped]
from werkzeug.routing import IntegerConverter

from vision.decks import DeckShelf
from vision.errors import MAX_BYTES
from webapp.book.refusal import Forbidden
from webapp.store import books, database
from webapp.store.photo_files import PhotoStore
from webapp.views import (
    book,
    carpet,
    deck,
    files,
    hand,
    history,
    home,
    joining,
    links,
    log,
    players,
    preferences,
    round,
    settings,
    settle,
    sharing,
    storage,
    table,
)
from webapp.web import acting, answers, context, errors, templating, upkeep
from webapp.web.device import Sessions, device
from webapp.web.host import Host

MAX_REQUEST_BYTES = MAX_BYTES + 100_000
TABLE_PREFIX = "/t/<secret>"

_SCREENS = (files, home, preferences, sharing, storage)
_SCREENS_OF_AN_EVENING = (
    book,
    carpet,
    deck,
    hand,
    history,
    joining,
    links,
    log,
    players,
    round,
    settings,
    settle,
    table,
)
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
    app.config.update(DATABASE=path, SECRET_KEY=keeper.open(), RUN=secrets.token_hex(2))
    app.extensions.update(shelf=DeckShelf(folder), photos=PhotoStore(folder), upkeep=keeper)


def close_folder(app: Flask) -> None:
    with app.app_context():
        context.close_db()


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
    app.teardown_request(context.release_db)
    return app


class _IdConverter(IntegerConverter):
    regex = r"[0-9]{1,12}"  # longer would overflow SQLite


def _register_views(app: Flask) -> None:
    app.url_map.converters["id"] = _IdConverter
    for screen in _SCREENS:
        app.register_blueprint(screen.views)
    app.register_blueprint(hand.counts)
    for screen in _SCREENS_OF_AN_EVENING:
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
    """Opening an evening's link joins its book. The page is then drawn from one moment's data."""
    if "secret" not in g:
        return
    context.db().execute("BEGIN")
    opened, posted = context.current_table(), request.method == "POST"
    is_open = current_app.view_functions[request.endpoint or ""] in context.OPEN_TO_WATCHERS
    if context.watching() and not is_open and (posted or _NOT_FOR_WATCHERS & set(request.blueprints)):
        raise Forbidden("watching")
    if posted:
        acting.check_not_restored()
        context.db().rollback()  # reading a photo takes long, and must not hold up the others
    elif context.host().shared and request.endpoint != "table.pulse":
        context.db().rollback()
        with suppress(sqlite3.OperationalError):  # a full disk must not hide the scores
            books.join(context.db(), opened.kept.id, device(), watching=context.watching())
        context.db().execute("BEGIN")
        g.pop("table")
        context.current_table()


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
