"""From the names that were typed or tapped to people in their seats, asking about whatever is in doubt."""

from collections.abc import Collection, Iterable, Sequence
from typing import NoReturn, cast, get_args

from flask import abort, make_response, render_template, request

import scoring
from scoring import Rules
from webapp.book import edits, names
from webapp.book.book import Book
from webapp.book.refusal import Refused
from webapp.book.tap import Tap
from webapp.book.values import Id, Rotation, Seats
from webapp.web.forms import field

USUAL_SEATS = 5


def people_typed(tap: Tap, fields: Iterable[str], family: Book, seated: Collection[Id] = ()) -> tuple[Id, ...]:
    """A field may hold a list of names. Someone who is new to this book keeps the spellings that `family` has."""
    known = tap.book.people
    typed = [name for text in fields for name in ([text] if known.named(text) else scoring.split_names(text))]
    if len(typed) + len(seated) > names.MAX_PLAYERS:
        raise Refused("table_size", n=names.MAX_PLAYERS)
    taken, found = {*seated, *(one.id for one in map(known.named, typed) if one)}, []
    for place, name in enumerate(typed):
        near = [
            one
            for one in known.all
            if one.id not in taken and any(own and scoring.names_are_near(own, name) for own in (one.name, one.nepali))
        ]
        if near and not known.named(name) and not field(f"same-{place}"):
            _ask("same_person.html", name=name, near=near, asked=f"same-{place}")
        same = next((one.id for one in near if one.id == field(f"same-{place}")), None)
        found.append(same or _person(tap, name, family))
        taken.add(found[-1])
    return tuple(found)


def first_seats(book: Book, order: tuple[Id, ...], rules: Rules, last: Seats | None) -> Seats:
    """The same people go on from where the last evening's bench stood."""
    if last and order == last.order and 2 <= len(order) - len(last.bench) <= rules.most_dealt_in:
        return last
    if "rotation" in request.form:
        return checked(Seats(order, tuple(one for one in order if field(f"out-{order.index(one)}")), rotation()), rules)
    if len(set(order)) == len(order) > rules.most_dealt_in:
        seats = max(USUAL_SEATS, rules.most_dealt_in - 1)
        _ask("who_sits_out.html", players=[book.people[one] for one in order], seats=seats)
    return Seats(order)


def checked(seats: Seats, rules: Rules) -> Seats:
    if not 2 <= len(seats.order) - len(seats.bench) <= rules.most_dealt_in:
        raise Refused("seats_taken", n=rules.most_dealt_in)
    return seats if seats.bench else seats._replace(rotation="")


def rotation() -> Rotation:
    return cast(Rotation, field("rotation")) if field("rotation") in get_args(Rotation) else abort(400)


def sent_again() -> Sequence[tuple[str, str]]:
    """What a question's page sends back with its answer."""
    fields = request.form.items(multi=True)
    return [(name, value) for name, value in fields if name not in ("csrf_token", "seen", "tab", "tap")]


def _person(tap: Tap, name: str, family: Book) -> Id:
    met = None if tap.book.people.named(name) else family.people.named(name)
    key = edits.person_named(tap, met.name if met else name)
    if met and met.nepali and not tap.book.people.named(met.nepali):
        edits.rename_person(tap, key, met.name, met.nepali)
    return key


def _ask(page: str, **values: object) -> NoReturn:
    """The tap is dropped, and is sent again with the answer."""
    abort(make_response(render_template(page, fields=sent_again(), **values)))
