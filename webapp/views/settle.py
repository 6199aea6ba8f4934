"""Settling up, exporting, and ending or reopening an evening."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from webapp.exchange import evening_file, reports
from webapp.game.evening import evening_of
from webapp.records.table import Table
from webapp.store import rounds, tables
from webapp.web.context import changing, current_table, db
from webapp.web.forms import field

views = Blueprint("settle", __name__)


@views.get("/settle")
def show() -> str:
    table = current_table()
    evening = evening_of(table)
    begun = [
        round_ for round_ in rounds.drafts(db(), table) if round_.winner or any(one.hand for one in round_.entries)
    ]
    message = reports.as_message(table, evening)
    return render_template("settle.html", table=table, ledger=evening.ledger, unscored=begun, message=message)


@views.post("/ended")
def set_ended() -> Response:
    ended = field("ended") == "yes"
    with changing(even_if_ended=True) as table:
        tables.set_ended(db(), table, ended)
    return redirect(url_for("settle.show" if ended else "table.show"), 303)


@views.get("/evening.csv")
def export_csv() -> Response:
    table = current_table()
    return _download(table, reports.as_csv(table, evening_of(table)), "csv", "text/csv")


@views.get("/evening.json")
def export_json() -> Response:
    table = current_table()
    return _download(table, evening_file.export(table).encode(), "json", "application/json")


def _download(table: Table, content: bytes, suffix: str, mimetype: str) -> Response:
    disposition = f"attachment; filename=marriage-{table.day}.{suffix}"
    return Response(content, mimetype=mimetype, headers={"Content-Disposition": disposition})
