"""What a request works with: the database, its table, and the way to carry out an action."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from flask import abort, current_app, g, redirect, session, url_for

from scoring import whole_number
from vision.decks import DeckShelf
from webapp.game.action import Action, Answer, Arguments, Sender
from webapp.records.book import Book
from webapp.records.table import Table
from webapp.store import books, database, log, tables
from webapp.store.database import Db
from webapp.web import forms
from webapp.web.device import device
from webapp.web.host import Host


def db() -> Db:
    if "db" not in g:
        g.db = database.connect(current_app.config["DATABASE"])
    connection: Db = g.db
    return connection


def close_db(_error: BaseException | None) -> None:
    if "db" in g:
        g.pop("db").close()


def host() -> Host:
    return cast(Host, current_app.extensions["host"])


def shelf() -> DeckShelf:
    return cast(DeckShelf, current_app.extensions["shelf"])


def current_table() -> Table:
    """The table whose secret is in the address."""
    return tables.by_secret(db(), g.secret) or abort(404)


def current_book() -> Book:
    """The book of the table in the address. Without one, the player is sent to where one is started."""
    return books.by_id(db(), current_table().book_id) or abort(redirect(url_for("book.show")))


def watching() -> bool:
    """Whether the address is a table's link for watching only."""
    if "watching" not in g:
        g.watching = "secret" in g and tables.is_watch_secret(db(), g.secret)
    return bool(g.watching)


def act(action: Action[Arguments, Answer], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
    """Carry out one action, as this request's. It is on disk before the phone is answered."""
    return action(db(), sender(), *args, **kwargs)


def sender() -> Sender:
    seen, _dot, page = forms.field("seen").partition(".")
    return Sender(
        device=device(),
        key=forms.form_key(),
        seen=min(whole_number(seen) or 0, log.latest_id(db())),
        tab=forms.digest((device(), forms.field("tab") or page or forms.form_key())),
        secret=g.get("secret", ""),
        who=session.get("who", ""),
        owner=host().is_owner(),
        agreed=forms.field("agreed") == "yes",
    )


def page_stamp() -> str:
    """Every form sends this back, to say which page it came from and what that page knew."""
    if "stamp" not in g:
        g.stamp = f"{g.get('latest_action', 0)}.{secrets.token_urlsafe(9)}"
    return str(g.stamp)


@contextmanager
def writing() -> Iterator[Table]:
    """A transaction for what is kept beside an evening and is no fact of it, such as photos to teach a deck from."""
    with db():
        db().execute("BEGIN IMMEDIATE")
        yield current_table()
