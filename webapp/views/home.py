"""The list of evenings and books, and starting, importing or opening one."""

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from scoring import Rules
from webapp.exchange import files
from webapp.game import access, ledger, listing
from webapp.game.actions import backup, importing
from webapp.game.actions.evening import start_evening
from webapp.records.copies import BackupCopy, BookCopy, EveningCopy
from webapp.records.table import Table
from webapp.store import books, tables
from webapp.web import forms, rules_form
from webapp.web.context import act, db, sender, shelf
from webapp.web.forms import field
from webapp.web.refusal import Refusal
from webapp.words import messages
from webapp.words.i18n import _

views = Blueprint("home", __name__)


@views.get("/")
def show() -> str:
    evenings, own_books = listing.evenings(db(), sender()), access.own_books(db(), sender())
    return render_template("home.html", evenings=evenings, books=own_books)


@views.get("/new")
def new() -> str:
    last = _last_table()
    book = books.by_id(db(), last.book_id) if last else None
    return render_template(
        "new.html",
        last=last,
        rules=_rules_after(last),
        rule_sets=access.own_rule_sets(db(), sender()),
        book=book,
        book_goes_on=last is not None and listing.book_goes_on(last),
    )


@views.post("/new")
def create() -> Response:
    players = [name for name in request.form.getlist("player") if name.strip()]
    last = _last_table()
    settings = rules_form.settings(_rules_after(last), access.own_rule_sets(db(), sender()))
    deck = last.deck if last and last.deck in (deck.name for deck in shelf().decks()) else ""
    return _to_table(act(start_evening, players, settings, deck, scoring.whole_number(field("book_with"))))


@views.post("/import")
def import_file() -> Response:
    upload = forms.upload("evening")
    copy = files.read(upload.read(files.MAX_BYTES + 1), upload.filename or "")
    if isinstance(copy, BackupCopy):
        return _import_backup(copy)
    return _import_book(copy) if isinstance(copy, BookCopy) else _import_evening(copy)


@views.post("/open")
def open_link() -> Response:
    """A home-screen app on an iPhone has no address bar, and does not share the browser's list of evenings."""
    link = field("link")
    secret = link.partition("/t/")[2].split("/")[0] or link
    if tables.by_secret(db(), secret) is None:
        raise Refusal(_("That is not the link of an evening on this computer. Copy it again from the table's page."))
    return _to_table(secret)


def _import_evening(copy: EveningCopy) -> Response:
    secret = act(importing.import_evening, copy)
    if any(table.uid == copy.uid and table.secret != secret for table in access.own_evenings(db(), sender())):
        flash(_("You already had this evening. This is a second copy, and the first is unchanged."))
    return _to_table(secret)


def _import_book(copy: BookCopy) -> Response:
    if way_in := importing.way_in(db(), sender(), copy):
        g.secret = way_in.secret
        flash(messages.after_merging(act(importing.merge_book, copy)))
    else:
        g.secret = act(importing.import_book, copy)
    return redirect(url_for("book.show"), 303)


def _import_backup(copy: BackupCopy) -> Response:
    counts = backup.bring_back(db(), sender(), copy)
    flash(messages.after_merging(counts) if any(counts.values()) else _("The backup had nothing that is not here."))
    return redirect(url_for("home.show"), 303)


def _last_table() -> Table | None:
    return next(iter(access.own_evenings(db(), sender())), None)


def _rules_after(last: Table | None) -> Rules:
    return ledger.rules_for(db(), last) if last else Rules()


def _to_table(secret: str) -> Response:
    return redirect(url_for("table.show", secret=secret), 303)
