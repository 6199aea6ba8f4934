"""Send to the family, and what a relative does with the link: watch, say who they are, or take over."""

import re
import time
from datetime import datetime
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from werkzeug import Response

from webapp.book import link, statements
from webapp.book.refusal import Forbidden, Refused
from webapp.book.values import Id
from webapp.exchange import family_link
from webapp.exchange.family_link import MOST_IN_LINK, MOST_IN_MESSAGE, MOST_IN_QR_CODE, Maker
from webapp.store import books, received, tables
from webapp.store.books import Kept
from webapp.store.received import Received
from webapp.store.tables import Table
from webapp.web import forms, links, receiving
from webapp.web.context import current_table, db, host, open_to_watchers, own_books, writing
from webapp.web.device import device
from webapp.web.downloads import download
from webapp.words import changes, dates, post
from webapp.words.i18n import _
from webapp.words.refusals import refusal

views = Blueprint("sharing", __name__)

_EVENING = "/t/<secret>"
_SECRET = re.compile(r"/t/([\w-]{1,64})", re.ASCII)
_CAUSES = {
    "no_link",
    "own_address",
    "altered_change",
    *(f"packet_{one}" for one in ("cut", "altered", "newer", "too_big")),
}
_STARTS_SCORES = {"home.new", "home.create"}


@views.get(f"{_EVENING}/send")
def send() -> str:
    table, maker = current_table(), _maker()
    text = post.text(table.book, table.uid)
    sent = maker.within(MOST_IN_LINK, MOST_IN_MESSAGE - _length(f"{text}\n\n"))
    if _length(text) > (room := MOST_IN_MESSAGE - _length(f"\n\n{sent.address}")):
        text = _cut(post.text(table.book, table.uid, room - _length(text) + len(text)), room)
    message = f"{text}\n\n{sent.address}"
    scanned = maker.within(MOST_IN_QR_CODE)
    return render_template("sharing/send.html", table=table, message=message, sent=sent, scanned=scanned)


@views.get(f"{_EVENING}/book.txt")
def as_file() -> Response:
    """Share sheets take a .txt, and refuse .json. No file holds a key or a secret."""
    maker = _maker()._replace(site=host().site(), keys=b"")
    about = _("A book of Marriage Scorer. Open the scorer, tap Paste a link, and choose this file.")
    return download(f"marriage-book-{maker.evening.day}.txt", f"{about}\n\n{maker.whole()}\n".encode())


@views.get("/paste")
def paste() -> str:
    cause = request.args.get("cause", "")
    return render_template("sharing/paste.html", cause=refusal(Refused(cause)) if cause in _CAUSES else "")


@views.post("/paste")
def open_link() -> Response:
    """A refusal has an address of its own, since a link that was tapped has no page to show it on."""
    try:
        return _open(request.form.get("link", ""))
    except Refused as refused:
        if refused.code not in _CAUSES:
            raise
        return redirect(url_for("sharing.paste", cause=refused.code), 303)


@views.get("/standings")
def standings() -> str:
    """All that a link has room for where one evening is too long."""
    return render_template("sharing/standings.html", standings=link.read(request.args.get("of", "")).standings)


@views.post(f"{_EVENING}/me")
@open_to_watchers
def say_who() -> Response:
    """It is also the name on this browser's changes and links."""
    person = current_table().book.people.by_id.get(forms.field("person"))
    session["who"] = current_table().book.of_evening("").value("person", person.id).name if person else ""
    return redirect(forms.own_path(forms.field("back"), url_for("table.show")), 303)


@views.post(f"{_EVENING}/keep")
@open_to_watchers
def keep_score() -> Response:
    if g.secret != current_table().secret:
        raise Forbidden("watching")
    if host().in_chat_app():
        return redirect(url_for("sharing.leave_with_book") + _handed_on(), 303)
    with writing():
        books.set_watching(db(), current_table().kept.id, False)
    starts = forms.field("then") == "start"
    return redirect(url_for("home.new", book=current_table().kept.id) if starts else url_for("table.show"), 303)


@views.get("/browser")
@views.get(f"{_EVENING}/browser", endpoint="leave_with_book")
def leave() -> str:
    """Scores kept in a chat app's own browser would be stranded there."""
    address = host().site() + (_handed_on() if "secret" in g and not host().shared else "")
    parts = urlsplit(address)
    intent = f"intent:{address.partition(':')[2]}#Intent;scheme={parts.scheme};end"
    return render_template("sharing/leave.html", address=address, intent=intent)


@views.before_app_request
def _no_new_scores_in_a_chat_app() -> Response | None:
    if request.endpoint in _STARTS_SCORES and host().in_chat_app() and not own_books():
        return redirect(url_for("sharing.leave"), 303)
    return None


@receiving.taken_in.connect
def _note_sender(_app: object, kept: Kept, source: dict[str, Any]) -> None:
    if "at" in source:
        received.note(db(), kept, source["from"], source["at"], source.get("keys", ""))


@views.app_template_global()
def newest_tables() -> list[Table]:
    """One of each book that this browser keeps."""
    return [table for kept in own_books() if (table := tables.newest(db(), kept))]


@views.app_template_global()
def watched_table() -> Table | None:
    """Of the book that was last opened, if this phone only watches it."""
    latest = [] if host().shared else list(books.listed(db(), device(), owner=True))[:1]
    return next((tables.newest(db(), kept) for key in latest if (kept := books.load(db(), key)).watching), None)


@views.app_template_global()
def own_balances(person: Id) -> dict[str, Decimal]:
    """By currency, over the book."""
    balances = statements.balances(current_table().book)
    return {currency: row[person] for currency, row in balances.items() if person in row}


@views.app_template_global()
def came_from() -> Received | None:
    """For a book that this phone only watches."""
    kept = current_table().kept
    return received.latest(db(), kept) if kept.watching else None


@views.app_template_global()
def as_of(at: int, sender: str) -> str:
    when = dates.moment(datetime.fromtimestamp(at * 60).astimezone())
    return _("As of {time}, from {who}", time=when, who=sender)


def _open(text: str) -> Response:
    """A laptop's own link leads to its evening, and not to a copy."""
    secrets = _SECRET.findall(text)[-1:]
    if secrets and tables.by_secret(db(), secrets[0]) and (host().shared or not link.is_in(text)):
        return redirect(url_for("table.show", secret=secrets[0]), 303)
    if secrets and not link.is_in(text):
        raise Refused("own_address")
    opened = link.read(text)
    if not opened.packet:
        return redirect(url_for("sharing.standings", of=link.fragment(opened._replace(keys=b""))), 303)
    return receiving.receive(family_link.parcel_of(opened), watching=not host().shared)


def _maker() -> Maker:
    """A watcher hands the standings on under the name and the time that they came with."""
    table, came = current_table(), came_from()
    own = changes.phone(session.get("who") or table.kept.device[:4].upper())
    sender, at = (came.sender, came.at) if came else (own, int(time.time()) // 60)
    site = host().site() or links.for_phones(table.watch_secret)
    return Maker(site, table.book, table.evening, at, sender, host().link_keys(table.kept))


def _handed_on() -> str:
    """The whole book, with the keys that it came with, as a fragment."""
    maker, came = _maker(), came_from()
    return maker._replace(site="", keys=bytes.fromhex(came.keys) if came else maker.keys).whole()


def _length(text: str) -> int:
    """Chat apps count in UTF-16, where an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


def _cut(text: str, most: int) -> str:
    while _length(text) > most:
        text = text.rpartition("\n")[0]
    return text.rstrip()
