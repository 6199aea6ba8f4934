"""Settling up: payments, rounding and fouls left over; exporting; ending or reopening an evening."""

from decimal import Decimal
from typing import get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from scoring.balances import Transfer
from scoring.formats.amounts import parse_amount
from webapp.exchange import files, spreadsheets
from webapp.game import copying, fouls, ledger, statements
from webapp.game.actions import evening, money
from webapp.records.table import FoulRuling
from webapp.store import books, payments, rounds, tables
from webapp.web import forms
from webapp.web.context import act, current_table, db
from webapp.web.downloads import download
from webapp.web.forms import field
from webapp.words import messages

views = Blueprint("settle", __name__)


@views.get("/settle")
def show() -> str:
    table = current_table()
    book = books.by_id(db(), table.book_id)
    totals, tonight = ledger.totals(db(), table), statements.of_evening(db(), table)
    return render_template(
        "settle.html",
        table=table,
        totals=totals,
        tonight=tonight,
        book=book,
        over_book=statements.of_book(db(), book, tables.in_book(db(), book.id)) if book else [],
        settled_in_book=statements.settled_in_book(db(), table, book),
        corrections=statements.corrections_at(db(), table, book),
        made=payments.of_table(db(), table),
        fouls=list(fouls.of_last_round(db(), table)),
        unscored=[round_ for round_ in rounds.drafts(db(), table) if round_.is_begun],
        message=messages.of_evening(table, totals, tonight),
    )


@views.post("/payments")
def pay() -> Response:
    transfer = Transfer(field("payer"), field("payee"), parse_amount(field("amount")))
    act(money.record_payment, transfer, request.form.get("currency", ""), field("over") == "book")
    return _back()


@views.post("/payments/<id:payment_id>/remove")
def remove_payment(payment_id: int) -> Response:
    act(money.remove_payment, payment_id)
    return _back()


@views.post("/coin")
def set_coin() -> Response:
    act(money.set_coin, parse_amount(field("coin")) if field("coin") else Decimal(0))
    return _back()


@views.post("/fouls/<id:player_id>")
def rule_on_foul(player_id: int) -> Response:
    rulings: list[FoulRuling] = [ruling for ruling in get_args(FoulRuling) if ruling == field("ruling")] or abort(400)
    act(money.rule_on_foul, player_id, rulings[0])
    return _back()


@views.post("/ended")
def set_ended() -> Response:
    ended = field("ended") == "yes"
    act(evening.set_ended, ended)
    return redirect(url_for("settle.show" if ended else "table.show"), 303)


@views.get("/evening.csv")
def export_csv() -> Response:
    table = current_table()
    return download(f"marriage-{table.day}.csv", spreadsheets.of_evening(db(), table))


@views.get("/evening.json")
def export_json() -> Response:
    table = current_table()
    return download(f"marriage-{table.day}.json", files.write(copying.of_evening(db(), table)))


def _back() -> Response:
    return redirect(forms.own_path(field("back"), url_for("settle.show")), 303)
