"""A table's own screen: the totals, the chart, and the way in for other phones."""

from functools import lru_cache

import segno
from flask import Blueprint, Response, abort, render_template, request, url_for

from webapp.game.evening import evening_of
from webapp.store import photos, rounds
from webapp.web import drawing
from webapp.web.context import current_table, db, host

views = Blueprint("table", __name__)


@views.get("/")
def show() -> str:
    table = current_table()
    evening = evening_of(table)
    entries = evening.ledger.entries
    totals = {name: [0, *(entry.totals[name] for entry in entries)] for name in evening.ledger.totals}
    link = _link_for_phones()
    return render_template(
        "table.html",
        table=table,
        evening=evening,
        chart=drawing.chart(totals) if entries else None,
        drafts=rounds.drafts(db(), table),
        number=rounds.next_number(db(), table),
        link=link,
        qr=_qr_svg(link),
    )


@views.get("/pulse")
def pulse() -> Response:
    """Phones poll this, and fetch their page again when it has changed."""
    return Response(str(current_table().revision), mimetype="text/plain")


@views.get("/photos/<id:photo_id>")
def photo(photo_id: int) -> Response:
    jpeg = photos.jpeg(db(), current_table(), photo_id) or abort(404)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})


def _link_for_phones() -> str:
    return (host().origin_for_phones() or request.host_url.rstrip("/")) + url_for("table.show")


@lru_cache(maxsize=32)
def _qr_svg(link: str) -> str:
    return segno.make_qr(link).svg_inline(light="#fff", omitsize=True)
