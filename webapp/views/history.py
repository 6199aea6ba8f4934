"""Finished rounds: their results, and editing, removing or restoring them."""

import math

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from scoring import breakdown
from webapp.game import counting, ledger
from webapp.game.actions import history as actions
from webapp.store import log, rounds
from webapp.web.context import act, current_table, db

views = Blueprint("history", __name__)

ROUNDS_PER_PAGE = 50


@views.get("/rounds")
def show() -> str:
    table = current_table()
    pages = max(1, math.ceil((rounds.next_number(db(), table) - 1) / ROUNDS_PER_PAGE))
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    lines = ledger.lines(db(), table, ROUNDS_PER_PAGE, (page - 1) * ROUNDS_PER_PAGE)
    totals = ledger.totals(db(), table)
    return render_template("history.html", table=table, lines=lines, totals=totals, page=page, pages=pages)


@views.get("/rounds/<id:number>")
def result(number: int) -> str | Response:
    table = current_table()
    round_ = rounds.finished_one(db(), table, number)
    if round_ is None:  # its scoring may have been undone
        return redirect(url_for("table.show")) if number == rounds.next_number(db(), table) else abort(404)
    rules = ledger.rules_for(db(), table, number)
    scored = ledger.score(db(), table, round_) if round_.state == "scored" else None
    return render_template(
        "result.html",
        table=table,
        round=round_,
        result=scored,
        total_maal=breakdown.total_maal(scored) if scored else 0,
        sums={one.name: one for one in breakdown.breakdowns(scored)} if scored else {},
        warnings=counting.warnings(round_, rules),
        unasked=counting.awaited(round_, rules),
        edit=rounds.edit_of(db(), table, number),
        last_change=log.last_in_round(db(), table, number, ["major"]),
    )


@views.post("/rounds/<id:number>/edit")
def edit(number: int) -> Response:
    return redirect(url_for("round.show", round_id=act(actions.start_edit, number)), 303)


@views.post("/rounds/<id:number>/remove")
def remove(number: int) -> Response:
    act(actions.remove_round, number)
    return _to_result(number)


@views.post("/rounds/<id:number>/restore")
def restore(number: int) -> Response:
    act(actions.restore_round, number)
    return _to_result(number)


def _to_result(number: int) -> Response:
    return redirect(url_for("history.result", number=number), 303)
