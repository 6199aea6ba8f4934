"""What a request works with: the database, the host, and the evening in its address."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

from flask import abort, current_app, g

from vision.decks import DeckShelf
from webapp.store import books, database, photos, rule_sets, tables
from webapp.store.books import Kept
from webapp.store.database import Db
from webapp.store.photo_files import PhotoStore
from webapp.store.rule_sets import RuleSet
from webapp.store.tables import Table
from webapp.web.device import device
from webapp.web.host import Host

View = TypeVar("View", bound=Callable[..., object])

OPEN_TO_WATCHERS: set[object] = set()


def db() -> Db:
    """A phone, which answers one request at a time, keeps its connection."""
    if "db" not in g:
        g.db = current_app.extensions.pop("db", None) or database.connect(current_app.config["DATABASE"])
    return cast(Db, g.db)


def release_db(error: BaseException | None) -> None:
    if "db" in g and not host().shared and error is None:
        g.db.rollback()
        current_app.extensions["db"] = g.pop("db")
    elif "db" in g:
        close_db()


def close_db() -> None:
    g.pop("table", None)
    if connection := g.pop("db", None) or current_app.extensions.pop("db", None):
        connection.close()


def host() -> Host:
    return cast(Host, current_app.extensions["host"])


def shelf() -> DeckShelf:
    return cast(DeckShelf, current_app.extensions["shelf"])


def photo_store() -> PhotoStore:
    return cast(PhotoStore, current_app.extensions["photos"])


def current_table() -> Table:
    """The evening whose secret is in the address."""
    if "table" not in g:
        g.table = tables.by_secret(db(), g.secret) or abort(404)
    return cast(Table, g.table)


def watching() -> bool:
    """Whether this came by the laptop's link for watching, or the phone only watches the book."""
    return "secret" in g and (g.secret != current_table().secret or current_table().kept.watching)


def open_to_watchers(view: View) -> View:
    """For a form that changes no book."""
    OPEN_TO_WATCHERS.add(view)
    return view


def may_delete(table: Table) -> bool:
    return g.get("secret") != table.watch_secret and (host().is_owner() or device() == table.starter)


def own_books() -> list[Kept]:
    """Those that this browser keeps score in, the last played in first."""
    return [books.load(db(), key) for key in books.own(db(), device(), owner=host().is_owner())]


def last_table() -> Table | None:
    """The evening that a new one takes its people, terms and book from."""
    keys = books.own(db(), device(), owner=host().is_owner())
    return next(filter(None, (tables.newest(db(), books.load(db(), key)) for key in keys)), None)


def own_rule_sets() -> list[RuleSet]:
    return rule_sets.known_to(db(), device(), owner=host().is_owner())


def tidy_up(kept: Kept) -> None:
    """A deleted evening's photos and open round go with it, whichever device deleted it."""
    for table_id in tables.deleted(db(), kept):
        g.orphans = photos.delete_of(db(), table_id) or g.get("orphans")
        db().execute("DELETE FROM drafts WHERE evening_id = ?", (table_id,))
        host().forget_table(table_id)


@contextmanager
def writing() -> Iterator[None]:
    """One transaction, on disk before the phone is answered. Inside another, it is part of that."""
    if g.get("writing"):
        yield
        return
    db().rollback()
    g.writing = True
    try:
        with db():
            db().execute("BEGIN IMMEDIATE")
            g.pop("table", None)
            yield
        if g.pop("orphans", None):  # whoever deletes photos' rows says so, and the files go once that has held
            with db():
                db().execute("BEGIN IMMEDIATE")
                photos.sweep(db(), photo_store())
    finally:
        g.writing = False
        g.pop("table", None)
