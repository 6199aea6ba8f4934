"""Making two books one, and making an evening a book of its own."""

from collections.abc import Mapping

import scoring
from webapp.book import edits
from webapp.book.book import Book
from webapp.book.changes import MONEY_KINDS
from webapp.book.evening import TERMS
from webapp.book.refusal import Refused
from webapp.book.tap import Tap
from webapp.book.values import Deletion, Id, Name


def likely_matches(book: Book, other: Book) -> dict[Id, Id]:
    """Who in this book each of the other's people probably is: by the same name first, and then by a near one."""
    found = {one.id: same.id for one in other.people.all if (same := book.people.named(one.name))}
    for one in other.people.all:
        free = (each for each in book.people.all if each.id not in found.values())
        if one.id not in found and (
            near := next((each for each in free if scoring.names_are_near(each.name, one.name)), None)
        ):
            found[one.id] = near.id
    return found


def join(tap: Tap, other: Book, matches: Mapping[Id, Id]) -> None:
    """`matches` says who in this book each of the other's people is. The rest are new to it, whatever their names."""
    own = tap.book
    tap.book = own.plus(other.changes.values())
    tap.set("title", "", own.title or other.title or None)
    for person in other.people.all:
        match, namesake = own.people.by_id.get(matches.get(person.id, "")), own.people.named(person.name)
        if namesake and namesake != match and namesake.id != person.id:
            edits.say(tap, "both", (namesake.id, person.id))
        if match and match.id != person.id:
            edits.say(tap, "one", (*match.ids, *person.ids))
            if tap.book.people[match.id] != tap.book.people[person.id]:
                raise Refused("played_together", name=match.name, other=person.name)
    tap.asks = "join"


def take_out(tap: Tap, evening_id: Id) -> None:
    """From this book. `copy_evening` starts the new one."""
    if len(tap.book.evenings) == 1:
        raise Refused("last_in_book")
    tap.set("deleted", evening_id, Deletion(tap.evening(evening_id, even_if_ended=True).stamp, taken_out=True))
    tap.relies_on |= MONEY_KINDS
    tap.asks = "take_out"


def copy_evening(tap: Tap, book: Book, evening_id: Id) -> Id:
    """People and rounds keep their ids, which the photos on this device name."""
    evening = book.every_evening[evening_id]
    for person in evening.players:
        for one in person.ids:
            tap.set("person", "", Name(person.name, person.nepali), one)
        if len(person.ids) > 1:
            edits.say(tap, "one", person.ids)
    key = tap.add("evening", "", evening.day)
    for kind in ("title", "coin", "ended", "seats", "dealer", "brought", *TERMS):
        tap.set(kind, key, evening.things.value(kind))
    counted, after = {one.id: one.play for one in evening.rounds}, tuple[Id, ...]()
    for round_id in evening.lineage.order:
        tap.set("round", key, evening.things.all("round")[round_id].first.value, round_id, after)
        tap.set("round", key, counted.get(round_id), round_id)  # one that was undone may be where a rate begins
        tap.set("ruling", key, evening.things.value("ruling", round_id), round_id)
        after = (round_id,) if tap.book.thing("round", key, round_id) else after
    for paid in book.payments:
        if paid.evening == evening_id:
            tap.add("payment", key, paid.payment, tap.book.payment_lineage.latest)
    return key
