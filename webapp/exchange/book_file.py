"""A book as JSON, out and back in. Each of its evenings is an evening file."""

from typing import Any

from webapp.exchange import evening_file, fields, history
from webapp.exchange.fields import get
from webapp.game import names
from webapp.records.book import spelling_key
from webapp.records.copies import BookCopy
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

FORMAT = "marriage-book"
VERSION = 1


def to_data(book: BookCopy) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": book.uid,
        "name": book.name,
        "merges": dict(book.merges),
        "payments": [history.payment_data(payment) for payment in book.payments],
        "log": [history.logged_data(logged) for logged in book.log],
        "evenings": [evening_file.to_data(evening) for evening in book.evenings],
    }


def from_data(data: dict[str, Any]) -> BookCopy:
    """For use within `fields.at`."""
    fields.check_version(data, VERSION)
    fields.only(data, "format", "version", "id", "name", "merges", "payments", "log", "evenings")
    evenings = []
    for number, entry in enumerate(get(data, "evenings", list), 1):
        with fields.at(_("Evening {n}", n=number)):
            evenings.append(evening_file.from_data(entry))
    if not evenings:
        raise Refusal(_("the book has no evenings."))
    fields.check_distinct([evening.uid for evening in evenings])
    merges = get(data, "merges", dict, {})
    return BookCopy(
        uid=fields.uid(data),
        name=names.short_text(get(data, "name", str, ""), names.MAX_TITLE),
        merges={_key(spelling): names.player_name(get(merges, spelling, str)) for spelling in merges},
        evenings=evenings,
        payments=history.payments_in(data, names.player_name),
        log=history.log_in(data),
    )


def _key(spelling: str) -> str:
    return spelling_key(names.short_text(spelling, 4 * names.MAX_NAME))  # folding can lengthen a name
