"""Who is at the table: the seats, the bench and its rotation, the dealer, and those who join or leave."""

from collections.abc import Callable

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from webapp.book import edits
from webapp.book.refusal import Missing, Outdated, Refused
from webapp.book.tap import Tap
from webapp.book.values import Id, Seats
from webapp.web import seats_form
from webapp.web.acting import act
from webapp.web.context import current_table
from webapp.web.forms import field

views = Blueprint("players", __name__)


@views.get("/players")
def show() -> str:
    return render_template("players.html", table=current_table())


@views.post("/players")
def add() -> Response:
    """A newcomer waits if the table is full, or if others already do."""

    def joined(tap: Tap, seats: Seats) -> Seats:
        if not (new := seats_form.people_typed(tap, [field("name")], tap.book, seats.order)):
            raise Refused("no_name")
        is_full = len(seats.order) + len(new) > current_table().evening.terms.rules.most_dealt_in
        return seats._replace(order=seats.order + new, bench=seats.bench + new if seats.bench or is_full else ())

    return _reseat(joined)


@views.post("/players/rotation")
def rotate() -> Response:
    def rotating(_tap: Tap, seats: Seats) -> Seats:
        first_out = (current_table().evening.dealer,) if seats_form.rotation() else ()
        return seats._replace(rotation=seats_form.rotation(), bench=seats.bench or first_out)

    return _reseat(rotating)


@views.post("/players/<person>/resting")
def set_resting(person: Id) -> Response:
    def resting(_tap: Tap, seats: Seats) -> Seats:
        others = _without(seats.bench, person)
        return seats._replace(bench=(*others, person) if field("resting") == "yes" else others)

    return _reseat(resting, person)


@views.post("/players/<person>/seat")
def move(person: Id) -> Response:
    def moved(_tap: Tap, seats: Seats) -> Seats:
        place = max(seats.order.index(person) + (-1 if field("step") == "up" else 1), 0)
        others = _without(seats.order, person)
        return seats._replace(order=(*others[:place], person, *others[place:]))

    return _reseat(moved, person)


@views.post("/players/<person>/remove")
def remove(person: Id) -> Response:
    """What they have won or lost stays in the totals."""
    return _reseat(
        lambda _tap, seats: seats._replace(order=_without(seats.order, person), bench=_without(seats.bench, person)),
        person,
    )


@views.post("/players/<person>/deal")
def set_dealer(person: Id) -> Response:
    act(edits.set_dealer, current_table().uid, person)
    return redirect(url_for("players.show"), 303)


@views.get("/bench/<person>")
def choose_seat(person: Id) -> str | Response:
    table = current_table()
    if person not in table.evening.seats.bench:
        return redirect(url_for("table.show"))
    return render_template("swap.html", table=table, person=table.book.people[person])


@views.post("/bench/<person>")
def swap(person: Id) -> Response:
    """The two change chairs, so the deal and a rotation go on from there."""

    def swap(tap: Tap) -> None:
        evening, other = tap.evening(current_table().uid), {person: field("out"), field("out"): person}
        seats = evening.seats
        if person not in seats.bench or field("out") in seats.bench or field("out") not in seats.order:
            raise Outdated("bench_moved")
        order, bench = (tuple(other.get(one, one) for one in ids) for ids in (seats.order, seats.bench))
        edits.set_seats(tap, evening.id, seats._replace(order=order, bench=bench))
        edits.set_dealer(tap, evening.id, other.get(evening.dealer, evening.dealer))

    act(swap)
    return redirect(url_for("table.show"), 303)


def _reseat(change: Callable[[Tap, Seats], Seats], person: Id = "") -> Response:
    def reseat(tap: Tap) -> None:
        evening = tap.evening(current_table().uid)
        if person and person not in evening.seats.order:
            raise Missing("no_player")
        edits.set_seats(tap, evening.id, seats_form.checked(change(tap, evening.seats), evening.terms.rules))

    act(reseat)
    return redirect(url_for("players.show"), 303)


def _without(ids: tuple[Id, ...], person: Id) -> tuple[Id, ...]:
    return tuple(one for one in ids if one != person)
