"""The log of who changed what, undoing any of it, and answering the book's questions."""

from itertools import islice

from flask import Blueprint, g, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.book import log, questions
from webapp.book.tap import Tap
from webapp.store import tables
from webapp.web import forms
from webapp.web.acting import act
from webapp.web.context import current_table, db
from webapp.web.forms import field

views = Blueprint("log", __name__)

PER_PAGE = 25
_MOST_PAGES = 1_000_000


@views.get("/log", defaults={"whole_book": False})
@views.get("/book/log", defaults={"whole_book": True})
def show(whole_book: bool) -> str:
    table, page = current_table(), min(max(request.args.get("page", 1, type=int), 1), _MOST_PAGES)
    every = log.entries(table.book, None if whole_book else table.uid)
    found = list(islice(every, (page - 1) * PER_PAGE, page * PER_PAGE + 1))
    return render_template(
        "log.html",
        table=table,
        entries=found[:PER_PAGE],
        moves=log.moved(table.book, found[:PER_PAGE]),
        whole_book=whole_book,
        page=page,
        more=len(found) > PER_PAGE,
    )


@views.post("/log/<entry_id>/undo")
def undo(entry_id: str) -> Response:
    act(_undo, entry_id)
    return _back()


@views.post("/questions")
def answer() -> Response:
    act(questions.answer, field("question"), request.form.get("option", -1, int))
    return _back()


def _undo(tap: Tap, entry_id: str) -> None:
    log.undo(tap, entry_id)


def _back() -> Response:
    """The tap may have deleted the evening in the address."""
    if tables.by_secret(db(), g.secret):
        return redirect(forms.own_path(field("back"), url_for("table.show")), 303)
    newest = tables.newest(db(), g.kept)
    return redirect(url_for("table.show", secret=newest.secret) if newest else url_for("home.show"), 303)
