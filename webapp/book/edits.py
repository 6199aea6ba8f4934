"""Everything that a player can do to a book. Each is a function of a `Tap`."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal
from typing import Any

import scoring
from webapp.book import figures, names, statements
from webapp.book.changes import MONEY_KINDS, Change
from webapp.book.evening import TERMS, Evening, Terms
from webapp.book.refusal import Missing, Outdated, Refused
from webapp.book.tap import Tap
from webapp.book.values import Answer, Dealer, Deletion, Id, Method, Name, Payment, Play, Ruling, Seats, Verdict

_JUST_NOW = 10
"""Minutes within which another device's payment is probably the one being entered."""


def person_named(tap: Tap, typed: str) -> Id:
    """Someone of the book, who is added if need be."""
    name = names.person_name(typed)
    return known.id if (known := tap.book.people.named(name)) else tap.add("person", "", Name(name))


def rename_person(tap: Tap, person_id: Id, typed: str, nepali: str = "") -> None:
    people = tap.book.people
    if (person := people.by_id.get(person_id)) is None:
        raise Missing("no_player")
    taken = [name for other in people.all if other != person for name in (other.name, other.nepali)]
    stored = {one: tap.book.of_evening("").value("person", one).name for one in person.ids}
    name = stored[person.id] if typed == person.name else names.person_name(typed, taken)
    renamed = Name(name, names.person_name(nepali, taken) if nepali.strip() else "")
    for one, old in stored.items():
        if scoring.name_key(old) == scoring.name_key(stored[person.id]):  # or namesakes would come apart
            tap.set("person", "", renamed, one)
    tap.relies_on.add("person")


def merge_people(tap: Tap, kept_id: Id, other_id: Id) -> None:
    kept, other = tap.book.people[kept_id], tap.book.people[other_id]
    if not (kept.id in tap.book.people.by_id and other.id in tap.book.people.by_id):
        raise Missing("no_player")
    if kept == other:
        raise Refused("same_person")
    sat_together = any({kept, other} <= set(evening.players) for evening in tap.book.evenings)
    say(tap, "one", (*kept.ids, *other.ids))
    if sat_together or tap.book.people[kept_id] != tap.book.people[other_id]:
        raise Refused("played_together", name=kept.name, other=other.name)


def say(tap: Tap, verdict: Verdict, things: Sequence[Id]) -> None:
    """That these people, rounds, payments or evenings are one, or that all count. It overrules what was said before."""
    for key, old in tap.book.answers.given.items():
        if old.verdict != verdict and len(set(old.things) & set(things)) > 1:
            tap.set("answer", "", None, key)
    tap.add("answer", "", Answer(verdict, tuple(things)))
    tap.relies_on.add("answer")


def set_title(tap: Tap, evening_id: Id, typed: str) -> None:
    """Of an evening or, with none, of the book."""
    tap.set("title", evening_id, names.short_text(typed, names.MAX_TITLE) or None)


def start_evening(tap: Tap, day: date, seats: Seats, terms: Terms, title: str = "") -> Id:
    last = tap.book.evenings[-1] if tap.book.evenings else None
    key = tap.add("evening", "", day, tap.book.evening_lineage.latest)
    tap.set("seats", key, _checked(tap, seats)._replace(since=""))
    for kind, value in _typed(terms)._asdict().items():
        tap.set(kind, key, (("", value),))
    set_title(tap, key, title)
    if last and last.coin and last.terms.currency == _typed(terms).currency:
        tap.set("coin", key, last.coin)
    return key


def set_day(tap: Tap, evening_id: Id, day: date) -> None:
    tap.set("evening", tap.evening(evening_id, even_if_ended=True).id, day, evening_id)


def set_ended(tap: Tap, evening_id: Id, ended: bool) -> None:
    tap.set("ended", tap.evening(evening_id, even_if_ended=True).id, ended or None)


def set_coin(tap: Tap, evening_id: Id, coin: Decimal) -> None:
    tap.set("coin", tap.evening(evening_id, even_if_ended=True).id, coin or None)


def delete_evening(tap: Tap, evening_id: Id, *, keeps_money: bool = False) -> None:
    tap.set("deleted", evening_id, Deletion(tap.evening(evening_id, even_if_ended=True).stamp, keeps_money))
    tap.relies_on |= MONEY_KINDS


def set_seats(tap: Tap, evening_id: Id, seats: Seats) -> None:
    """For the next round on. Start from `Evening.seats`."""
    evening = tap.evening(evening_id)
    if (seats := _checked(tap, seats)._replace(since=evening.seats.since)) != evening.seats:
        tap.set("seats", evening_id, seats)


def set_dealer(tap: Tap, evening_id: Id, person: Id) -> None:
    evening = tap.evening(evening_id)
    if person != evening.dealer:
        tap.set("dealer", evening_id, Dealer(person, evening.scored[-1].id if evening.scored else ""))
    if tap.evening(evening_id).dealer != person:
        raise Outdated("sitting_out", name=evening.people[person].name)


def set_terms(tap: Tap, evening_id: Id, wanted: Terms, from_round: int | None = None) -> None:
    """Only the values that differ from today's move: from the next round, or from an earlier one.

    An earlier round with no value changed takes today's terms back to it.
    """
    evening, wanted = tap.evening(evening_id), _typed(wanted)
    upcoming = len(evening.rounds) + 1
    start = from_round or upcoming
    if start > upcoming:
        raise Refused("not_played_yet", n=start)
    everything = wanted == evening.terms and start < upcoming
    after = evening.rounds[start - 2].id if start > 1 else ""
    for kind in TERMS:
        new, now = getattr(wanted, kind), getattr(evening.terms, kind)
        if new != now or everything:
            tap.set(kind, evening_id, _steps(evening, kind, after, new, None if everything else now))
    tap.relies_on.update(TERMS)
    tap.asks = "back_dated" if start < upcoming else ""


def score_round(tap: Tap, evening_id: Id, play: Play) -> Id:
    """Raises `scoring.InputError`. It asks first if another device has just entered the same."""
    evening = tap.evening(evening_id)
    figures.score(play, evening.terms.rules, name_of=lambda one: evening.people[one].name)
    key = tap.add("round", evening_id, play, evening.lineage.latest)
    last = evening.scored[-1].change if evening.scored else None
    if (
        last
        and last.counter
        and last.device != tap.author.device
        and evening.likeness(last) == evening.likeness(tap.made[-1])
    ):
        tap.asks = "same_round"
    tap.relies_on.add("rules")
    return key


def edit_round(tap: Tap, evening_id: Id, round_id: Id, play: Play) -> None:
    evening = tap.evening(evening_id)
    if (old := evening.round(round_id)) is None:
        raise Missing("no_round")
    figures.score(play, old.terms.rules, name_of=lambda one: evening.people[one].name)
    if play._replace(edited=old.play.edited) != old.play:
        put(tap, "round", evening_id, play._replace(edited=True), round_id)


def set_removed(tap: Tap, evening_id: Id, round_id: Id, removed: bool) -> None:
    if (old := tap.evening(evening_id).round(round_id)) is None:
        raise Missing("no_round")
    put(tap, "round", evening_id, old.play._replace(removed=removed), round_id)


def put(tap: Tap, kind: str, evening_id: Id, value: object, subject: Id) -> None:
    """Changing a round or a payment takes back its doubles, which would otherwise count in its place."""
    book = tap.book
    evening = book.every_evening.get(evening_id)
    groups = book.payment_doubles if kind == "payment" else evening.doubles if evening and kind == "round" else []
    for double in (one for group in groups if subject in group for one in group if one != subject):
        tap.set(kind, book.payment_things[double].current.evening if kind == "payment" else evening_id, None, double)
    tap.set(kind, evening_id, value, subject)


def rule_on_foul(tap: Tap, evening_id: Id, person: Id, ruling: Ruling | None) -> None:
    """A foul that is paid goes to the winner of the last round, in which it was made."""
    fouls = tap.evening(evening_id, even_if_ended=True).last_fouls
    if person not in (one.person for one in fouls):
        raise Missing("no_foul")
    rulings = {one.person: one.ruling for one in fouls} | {person: ruling}
    tap.set("ruling", evening_id, tuple(pair for pair in rulings.items() if pair[1]) or None, fouls[0].round.id)
    tap.relies_on.add("round")


def record_payment(
    tap: Tap, evening_id: Id, payer: Id, payee: Id, amount: Decimal, currency: str, method: Method = "", note: str = ""
) -> Id:
    """For one evening or, with none, over the book. It asks first about too much, or a double."""
    book = tap.book
    evening = tap.evening(evening_id, even_if_ended=True) if evening_id else None
    shown = statements.of_evening(book, evening) if evening else statements.of_book(book)
    statement = next((one for one in shown if one.currency == currency), None)
    if statement is None or not {payer, payee} <= set(statement.accounts):
        raise Outdated("not_in_account")
    if payer == payee:
        raise Refused("pays_self")
    if not amount:
        raise Refused("pays_nothing")
    covers = "" if evening else book.evening_lineage.order[-1]
    made = Payment(
        payer, payee, amount, currency, tap.author.now, covers, method, names.short_text(note, names.MAX_TITLE)
    )
    key = tap.add("payment", evening_id, made, book.payment_lineage.latest)
    if any(
        paid.payment[:4] == made[:4]
        and paid.change.device != tap.author.device
        and (paid is book.payments[-1] or abs(paid.change.at - tap.made[-1].at) <= _JUST_NOW)
        for paid in book.payments
    ):
        tap.asks = "same_payment"
    elif amount > statement.coin - statement.accounts[payer].balance or (
        evening and statements.is_covered(book, evening)
    ):
        tap.asks = "overpaid"
    tap.relies_on |= MONEY_KINDS
    return key


def describe_payment(tap: Tap, payment_id: Id, method: Method, note: str) -> None:
    old = _payment(tap, payment_id)
    described = old.value._replace(method=method, note=names.short_text(note, names.MAX_TITLE))
    put(tap, "payment", old.evening, described, payment_id)


def remove_payment(tap: Tap, payment_id: Id) -> None:
    put(tap, "payment", _payment(tap, payment_id).evening, None, payment_id)


def _payment(tap: Tap, payment_id: Id) -> Change:
    if payment_id not in tap.book.payment_things or (paid := tap.book.paid(payment_id)) is None:
        raise Missing("no_payment")
    if paid.evening:
        tap.evening(paid.evening, even_if_ended=True)
    return paid.change


def _typed(terms: Terms) -> Terms:
    return terms._replace(currency=scoring.currency_key(names.short_text(terms.currency, names.MAX_CURRENCY)))


def _checked(tap: Tap, seats: Seats) -> Seats:
    people = tap.book.people
    if not set(seats.order) <= set(people.by_id) or not set(seats.bench) <= set(seats.order):
        raise Missing("no_player")
    order = [people[one] for one in seats.order]
    if twice := next((one for one in order if order.count(one) > 1), None):
        raise Refused("same_name", name=twice.name)
    if not 2 <= len(order) <= names.MAX_PLAYERS:
        raise Refused("table_size", n=names.MAX_PLAYERS)
    return seats


def _steps(evening: Evening, kind: str, after: Id, new: Any, now: Any) -> tuple[tuple[Id, Any], ...]:
    """With `new` in force after this round. Of rules, only those that differ from `now` are set."""

    def place(round_id: Id) -> int:
        return evening.places.get(round_id, len(evening.places))

    def changed(old: Any) -> Any:
        if kind != "rules" or now is None:
            return new
        return replace(old, **{key: value for key, value in asdict(new).items() if value != getattr(now, key)})

    steps = sorted(evening.things.value(kind), key=lambda step: place(step[0]))
    in_force = [value for start, value in steps if place(start) <= place(after)][-1]
    found = [step for step in steps if place(step[0]) < place(after)]
    for start, old in [(after, in_force), *(step for step in steps if place(step[0]) > place(after))]:
        if not found or found[-1][1] != changed(old):
            found.append((start, changed(old)))
    return tuple(found)
