"""Takes in what a file or a link carries. Whatever would change a book that is kept here is shown first."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from blinker import Signal
from flask import current_app, flash, redirect, url_for
from werkzeug import Response

from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.news import News, news
from webapp.book.refusal import Refused
from webapp.store import books, inbox, tables
from webapp.store.books import Kept
from webapp.store.inbox import Parcel
from webapp.web.context import db, host, tidy_up, writing
from webapp.web.device import device
from webapp.words import news as news_wording

taken_in = Signal()
"""Sent inside the transaction, for each book of a parcel, with `kept` and the parcel's `source`."""


class Arrival(NamedTuple):
    """`here` are the books that the changes belong to: several if they were joined elsewhere, none if it is new."""

    here: list[Kept]
    before: Book
    after: Book

    @property
    def news(self) -> News:
        return news(self.before, self.after)

    @property
    def needs_consent(self) -> bool:
        """One who only watches is asked once about each phone that has kept score."""
        changes_it = self.after is not self.before or len(self.here) > 1
        return changes_it and any(not kept.watching or self.has_new_phone for kept in self.here)

    @property
    def has_new_phone(self) -> bool:
        return not self.after.counters.keys() <= self.before.counters.keys()

    def news_in_link(self, parcel: Parcel) -> str:
        """Nobody admits or follows a phone unasked, even if it brings no change."""
        said = (host().news_in_link(kept, parcel.source) for kept in self.here)
        return next(filter(None, said), "")


def arrival(changes: Sequence[Change]) -> Arrival:
    """Books are the same if they share an evening. One that this browser may not change is never among them."""
    wanted, here = {one.evening for one in changes} - {""}, list[Kept]()
    keys = books.own(db(), device(), owner=host().is_owner(), watched_too=not host().shared)
    for kept in (books.load(db(), key) for key in books.having(db(), keys, wanted)):
        if not any(other.book.every_evening.keys() & kept.book.every_evening.keys() for other in here):
            here.append(kept)
    before = reduce(
        lambda book, kept: book.plus(kept.book.changes.values()), here[1:], here[0].book if here else Book()
    )
    after = before.plus(changes)
    if not after.every_evening:
        raise Refused("no_evenings")
    return Arrival(here, before, after)


def receive(parcel: Parcel, *, watching: bool = False) -> Response:
    """`watching` is for a book that is new here."""
    with writing():
        arrivals = [arrival(changes) for changes in parcel.books]
        if any(one.needs_consent or one.news_in_link(parcel) for one in arrivals):
            return redirect(url_for("files.preview", parcel_id=inbox.put(db(), device(), parcel)), 303)
    return accept(parcel, watching=watching)


def accept(parcel: Parcel, *, watching: bool = False) -> Response:
    """All of it or none."""
    told, last, is_first_sight = [], None, False
    with writing():
        for changes in parcel.books:
            found = arrival(changes)
            told.append(found.news)
            is_first_sight = watching and not found.here  # a relative has come to see the totals
            kept = found.here[0] if found.here else books.create(db(), watching=watching, guests=not host().is_owner())
            for other in found.here[1:]:
                books.absorb(db(), kept.id, other.id)
            kept = books.save(db(), kept, found.after, device())
            books.join(db(), kept.id, device(), watching=False)
            taken_in.send(current_app, kept=kept, source=parcel.source)
            tidy_up(kept)
            sent_from = parcel.source.get("evening", "") if told[-1].changes else ""
            last = tables.in_book(db(), kept).get(sent_from) or tables.newest(db(), kept)
        inbox.drop(db(), device())
    if not is_first_sight:
        flash(news_wording.taken_in(told))
    return redirect(url_for("table.show", secret=last.secret) if last and len(told) == 1 else url_for("home.show"), 303)
