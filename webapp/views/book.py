"""The book that an evening is in: its balances, its people, its evenings and its files."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from webapp.exchange import files, spreadsheets
from webapp.game import access, copying, statements
from webapp.game.actions import book as actions
from webapp.records.table import Table
from webapp.store import books, payments, tables
from webapp.web.context import act, current_book, current_table, db, sender, watching
from webapp.web.downloads import download
from webapp.web.forms import field
from webapp.words import messages

views = Blueprint("book", __name__)


@views.get("/book")
def show() -> str:
    table = current_table()
    book = books.by_id(db(), table.book_id)
    if book is None:
        own_books = [] if watching() else access.own_books(db(), sender())
        return render_template("book_start.html", table=table, books=own_books, others=_loose_evenings(table))
    evenings, made = tables.in_book(db(), book.id), payments.in_book(db(), book)
    found, loose_ends = statements.of_book(db(), book, evenings), statements.loose_ends(db(), evenings)
    return render_template(
        "book.html",
        table=table,
        book=book,
        evenings=evenings,
        statements=found,
        made=made,
        corrections=statements.corrections(db(), evenings, made),
        loose_ends=loose_ends,
        message=messages.of_book(book, evenings, found, loose_ends),
    )


@views.get("/book/person")
def person() -> str | Response:
    table, book, name = current_table(), current_book(), request.args.get("name", "")
    found = [one for one in statements.of_book(db(), book, tables.in_book(db(), book.id)) if name in one.accounts]
    if not found:
        return _back()
    return render_template("book_person.html", table=table, name=name, statements=found)


@views.get("/book/edit")
def edit() -> str:
    table, book = current_table(), current_book()
    people = statements.people_in(book, tables.in_book(db(), book.id), payments.in_book(db(), book))
    return render_template("book_edit.html", table=table, book=book, people=people, others=_loose_evenings(table))


@views.post("/book")
def start() -> Response:
    act(actions.start_book, field("name"), _ticked())
    return _back()


@views.post("/book/join")
def join() -> Response:
    act(actions.join_book, scoring.whole_number(field("book")) or abort(400))
    return _back()


@views.post("/book/evenings")
def add_evenings() -> Response:
    act(actions.add_evenings, _ticked())
    return _back()


@views.post("/book/leave")
def leave() -> Response:
    act(actions.leave_book)
    return redirect(url_for("table.show"), 303)


@views.post("/book/name")
def rename() -> Response:
    act(actions.rename_book, field("name"))
    return _back()


@views.post("/book/merge")
def merge() -> Response:
    act(actions.merge_people, field("spelling"), field("person"))
    return redirect(url_for("book.edit"), 303)


@views.post("/book/unmerge")
def unmerge() -> Response:
    act(actions.unmerge_people, field("key"))
    return redirect(url_for("book.edit"), 303)


@views.get("/book.json")
def export_json() -> Response:
    return download(f"marriage-book-{current_table().day}.json", files.write(copying.of_book(db(), current_book())))


@views.get("/book.csv")
def export_csv() -> Response:
    book = current_book()
    found = statements.of_book(db(), book, tables.in_book(db(), book.id))
    return download(f"marriage-book-{current_table().day}.csv", spreadsheets.of_book(found))


def _loose_evenings(table: Table) -> list[Table]:
    own = [] if watching() else access.own_evenings(db(), sender())
    return [other for other in own if other.book_id is None and other.id != table.id]


def _ticked() -> list[int]:
    return request.form.getlist("evening", type=int)


def _back() -> Response:
    return redirect(url_for("book.show"), 303)
