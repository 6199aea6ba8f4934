"""A table's own screen: the totals, the chart, and the way in for other phones."""

from flask import Blueprint, Response, render_template

from webapp.game import dealing, ledger, statements
from webapp.store import books, log, photos, rounds
from webapp.web import charts, links
from webapp.web.context import current_table, db, host

views = Blueprint("table", __name__)

_LATEST_ROUNDS = 3


@views.get("/")
def show() -> str:
    table = current_table()
    totals = ledger.totals(db(), table)
    book = books.by_id(db(), table.book_id)
    last_change = next(iter(log.of_table(db(), table, ["major"], 1)), None)
    corrections = statements.corrections_at(db(), table, book)
    link = links.for_phones() if host().shared else None
    return render_template(
        "table.html",
        table=table,
        totals=totals,
        dealer=dealing.dealer_now(db(), table),
        lines=ledger.lines(db(), table, _LATEST_ROUNDS),
        book=book,
        last_change=last_change,
        corrections=[pair for pair in corrections if pair[1] == last_change],
        chart=charts.chart(ledger.running_totals(db(), table, charts.MOST_STEPS)) if totals.rounds else None,
        drafts=rounds.drafts(db(), table),
        number=rounds.next_number(db(), table),
        link=link,
        qr=links.qr_svg(link) if link else None,
    )


@views.get("/pulse")
def pulse() -> Response:
    """Phones poll this, and fetch their page again when it has changed."""
    return Response(str(current_table().revision), mimetype="text/plain")


@views.get("/photos/<id:photo_id>")
def photo(photo_id: int) -> Response:
    if not (jpeg := photos.jpeg(db(), current_table(), photo_id)):
        return Response(render_template("photo_gone.svg"), 404, mimetype="image/svg+xml")  # browsers still draw it
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})
