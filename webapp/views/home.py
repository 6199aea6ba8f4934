"""The home page, the menu, and setting up an evening."""

import time
from datetime import date, timedelta

from flask import Blueprint, g, redirect, render_template, request, url_for
from werkzeug import Response

from scoring import Rules
from webapp.book import edits, statements
from webapp.book.book import Book
from webapp.book.refusal import Missing
from webapp.book.tap import Tap
from webapp.book.values import Id
from webapp.store import books, photos, tables
from webapp.store.tables import Table
from webapp.web import rules_form, seats_form
from webapp.web.acting import act_on
from webapp.web.context import current_table, db, host, last_table, own_books, own_rule_sets, shelf, writing
from webapp.web.device import device
from webapp.web.forms import field

views = Blueprint("home", __name__)

_ONE_FESTIVAL = timedelta(days=30)
_ONE_NIGHT = 12 * 60
"""Minutes without a change after which starting an evening is likelier than going on. Both stay on offer."""


@views.get("/")
def show() -> str:
    listed = [
        [(one, one.watch_secret if watches and host().shared else one.secret) for one in reversed(evenings.values())]
        for key, watches in books.listed(db(), device(), owner=host().is_owner()).items()
        if (evenings := tables.in_book(db(), books.load(db(), key)))
    ]
    last = listed[0][0][0] if listed else None
    tonight = last and abs(time.time() // 60 - list(last.book.changes.values())[-1].at) < _ONE_NIGHT
    return render_template("home.html", listed=listed, playing=last and tonight and not last.evening.ended)


@views.get("/menu")
@views.get("/t/<secret>/menu", endpoint="evening_menu")
def menu() -> str:
    table = current_table() if "secret" in g else None
    return render_template("menu.html", table=table, has_photos=table and table.id in photos.used(db()))


@views.get("/new")
def new() -> str:
    last = _last_in(request.args["book"]) if "book" in request.args else last_table()
    goes_on = last and ("book" in request.args or not _is_over(last.book))
    return render_template("new.html", last=last, goes_on=goes_on, rules=_rules_of(last), rule_sets=own_rule_sets())


@views.post("/new")
def create() -> Response:
    goes_on = _last_in(field("book")) if field("book") else None
    last = goes_on or last_table()
    terms = rules_form.terms(_rules_of(last), own_rule_sets())

    def start(tap: Tap) -> Id:
        order = seats_form.people_typed(tap, request.form.getlist("player"), last.book if last else tap.book)
        seats = seats_form.first_seats(tap.book, order, terms.rules, goes_on.evening.seats if goes_on else None)
        return edits.start_evening(tap, date.today(), seats, terms, field("name"))

    with writing():
        key = act_on(goes_on.kept if goes_on else None, start)
        table = tables.in_book(db(), g.kept).get(key)
        if table and last and last.deck and last.deck in (deck.name for deck in shelf().decks()):
            tables.set_deck(db(), table.id, last.deck)
    return redirect(url_for("table.show", secret=table.secret) if table else url_for("home.show"), 303)


def _last_in(book_id: str) -> Table:
    kept = next((one for one in own_books() if str(one.id) == book_id), None)
    if kept is None or (last := tables.newest(db(), kept)) is None:
        raise Missing("no_book")
    return last


def _is_over(book: Book) -> bool:
    """Next year's Dashain starts a book of its own, unless money is still owed."""
    return date.today() - book.evenings[-1].day > _ONE_FESTIVAL and not statements.balances(book)


def _rules_of(last: Table | None) -> Rules:
    return last.evening.terms.rules if last else Rules()
