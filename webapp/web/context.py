"""What a request works with: the database, its table, and a transaction around each change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from flask import abort, current_app, g

from vision.decks import DeckShelf
from webapp.records.table import Table, TableRound
from webapp.store import database, rounds, tables
from webapp.store.database import Db
from webapp.web.host import Host
from webapp.web.refusal import Stale
from webapp.words.i18n import _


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


@contextmanager
def transaction() -> Iterator[None]:
    """All of it is on disk before the phone is answered, or none of it is."""
    with db():
        db().execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def changing(*, ledger: bool = False, even_if_ended: bool = False) -> Iterator[Table]:
    """Change the current table, one phone at a time. Say `ledger` if the totals or the seating may move."""
    with transaction():
        table = current_table()
        if table.ended and not even_if_ended:
            raise Stale(_("This evening has ended. Reopen it to change anything."))
        yield table
        tables.mark_changed(db(), table, ledger=ledger)


def draft(table: Table, round_id: int) -> TableRound:
    """A round that can still be changed."""
    round_ = rounds.by_id(db(), table, round_id)
    if round_ is None:
        raise Stale(_("This round was discarded on another phone."))
    if not round_.is_draft:
        raise Stale(_("Round {n} has already been scored. To change it, open it and tap Edit.", n=round_.number))
    return round_
