"""Takes in events that the page has verified and decrypted."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from webapp.book.book import Book
from webapp.book.refusal import Refused
from webapp.hosts.phone.relays import messages
from webapp.hosts.phone.relays.circle import Circle
from webapp.hosts.phone.relays.messages import Head
from webapp.store import books, limits, relays
from webapp.store.books import Kept
from webapp.store.relays import Event
from webapp.web.context import db, tidy_up
from webapp.web.device import device

_MOST_EVENTS = 5_000
"""For one book."""


class Arrived(NamedTuple):
    key: str
    slot: str
    text: str
    event: dict[str, Any]


def take_in(kept: Kept, arrivals: Sequence[Arrived]) -> list[str]:
    """Gives the ids of those that should have been taken and could not be, so that the book is not in step."""
    before, refused, pages = Circle(db(), kept), [], []
    for one in (one for one in arrivals if _is_wanted(before, one) and _is_newer(before, one)):
        try:
            if len(before.events) > _MOST_EVENTS:
                raise ValueError("too many events")
            if isinstance(content := messages.read(one.text), Head):
                _store(kept, one, head=one.text)
            else:
                pages.append((one, content))
        except (ValueError, Refused):
            refused.append(one.event["id"])
    circle = Circle(db(), kept)
    if not set(circle.trusted) <= set(before.trusted):
        return refused  # a newcomer may have withdrawn someone: the page asks again, for the newcomer's events too
    book, taken = kept.book, []
    for one, changes in pages:
        if _is_wanted(circle, one) and any(each.key == one.key for each in circle.open_keys):
            try:
                book = _checked(kept, book.plus(changes))
                taken.append((one, " ".join(change.id for change in changes)))
            except Refused:
                refused.append(one.event["id"])
    db().execute("SAVEPOINT pages")
    try:
        tidy_up(books.save(db(), kept, book, device()))
    except limits.LimitReached:
        db().execute("ROLLBACK TO pages")
        return refused + [one.event["id"] for one, _ids in taken]
    for one, ids in taken:
        _store(kept, one, changes=ids)
    return refused


def _is_wanted(circle: Circle, one: Arrived) -> bool:
    return one.event["pubkey"] in (circle.trusted[:1] if circle.is_paused else circle.trusted)


def _is_newer(circle: Circle, one: Arrived) -> bool:
    """As a relay decides: the later, or else the lower id."""
    old = next((each for each in circle.events if each[:3] == (one.key, one.event["pubkey"], one.slot)), None)
    return old is None or (one.event["created_at"], old.id) > (old.created_at, one.event["id"])


def _checked(kept: Kept, book: Book) -> Book:
    """An evening counts in one book only, and to join two that are here takes a link and Accept."""
    new = book.things.keys() - kept.book.things.keys()
    if new and books.having(db(), [key for key in books.listed(db(), device(), owner=True) if key != kept.id], new):
        raise Refused("other_book")
    return book


def _store(kept: Kept, one: Arrived, changes: str = "", head: str = "") -> None:
    event = Event(one.key, one.event["pubkey"], one.slot, one.event["created_at"], one.event["id"], changes, head)
    relays.add_event(db(), kept.id, event, json.dumps(one.event))
