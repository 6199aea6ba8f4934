"""Joining two books, and taking an evening out of one."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.book import joining
from webapp.book.refusal import Missing
from webapp.book.tap import Tap
from webapp.store import books, tables
from webapp.store.books import Kept
from webapp.web.acting import act, author
from webapp.web.context import current_table, db, own_books, watching
from webapp.web.device import device
from webapp.web.forms import field

views = Blueprint("joining", __name__)


@views.get("/book/join")
def show() -> str:
    table, others = current_table(), _others()
    other = next(iter(others.values())) if len(others) == 1 else others.get(request.args.get("book", ""))
    matches = joining.likely_matches(table.book, other.book) if other else {}
    return render_template("joining.html", table=table, others=others, other=other, matches=matches)


@views.post("/book/join")
def join() -> Response:
    def join(tap: Tap) -> None:
        if (other := _others().get(field("book"))) is None:
            raise Missing("no_book")
        joining.join(tap, other.book, {one.id: field(one.id) for one in other.book.people.all})
        books.absorb(db(), current_table().kept.id, other.id)

    act(join)
    return redirect(url_for("book.show"), 303)


@views.post("/book/leave")
def take_out() -> Response:
    def take_out(tap: Tap) -> None:
        table, new = current_table(), books.create(db())
        joining.take_out(tap, table.uid)
        copy = Tap(new.book, author(new))
        tables.move(db(), table, new.id, joining.copy_evening(copy, table.book, table.uid))
        books.save(db(), new, copy.book, device())
        books.join(db(), new.id, device(), watching=False)

    act(take_out)
    return redirect(url_for("table.show"), 303)


def _others() -> dict[str, Kept]:
    """A book that has one of this one's evenings is a copy of it, and is imported rather than joined."""
    here = current_table().book.every_evening.keys()
    own = [] if watching() else own_books()
    return {str(one.id): one for one in own if one.book.evenings and not here & one.book.every_evening.keys()}
