"""The log, undo and the notice of corrections, all read from the changes in the order in which they arrived."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from webapp.book import edits, statements
from webapp.book.book import Book
from webapp.book.changes import MONEY_KINDS, Change
from webapp.book.evening import TERMS
from webapp.book.refusal import Missing, Outdated
from webapp.book.statements import Balances
from webapp.book.tap import Tap
from webapp.book.values import KINDS, Id

_NEVER_UNDONE = ("person", "evening")
"""Once made. An evening that was started by mistake is deleted."""


class Entry(NamedTuple):
    """The changes of one tap. `end` is how many changes the book had with them."""

    changes: tuple[Change, ...]
    end: int

    @property
    def id(self) -> Id:
        return self.changes[0].id

    @property
    def at(self) -> datetime:
        return datetime.fromtimestamp(self.changes[0].at * 60).astimezone()


def entries(book: Book, evening: Id | None = None) -> Iterator[Entry]:
    """Newest first. Of what an upgrade made, only the older log's own entries are told."""
    tap: list[Change] = []
    for place, change in zip(range(len(book.changes), 0, -1), reversed(list(book.changes.values())), strict=True):
        if tap and (tap[0].device, tap[0].counter - tap[0].step) != (change.device, change.counter - change.step):
            yield from _told(book, Entry(tuple(tap), place + len(tap)), evening)
            tap = []
        tap.insert(0, change)
    yield from _told(book, Entry(tuple(tap), len(tap)), evening)


def _told(book: Book, entry: Entry, evening: Id | None) -> Iterator[Entry]:
    def is_memo(change: Change) -> bool:
        return change.kind == "memo" and (thing := book.thing(*change.thing)) is not None and thing.current is change

    if any((one.counter or is_memo(one)) and evening in (None, one.evening) for one in entry.changes):
        yield entry


def replaced(book: Book, change: Change) -> Change | None:
    """The version that held on its device when this was made."""
    return book.changes.get(change.replaces[0]) if change.replaces else None


def moved(book: Book, shown: Sequence[Entry]) -> dict[Id, Balances]:
    """How each of these entries moved the balances when it arrived."""
    changes, found = list(book.changes.values()), {}
    so_far, place = book.only(()), 0
    for entry in sorted(shown, key=lambda entry: entry.end):
        if any(one.kind in MONEY_KINDS for one in entry.changes):
            before = so_far.plus(changes[place : entry.end - len(entry.changes)])
            so_far, place = before.plus(entry.changes), entry.end
            found[entry.id] = statements.moves(before, so_far)
    return found


def is_undone(book: Book, entry: Entry) -> bool:
    last = entry.changes[-1]
    if last.kind == "memo":
        return bool(last.value and last.value.get("undone"))
    thing = book.thing(*last.thing)
    return bool(thing and thing.current.undo and thing.current.text != last.text)


def can_undo(book: Book, entry: Entry) -> bool:
    """Only while all that it set still holds, and this device has what it replaced."""
    return bool(undone := _to_undo(entry)) and all(
        one.counter
        and one.kind in KINDS
        and not (one.kind == "deleted" and one.value and one.value.taken_out)
        and (thing := book.thing(*one.thing))
        and thing.current.text == one.text
        and (replaced(book, one) or not one.replaces)
        for one in undone
    )


def undo(tap: Tap, entry_id: Id) -> Entry:
    """It is a tap like any other, so it travels, and can be undone in turn."""
    book = tap.book
    entry = next((one for one in entries(book) if one.id == entry_id), None)
    if entry is None:
        raise Missing("no_action")
    if is_undone(book, entry):
        return entry
    if not can_undo(book, entry):
        raise Outdated("built_on")
    tap.undoing = True
    for change in reversed(_to_undo(entry)):
        if change.evening and change.kind != "deleted":
            tap.evening(change.evening, even_if_ended=change.kind not in ("round", "seats", "dealer", *TERMS))
        value = old.value if (old := replaced(book, change)) else None
        if change.kind == "deleted" and change.is_none and value:
            edits.delete_evening(tap, change.evening, keeps_money=value.keeps_money)
        elif value is None:
            edits.put(tap, change.kind, change.evening, None, change.subject)
        else:
            tap.set(change.kind, change.evening, value, change.subject)
    if entry.end < len(book.changes) and statements.moves(book, tap.book):
        tap.asks = "older"
    return entry


def _to_undo(entry: Entry) -> list[Change]:
    made = [one for one in entry.changes if one.kind in _NEVER_UNDONE and not one.replaces]
    return [] if any(one.kind == "evening" for one in made) else [one for one in entry.changes if one not in made]


@lru_cache(maxsize=8)
def corrections(book: Book) -> Balances:
    """For each person who has paid or been paid: how far corrections to earlier play have since moved their balance."""
    places = {key: place for place, key in enumerate(book.changes)} if book.payments else {}
    last_paid = {one: places[paid.change.id] for paid in book.payments for one in paid.payment[:2]}
    found: Balances = {}
    tried: dict[frozenset[Id], Balances] = {frozenset(): {}}
    for person, since in last_paid.items():
        later = frozenset(
            one.id
            for one in islice(book.changes.values(), since + 1, None)
            if one.kind in MONEY_KINDS - {"payment", "answer"}
            and (one.replaces or one.kind in ("ruling", "deleted"))
            and places.get(one.subject or one.evening, 0) < since
        )
        if later not in tried:
            played_since = {key for key, place in places.items() if place > since and book.changes[key].subject == key}
            old = [one for one in book.changes.values() if not {one.subject, one.evening} & played_since]
            tried[later] = statements.moves(book.only(one for one in old if one.id not in later), book.only(old))
        for currency, moves in tried[later].items():
            if person in moves:
                found.setdefault(currency, {})[person] = moves[person]
    return found
