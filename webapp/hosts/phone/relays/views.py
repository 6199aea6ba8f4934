"""The page's exchange with the app, the mark, and the screen for stopping, a new link and withdrawing a phone."""

from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import date, datetime
from http import HTTPStatus
from itertools import islice
from typing import Any

from flask import Blueprint, Flask, abort, flash, redirect, render_template, request, url_for
from werkzeug import Response

from webapp.hosts.phone.facts import facts
from webapp.hosts.phone.relays import incoming, messages
from webapp.hosts.phone.relays.circle import Circle, Invitation, invitation
from webapp.hosts.phone.relays.outgoing import Channel
from webapp.store import books, relays
from webapp.store.books import Kept
from webapp.web import forms, receiving
from webapp.web.context import current_table, db, open_to_watchers, writing
from webapp.words import dates
from webapp.words.i18n import _, digits

views = Blueprint("relays", __name__)

_MOST_BOOKS, _MOST_CLOSED, _MOST_CHANNELS = 4, 2, 16
"""Relays allow a connection about twenty subscriptions."""


def register(app: Flask) -> None:
    app.register_blueprint(views)
    app.extensions["csrf"].exempt(exchange)  # on a phone, only the page itself can reach the app


@views.app_template_global()
def circle_of(kept: Kept) -> Circle | None:
    """None on a site that has no relays."""
    return Circle(db(), kept) if facts().relays else None


@views.app_template_global()
def step_of(kept: Kept) -> tuple[bool | None, str]:
    """Whether the book is in step, if that is known yet, and since when."""
    is_followed = kept.id in relays.shared_books(db())[:_MOST_BOOKS]
    is_in_step, since = facts().steps.get(str(kept.id), (None, 0)) if is_followed else (False, 0)
    when = datetime.fromtimestamp(since / 1000)
    return is_in_step, (digits(f"{when:%H:%M}") if when.date() == date.today() else dates.moment(when)) if since else ""


def link_keys(kept: Kept) -> bytes:
    return circle.for_link() if (circle := circle_of(kept)) else b""


def news_in_link(kept: Kept, source: Mapping[str, Any]) -> str:
    if not (link := _invitation(source)):
        return ""
    if (circle := Circle(db(), kept)).would_admit(link):
        return _("Once you accept, this book keeps in step with that phone: what it scores comes in by itself.")
    is_known = kept.watching or any(one.key == link.key for one in circle.keys)
    return "" if is_known else _("Once you accept, this book keeps in step through that link.")


@views.after_app_request
def _start_once_the_link_is_shown(response: Response) -> Response:
    """Its QR code is then there for anyone to scan."""
    if request.endpoint == "sharing.send" and response.status_code == HTTPStatus.OK and facts().relays:
        with writing():
            Circle(db(), current_table().kept).note_sent()
    return response


@views.post("/relays")
def exchange() -> dict[str, object]:
    """The page brings what has happened, and is told what the relays should hold. `shell/relays.js` has the shapes."""
    told: Any = request.get_json(force=True)
    refused: list[str] = []
    with writing():
        writes, before = db().total_changes, _revisions()
        if told["signer"]:
            relays.set_signer(db(), relays.Signer(*told["signer"]))
        for book_id in relays.shared_books(db()):
            if arrivals := [incoming.Arrived(*one[1:]) for one in told["arrived"] if one[0] == book_id]:
                refused += incoming.take_in(books.load(db(), book_id), arrivals)
            if book_id in told["stopped"] and (old := relays.consent(db(), book_id)) and old.stopped:
                relays.set_consent(db(), book_id, sent=old.sent, stopped=relays.STOPPED)
        circles = [Circle(db(), books.load(db(), key)) for key in relays.shared_books(db())[:_MOST_BOOKS]]
        channels = islice((one for circle in circles for one in _channels(circle, told["now"])), _MOST_CHANNELS)
        return {
            "secret": relays.signer(db()).secret,
            "channels": [_plan(one, set(told["known"]), told["read"]) for one in channels],
            "refused": refused,
            "marks": [relays.signer(db()).public, *(f"{circle.state}/{len(circle.trusted)}" for circle in circles)],
            "stored": db().total_changes > writes,
            "changed": _revisions() != before,
        }


@views.get("/t/<secret>/relays")
def show() -> str:
    if not facts().relays:
        abort(404)
    return render_template("relays/page.html", table=current_table())


@views.post("/t/<secret>/relays/<any(stop, resume, replace, withdraw):action>")
@open_to_watchers
def change(action: str) -> Response:
    with writing():
        circle = Circle(db(), current_table().kept)
        if action == "stop":
            circle.stop()
        elif action == "resume":
            circle.resume()
        elif action == "withdraw":
            circle.withdraw(forms.field("phone"))
        elif circle.keys and not circle.kept.watching and forms.field("keys") == str(len(circle.keys)):
            circle.replace_link()
            flash(_("The old link is shut out. Send the family the new one."))
    return redirect(url_for("relays.show"), 303)


@receiving.taken_in.connect
def _take_link(_app: object, kept: Kept, source: Mapping[str, Any]) -> None:
    if link := _invitation(source):
        if (circle := Circle(db(), kept)).would_admit(link) and not (kept.watching or circle.is_paused):
            flash(_("This book now keeps in step with that phone."))
        circle.take(link)


def _invitation(source: Mapping[str, Any]) -> Invitation | None:
    return invitation(source) if facts().relays else None


def _revisions() -> dict[int, str]:
    return dict(db().execute("SELECT id, revision FROM books").fetchall())


def _channels(circle: Circle, now: int) -> Iterator[Channel]:
    if not circle.is_paused or (circle.consent and circle.consent.stopped == relays.STOPPING):
        closed = [one for one in circle.keys if one not in circle.open_keys][:_MOST_CLOSED]
        channels = (Channel(circle, one.key, now) for one in (*circle.open_keys, *closed))
        yield from (one for one in channels if one.is_open or one.events or one.head())


def _plan(channel: Channel, known: Set[str], read: Sequence[object]) -> dict[str, object]:
    """Nothing is drafted until a relay has been read: it may have these changes, or say that the link is replaced."""
    circle, book_id = channel.circle, channel.circle.kept.id
    is_read = channel.filter() in read
    drafts = [*channel.pages(), *filter(None, [channel.head()])] if is_read else []
    has_heard = circle.speaks or any(event.author != circle.own for event in channel.events)
    return {
        "name": f"{book_id}/{channel.topic}",
        "book": book_id,
        "key": channel.key,
        "topic": channel.topic,
        "cipher": messages.cipher(channel.key),
        "filter": channel.filter(),
        "events": {one.id: None if one.id in known else relays.signed(db(), book_id, one) for one in channel.events},
        "drafts": drafts,
        "isDrafted": is_read,
        "isLive": channel.is_live,
        "isStopping": circle.is_paused,
        "isWhole": channel.is_whole and has_heard,
    }
