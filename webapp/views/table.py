"""An evening's totals, its scoreboard and its statistics."""

from flask import Blueprint, Response, render_template

from webapp.book import statistics
from webapp.web import charts, drafting
from webapp.web.context import current_table

views = Blueprint("table", __name__)


@views.get("/")
def show() -> str:
    return render_template("table.html", table=current_table())


@views.get("/scoreboard")
def scoreboard() -> str:
    return render_template("scoreboard.html", table=current_table())


@views.get("/statistics", defaults={"whole_book": False})
@views.get("/book/statistics", defaults={"whole_book": True})
def show_statistics(whole_book: bool) -> str:
    table = current_table()
    evenings = table.book.evenings if whole_book else [table.evening]
    by_round = {one.number: {result.person: result.points for result in one.results} for one in table.evening.scored}
    steps = {number: one.points for number, one in enumerate(evenings, 1)} if whole_book else by_round
    records = statistics.records(evenings)
    chart = charts.chart(statistics.running_totals(steps, charts.MOST_STEPS)) if records else None
    return render_template("statistics.html", table=table, whole_book=whole_book, records=records, chart=chart)


@views.get("/pulse")
def pulse() -> Response:
    """Phones poll this, and fetch their page again when it has changed."""
    return Response(drafting.pulse(), mimetype="text/plain")
