"""How everyone has played, in one evening or over its book."""

from flask import Blueprint, render_template

from webapp.game import ledger, statistics
from webapp.game.people import People
from webapp.store import tables
from webapp.web import charts
from webapp.web.context import current_book, current_table, db

views = Blueprint("statistics", __name__)


@views.get("/statistics")
def of_evening() -> str:
    table = current_table()
    chart = charts.chart(ledger.running_totals(db(), table, charts.MOST_STEPS))
    return render_template(
        "statistics.html", table=table, book=None, records=statistics.records(db(), [table]), chart=chart
    )


@views.get("/book/statistics")
def of_book() -> str:
    table, book = current_table(), current_book()
    evenings = tables.in_book(db(), book.id)
    name_of = People(book, evenings).name_of
    chart = charts.chart(statistics.points_by_evening(db(), evenings, name_of))
    records = statistics.records(db(), evenings, name_of)
    return render_template("statistics.html", table=table, book=book, records=records, chart=chart)
