"""The book that an evening is in: its balances, each person's account, and the family's names."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.book import edits, statements
from webapp.book.tap import Tap
from webapp.book.values import Id
from webapp.store import tables
from webapp.web.acting import act
from webapp.web.context import current_table, db
from webapp.web.forms import field

views = Blueprint("book", __name__)


@views.get("/book")
def show() -> str:
    table = current_table()
    evenings = tables.in_book(db(), table.kept)
    return render_template("book.html", table=table, evenings=evenings, statements=statements.of_book(table.book))


@views.get("/book/people/<person>")
def account(person: Id) -> str:
    table = current_table()
    return render_template(
        "account.html", table=table, person=table.book.people[person], statements=statements.of_book(table.book)
    )


@views.get("/book/family")
def family() -> str:
    return render_template("family.html", table=current_table())


@views.post("/book/family")
def rename() -> Response:
    def rename(tap: Tap) -> None:
        edits.set_title(tap, "", field("title"))
        for one in tap.before.people.all:
            typed = field(f"name-{one.id}"), field(f"nepali-{one.id}")
            if f"name-{one.id}" in request.form and typed != (one.name, one.nepali):
                edits.rename_person(tap, one.id, *typed)

    act(rename)
    return redirect(url_for("book.show"), 303)


@views.post("/book/merge")
def merge() -> Response:
    act(edits.merge_people, field("person"), field("spelling"))
    return redirect(url_for("book.family"), 303)


@views.post("/book/separate")
def separate() -> Response:
    act(edits.say, "both", current_table().book.people[field("person")].ids)
    return redirect(url_for("book.family"), 303)
