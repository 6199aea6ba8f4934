"""Finished rounds: their results, and editing, removing or restoring them."""

import math
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.game import rounds
from webapp.game.evening import evening_of, rules_for
from webapp.game.records import Entry, Sheet, Table
from webapp.store import sheets
from webapp.web.context import changing, current_table, db
from webapp.web.forms import field
from webapp.web.refusal import Stale, changed_elsewhere
from webapp.words.i18n import _

views = Blueprint("history", __name__)

ROUNDS_PER_PAGE = 50


@views.get("/rounds")
def show() -> str:
    table = current_table()
    newest_first = evening_of(table).lines[::-1]
    pages = max(1, math.ceil(len(newest_first) / ROUNDS_PER_PAGE))
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    lines = newest_first[(page - 1) * ROUNDS_PER_PAGE : page * ROUNDS_PER_PAGE]
    return render_template("history.html", table=table, lines=lines, page=page, pages=pages)


@views.get("/rounds/<id:number>")
def result(number: int) -> str:
    table = current_table()
    sheet = sheets.finished_one(db(), table, number) or abort(404)
    rules = rules_for(table, number)
    return render_template(
        "result.html",
        table=table,
        sheet=sheet,
        line=evening_of(table).line(number),
        warnings=rounds.warnings(sheet, rules),
        unasked=rounds.awaited(sheet, rules),
        edit=sheets.edit_of(db(), table, number),
    )


@views.post("/rounds/<id:number>/edit")
def edit(number: int) -> Response:
    with changing() as table:
        sheet = sheets.finished_one(db(), table, number) or abort(404)
        if sheet.state == "removed":
            raise changed_elsewhere()
        under_way = sheets.edit_of(db(), table, number)
        absent = tuple(Entry(player, "out") for player in table.players if not sheet.entry(player.id))
        copy = replace(sheet, state="editing", entries=sheet.entries + absent)
        sheet_id = under_way.id if under_way else sheets.insert(db(), table, copy)
    return redirect(url_for("sheet.show", sheet_id=sheet_id), 303)


@views.post("/rounds/<id:number>/undo")
def undo(number: int) -> Response:
    with changing(ledger=True) as table:
        sheet = _at_rest(table, number)
        if field("to") == str(sheet.replaces) and sheet.replaces and sheet.state == "scored":
            sheets.set_state(db(), sheet.id, "replaced")
            sheets.set_state(db(), sheet.replaces, "scored")
        elif field("to") != str(sheet.id):  # a second tap finds it already undone
            raise changed_elsewhere()
    return _to_result(number)


@views.post("/rounds/<id:number>/remove")
def remove(number: int) -> Response:
    with changing(ledger=True) as table:
        sheets.set_state(db(), _at_rest(table, number).id, "removed")
    return _to_result(number)


@views.post("/rounds/<id:number>/restore")
def restore(number: int) -> Response:
    with changing(ledger=True) as table:
        sheets.set_state(db(), _at_rest(table, number).id, "scored")
    return _to_result(number)


def _at_rest(table: Table, number: int) -> Sheet:
    if sheets.edit_of(db(), table, number):
        raise Stale(_("Round {n} is being edited. The totals change only when the edit is saved.", n=number))
    return sheets.finished_one(db(), table, number) or abort(404)


def _to_result(number: int) -> Response:
    return redirect(url_for("history.result", number=number), 303)
