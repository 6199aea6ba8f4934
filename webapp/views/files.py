"""Files out and in: exports, the backup, importing, and the preview of whatever has arrived."""

from datetime import date
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from webapp.book import link
from webapp.exchange import family_link, files, spreadsheets
from webapp.store import inbox, rule_sets
from webapp.store.books import Kept
from webapp.store.inbox import Parcel
from webapp.web import forms, receiving
from webapp.web.context import current_table, db, host, own_books, own_rule_sets
from webapp.web.device import device
from webapp.web.downloads import download
from webapp.web.upkeep import upkeep
from webapp.words import news
from webapp.words.i18n import _

views = Blueprint("files", __name__)

_EVENING = "/t/<secret>"


@views.get(f"{_EVENING}/files")
def of_evening() -> str:
    return render_template("files.html", table=current_table())


@views.get(f"{_EVENING}/evening.json")
def evening_json() -> Response:
    table = current_table()
    return download(f"marriage-{table.evening.day}.json", files.of_evening(table.book, table.uid))


@views.get(f"{_EVENING}/evening.csv")
def evening_csv() -> Response:
    evening = current_table().evening
    return download(f"marriage-{evening.day}.csv", spreadsheets.of_evening(evening))


@views.get(f"{_EVENING}/book.json")
def book_json() -> Response:
    table = current_table()
    return download(f"marriage-book-{table.evening.day}.json", files.of_book(table.book))


@views.get(f"{_EVENING}/book.csv")
def book_csv() -> Response:
    table = current_table()
    return download(f"marriage-book-{table.evening.day}.csv", spreadsheets.of_book(table.book))


@views.get("/backup")
def backup() -> str:
    upkeep().back_up()
    backups = upkeep().backups.newest_first() if host().is_owner() else []
    return render_template("backup.html", has_books=bool(own_books()), backups=backups)


@views.get("/backup.json")
def backup_json() -> Response:
    books = [kept.book for kept in reversed(own_books()) if kept.book.every_evening]
    return download(f"marriage-backup-{date.today()}.json", files.backup(books, own_rule_sets()))


@views.post("/import")
def import_file() -> Response:
    upload = forms.upload("evening")
    name = upload.filename or ""
    text = files.text_of(upload.read(files.MAX_BYTES + 1), name)
    if link.is_in(text) and not text.lstrip().startswith("{"):  # a title or a note may look like a link
        return receiving.receive(family_link.from_text(text), watching=not host().shared)
    here = [kept.book for kept in own_books()]
    return receiving.receive(files.read(text, name, here), watching=host().in_chat_app())


@views.get("/arrived/<id:parcel_id>")
def preview(parcel_id: int) -> str | Response:
    if (parcel := inbox.get(db(), device(), parcel_id)) is None:
        return redirect(url_for("home.show"))
    arrivals = [receiving.arrival(changes) for changes in parcel.books]
    told = [one.news for one in arrivals]
    return render_template(
        "arrived.html",
        sender=parcel.source.get("from") or news.senders(told),
        brings=news.brings(told),
        books=[(one, each.moves) for one, each in zip(arrivals, told, strict=True) if one.here],
        in_link=" ".join(one.news_in_link(parcel) for one in arrivals).strip(),
        shown=_state(arrivals),
    )


@views.post("/arrived/<id:parcel_id>")
def accept(parcel_id: int) -> Response:
    parcel: Parcel | None = inbox.get(db(), device(), parcel_id)
    if parcel is None:  # a second tap
        return redirect(url_for("home.show"), 303)
    if request.form.get("shown") != _state([receiving.arrival(changes) for changes in parcel.books]):
        flash(_("The book has changed meanwhile. Look again."))
        return redirect(request.path, 303)
    return receiving.accept(parcel)


@receiving.taken_in.connect
def _restore_rule_sets(_app: object, kept: Kept, source: dict[str, Any]) -> None:
    """A backup takes nothing back, so rules that are here under the same name stay."""
    for name, rules in source.get("rule_sets", ()):
        known = [scoring.fold(one.name) for one in own_rule_sets()]
        if scoring.fold(name) not in known and len(known) < rule_sets.MOST:
            rule_sets.save(db(), device(), name, scoring.rules_from_dict(rules), kept.id, owner=host().is_owner())


def _state(arrivals: list[receiving.Arrival]) -> str:
    return forms.digest([sorted(one.news.moves.items()) for one in arrivals])
