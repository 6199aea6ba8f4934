"""Scored rounds: the score sheet, each one's sums, and removing or restoring one."""

import math

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from scoring import breakdown
from webapp.book import edits, figures
from webapp.book.values import Id
from webapp.web.acting import act
from webapp.web.context import current_table
from webapp.web.forms import field
from webapp.words import people, wording

views = Blueprint("history", __name__)

ROUNDS_PER_PAGE = 50


@views.get("/rounds")
def show() -> str:
    table = current_table()
    pages = max(1, math.ceil(len(table.evening.rounds) / ROUNDS_PER_PAGE))
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    rounds = table.evening.rounds[::-1][(page - 1) * ROUNDS_PER_PAGE : page * ROUNDS_PER_PAGE]
    return render_template("history.html", table=table, rounds=rounds, page=page, pages=pages)


@views.get("/rounds/<id:number>")
def result(number: int) -> str | Response:
    table = current_table()
    if (played := table.evening.numbered(number)) is None:  # its scoring may have been undone
        return redirect(url_for("table.show")) if number == len(table.evening.rounds) + 1 else abort(404)

    def name_of(person: Id) -> str:
        return table.book.people[person].name

    scored, notices = None, []
    try:
        scored = None if played.play.removed else figures.score(played.play, played.terms.rules, played.owed, name_of)
    except scoring.InputError as error:  # it came from another device, and moves no money
        notices = [wording.faults(error)]
    if awaited := table.evening.awaited.get(number):
        notices.append(wording.needs_more(people.names(table.book, *awaited)))
    return render_template(
        "result.html",
        table=table,
        round=played,
        result=scored,
        notices=notices,
        by_name={one.name: one for one in (table.book.people[each.person] for each in played.results)},
        sums={one.name: one for one in breakdown.breakdowns(scored)} if scored else {},
    )


@views.post("/rounds/<id:number>/removed")
def set_removed(number: int) -> Response:
    """The round goes by its id, since one that arrives from another device can take its number."""
    act(edits.set_removed, current_table().uid, field("round"), field("removed") == "yes")
    return redirect(url_for("history.result", number=number), 303)
