"""Looks into an app's store."""

from contextlib import closing

from webapp.book.tap import Author, Tap
from webapp.store import books, database, drafts, tables


def stored_table(app, phone):
    with closing(database.connect(app.config["DATABASE"])) as db:
        return tables.by_secret(db, phone.table.split("/")[2])


def stored_draft(app, phone):
    with closing(database.connect(app.config["DATABASE"])) as db:
        return drafts.newest(db, stored_table(app, phone).id)


def change_book(app, phone, edit, *args, device=None):
    """As another page would, or with a `device` as a change that arrives from elsewhere."""
    table = stored_table(app, phone)
    edit(tap := Tap(table.book, Author(device or table.kept.device, "ffff")), *args)
    with closing(database.connect(app.config["DATABASE"])) as db:
        books.save(db, table.kept, tap.book, "")
