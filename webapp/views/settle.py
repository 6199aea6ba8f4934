"""Settling up, exporting, and ending or reopening an evening."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

import scoring
from webapp.exchange import evening_file, reports
from webapp.game import ledger
from webapp.game.actions import evening as actions
from webapp.records.table import Table
from webapp.store import rounds
from webapp.web.context import act, current_table, db
from webapp.web.forms import field

views = Blueprint("settle", __name__)


@views.get("/settle")
def show() -> str:
    table = current_table()
    totals = ledger.totals(db(), table)
    begun = [round_ for round_ in rounds.drafts(db(), table) if round_.is_begun]
    message = reports.as_message(table, totals)
    owed = scoring.fewest_payments(totals.points)
    return render_template("settle.html", table=table, totals=totals, owed=owed, unscored=begun, message=message)


@views.post("/ended")
def set_ended() -> Response:
    ended = field("ended") == "yes"
    act(actions.set_ended, ended)
    return redirect(url_for("settle.show" if ended else "table.show"), 303)


@views.get("/evening.csv")
def export_csv() -> Response:
    table = current_table()
    return _download(table, reports.as_csv(db(), table), "csv", "text/csv")


@views.get("/evening.json")
def export_json() -> Response:
    table = current_table()
    return _download(table, evening_file.export(table).encode(), "json", "application/json")


def _download(table: Table, content: bytes, suffix: str, mimetype: str) -> Response:
    disposition = f"attachment; filename=marriage-{table.day}.{suffix}"
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})
