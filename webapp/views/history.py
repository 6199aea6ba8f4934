"""Finished rounds: their results, and editing, removing or restoring them."""

import math
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.game import counting
from webapp.game.evening import evening_of, rules_for
from webapp.records.table import Entry, Table, TableRound
from webapp.store import rounds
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
    round_ = rounds.finished_one(db(), table, number) or abort(404)
    rules = rules_for(table, number)
    return render_template(
        "result.html",
        table=table,
        round=round_,
        line=evening_of(table).line(number),
        warnings=counting.warnings(round_, rules),
        unasked=counting.awaited(round_, rules),
        edit=rounds.edit_of(db(), table, number),
    )


@views.post("/rounds/<id:number>/edit")
def edit(number: int) -> Response:
    with changing() as table:
        round_ = rounds.finished_one(db(), table, number) or abort(404)
        if round_.state == "removed":
            raise changed_elsewhere()
        under_way = rounds.edit_of(db(), table, number)
        absent = tuple(Entry(player, "out") for player in table.players if not round_.entry(player.id))
        copy = replace(round_, state="editing", entries=round_.entries + absent)
        round_id = under_way.id if under_way else rounds.insert(db(), table, copy)
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.post("/rounds/<id:number>/undo")
def undo(number: int) -> Response:
    with changing(ledger=True) as table:
        round_ = _at_rest(table, number)
        if field("to") == str(round_.replaces) and round_.replaces and round_.state == "scored":
            rounds.set_state(db(), round_.id, "replaced")
            rounds.set_state(db(), round_.replaces, "scored")
        elif field("to") != str(round_.id):  # a second tap finds it already undone
            raise changed_elsewhere()
    return _to_result(number)


@views.post("/rounds/<id:number>/remove")
def remove(number: int) -> Response:
    with changing(ledger=True) as table:
        rounds.set_state(db(), _at_rest(table, number).id, "removed")
    return _to_result(number)


@views.post("/rounds/<id:number>/restore")
def restore(number: int) -> Response:
    with changing(ledger=True) as table:
        rounds.set_state(db(), _at_rest(table, number).id, "scored")
    return _to_result(number)


def _at_rest(table: Table, number: int) -> TableRound:
    if rounds.edit_of(db(), table, number):
        raise Stale(_("Round {n} is being edited. The totals change only when the edit is saved.", n=number))
    return rounds.finished_one(db(), table, number) or abort(404)


def _to_result(number: int) -> Response:
    return redirect(url_for("history.result", number=number), 303)
