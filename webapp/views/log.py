"""The log of who changed what, and undoing any of it."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.game.actions import undo as actions
from webapp.records.log import Weight
from webapp.store import log, tables
from webapp.web import forms
from webapp.web.context import act, current_book, current_table, db
from webapp.web.forms import field

views = Blueprint("log", __name__)

PER_PAGE = 40
_MOST_PAGES = 1_000_000


@views.get("/log", defaults={"whole_book": False})
@views.get("/book/log", defaults={"whole_book": True})
def show(whole_book: bool) -> str:
    table, every_tap = current_table(), request.args.get("taps") == "all"
    weights: list[Weight] = ["major", "draft"] if every_tap else ["major"]
    page = min(max(request.args.get("page", 1, type=int), 1), _MOST_PAGES)
    span = PER_PAGE + 1, (page - 1) * PER_PAGE
    book = current_book() if whole_book else None
    found = log.of_whole_book(db(), book.id, weights, *span) if book else log.of_table(db(), table, weights, *span)
    return render_template(
        "log.html",
        table=table,
        evenings={one.id: one for one in (tables.in_book(db(), book.id) if book else [table])},
        entries=found[:PER_PAGE],
        whole_book=whole_book,
        every_tap=every_tap,
        page=page,
        more=len(found) > PER_PAGE,
    )


@views.post("/log/<id:action_id>/undo")
def undo(action_id: int) -> Response:
    secret = act(actions.undo, action_id)
    if secret is None:
        return redirect(url_for("home.show"), 303)
    if secret != g.secret:
        return redirect(url_for("table.show", secret=secret), 303)
    return redirect(forms.own_path(field("back"), url_for("table.show")), 303)
