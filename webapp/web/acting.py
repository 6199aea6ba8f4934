"""The one way from a form to a book.

A tap is refused to a watcher, acts once however often it is sent, is refused if its page has since been outdated, and
shows its effect first where the edit asks for that.
"""

import secrets
import time
from collections.abc import Callable
from itertools import islice
from typing import Concatenate, ParamSpec, TypeVar, cast

from flask import current_app, g, session

from scoring import whole_number
from webapp.book.changes import MONEY_KINDS, Change
from webapp.book.refusal import Forbidden, Outdated
from webapp.book.tap import Author, Tap
from webapp.store import books, database, requests
from webapp.store.books import Kept
from webapp.web import forms
from webapp.web.context import current_table, db, host, tidy_up, watching, writing
from webapp.web.device import device

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Overtaken(Exception):
    """Since the page was drawn, something changed what this tap changes or relies on."""

    def __init__(self, tap: Tap, by: Change) -> None:
        super().__init__(by.id)
        self.book, self.by = tap.before, by


class NeedsConsent(Exception):
    """Nothing was changed. `tap` is what would happen."""

    def __init__(self, tap: Tap) -> None:
        super().__init__(tap.asks)
        self.tap = tap


def act(
    edit: Callable[Concatenate[Tap, Arguments], Answer], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Answer:
    """On the book of the evening in the address. What else `edit` stores is in the same transaction.

    Its answer must be plain JSON.
    """
    with writing():
        if watching():
            raise Forbidden("watching")
        return act_on(current_table().kept, edit, *args, **kwargs)


def act_on(
    kept: Kept | None,
    edit: Callable[Concatenate[Tap, Arguments], Answer],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Answer:
    """On a book that the browser may change, or with none on a new one. `g.kept` is then the book as it was saved."""
    with writing():
        key = forms.digest((device(), forms.form_key(), getattr(edit, "__qualname__", "")))
        for book_id, answer in cast(list[tuple[int, Answer]], requests.answer_to(db(), key)):
            if book_id in books.listed(db(), device(), owner=host().is_owner()):
                g.kept = books.load(db(), book_id)
                return answer
            raise Outdated("no_table")
        kept = books.load(db(), kept.id) if kept else books.create(db())
        answer = edit(tap := Tap(kept.book, author(kept)), *args, **kwargs)
        if tap.made and "secret" in g:
            _check_current(tap)
        if tap.asks and tap.book is not tap.before and forms.field("agreed") != "yes":
            raise NeedsConsent(tap)
        g.kept = books.save(db(), kept, tap.book, device())
        books.join(db(), kept.id, device(), watching=False)
        requests.add(db(), key, tab(), (one.id for one in tap.made), (kept.id, answer))
        tidy_up(g.kept)
        g.pop("table", None)
        return answer


def author(kept: Kept) -> Author:
    """On the laptop many browsers are one device, so one that has not said whose it is goes by four characters."""
    by = session.get("who") or (forms.digest(device())[:4].upper() if host().shared else "")
    return Author(kept.device, current_app.config["RUN"], by, int(time.time()))


def tab() -> str:
    """Names the page that a form came from. Its own taps never outdate it."""
    return forms.digest((device(), forms.field("tab") or forms.field("seen").rpartition(".")[2] or forms.form_key()))


def page_stamp() -> str:
    """Every form sends this back as `seen`, to say which page it came from and what that page knew."""
    if "stamp" not in g:
        table = g.get("table")
        known = f"{len(table.book.changes)}.{database.restores(db())}" if table else "0."
        g.stamp = f"{known}.{secrets.token_urlsafe(9)}"
    return str(g.stamp)


def check_not_restored() -> None:
    """Ids that were given out after a backup may since have been given to other things."""
    if (stamp := forms.field("seen").split("."))[1:2] != [database.restores(db())] and len(stamp) == 3:
        raise Outdated("restored")


def _check_current(tap: Tap) -> None:
    """A preview that was agreed to showed the balances, so then all that moves them counts."""
    seen = max(whole_number(forms.field("seen").partition(".")[0]) or 0, 0)
    later = list(islice(tap.before.changes.values(), min(seen, len(tap.before.changes)), None))
    kinds = tap.relies_on | (MONEY_KINDS if forms.field("agreed") else set())
    things, scopes = {one.thing for one in tap.made}, {one.evening for one in tap.made}
    own = requests.made_by(db(), tab()) if later else set()
    for change in reversed(later):
        concerns = change.kind in kinds and ("" in scopes or change.evening in ("", *scopes))
        if change.id not in own and (concerns or change.thing in things):
            raise Overtaken(tap, change)
