"""Settling up: payments, rounding and fouls left over; ending or reopening an evening."""

from decimal import Decimal
from typing import cast, get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from webapp.book import edits, statements
from webapp.book.values import Id, Method, Ruling
from webapp.web import forms
from webapp.web.acting import act
from webapp.web.context import current_table
from webapp.web.forms import field

views = Blueprint("settle", __name__)


@views.get("/settle")
def show() -> str:
    """An evening that the book's payments may cover demands nothing of its own."""
    table = current_table()
    covered = statements.is_covered(table.book, table.evening)
    shown = statements.of_book(table.book) if covered else statements.of_evening(table.book, table.evening)
    return render_template("settle.html", table=table, over="book" if covered else "evening", statements=shown)


@views.get("/settle/pay", defaults={"over": "evening"})
@views.get("/book/pay", defaults={"over": "book"})
def new_payment(over: str) -> str:
    table = current_table()
    shown = statements.of_book(table.book) if over == "book" else statements.of_evening(table.book, table.evening)
    return render_template("payment.html", table=table, over=over, statements=shown, paid=None)


@views.post("/payments")
def pay() -> Response:
    evening, currency = "" if field("over") == "book" else current_table().uid, field("currency")
    amount = scoring.typed_payment(field("amount"), currency)
    act(edits.record_payment, evening, field("payer"), field("payee"), amount, currency, _method(), field("note"))
    return _back()


@views.get("/payments/<payment_id>")
def payment(payment_id: Id) -> str | Response:
    table = current_table()
    if (paid := next((one for one in table.book.payments if one.id == payment_id), None)) is None:
        return redirect(url_for("settle.show"))
    return render_template("payment.html", table=table, over=request.args.get("over"), paid=paid)


@views.post("/payments/<payment_id>")
def describe_payment(payment_id: Id) -> Response:
    act(edits.describe_payment, payment_id, _method(), field("note"))
    return _back()


@views.post("/payments/<payment_id>/remove")
def remove_payment(payment_id: Id) -> Response:
    act(edits.remove_payment, payment_id)
    return _back()


@views.post("/coin")
def set_coin() -> Response:
    """The book is rounded as its newest evening is."""
    table = current_table()
    evening = table.book.evenings[-1] if field("over") == "book" else table.evening
    coin = scoring.typed_payment(field("coin"), evening.terms.currency) if field("coin") else Decimal(0)
    act(edits.set_coin, evening.id, coin)
    return _back()


@views.post("/fouls/<person>")
def rule_on_foul(person: Id) -> Response:
    ruling = cast(Ruling, field("ruling")) if field("ruling") in get_args(Ruling) else None
    act(edits.rule_on_foul, current_table().uid, person, ruling)
    return _back()


@views.post("/ended")
def set_ended() -> Response:
    ended = field("ended") == "yes"
    act(edits.set_ended, current_table().uid, ended)
    return redirect(url_for("settle.show" if ended else "table.show"), 303)


def _method() -> Method:
    return cast(Method, field("method")) if field("method") in get_args(Method) else abort(400)


def _back() -> Response:
    return redirect(forms.own_path(field("back"), url_for("settle.show")), 303)
