"""An evening or a book under the keys that the manual gives, for people and for other programs to read.

They are derived from the file's `changes`, which are what an import takes in.
"""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from decimal import Decimal
from itertools import takewhile
from typing import Any

import scoring
from webapp.book import figures, log
from webapp.book.book import Book, Paid
from webapp.book.changes import MONEY_KINDS, Change
from webapp.book.evening import Evening, Round
from webapp.book.people import Person
from webapp.book.values import Id

EVENING, BOOK, BACKUP = "marriage-evening", "marriage-book", "marriage-backup"
VERSION = 2

Data = dict[str, Any]
_Won = dict[Id, tuple[int, Decimal]]


def of_book(book: Book, *, with_log: bool = True) -> Data:
    names = ((book.of_evening("").value("person", one).name, person) for one, person in book.people.by_id.items())
    logs = _logs(book) if with_log else {}
    return {
        "format": BOOK,
        "version": VERSION,
        "id": book.evening_lineage.order[0],
        "name": book.title,
        "merges": {
            name: person.name for name, person in names if scoring.name_key(name) != scoring.name_key(person.name)
        },
        "payments": [_payment(book, paid) for paid in book.payments if not paid.evening],
        "log": logs.get("", []),
        "evenings": [_evening(book, evening, logs.get(evening.id, [])) for evening in book.counted_evenings],
    }


def of_evening(book: Book, evening_id: Id, *, with_log: bool = True) -> Data:
    return _evening(book, book.every_evening[evening_id], _logs(book).get(evening_id, []) if with_log else [])


def _evening(book: Book, evening: Evening, entries: list[Data]) -> Data:
    everyone = [*evening.players, *(book.people[part.person] for one in evening.rounds for part in one.play.parts)]
    return {
        "format": EVENING,
        "version": VERSION,
        "id": evening.id,
        "name": evening.title,
        "day": evening.day.isoformat(),
        "rate": f"{evening.terms.rate:f}",
        "currency": evening.terms.currency,
        "coin": f"{evening.coin:f}",
        "ended": evening.ended,
        "players": [_player(book, evening, one) for one in dict.fromkeys(everyone)],
        "next_dealer": book.people[evening.dealer].name if evening.dealer else None,
        "rules": asdict(evening.terms.rules),
        "rounds": [_round(evening, one) for one in evening.rounds],
        "payments": [_payment(book, paid) for paid in book.payments if paid.evening == evening.id],
        "log": entries,
    }


def _player(book: Book, evening: Evening, person: Person) -> Data:
    sits_out = person.id in evening.seats.bench or person.id not in evening.seats.order
    upgraded = {book.people[one].id: count for one, count in evening.things.value("brought") or ()}
    data = {"id": person.id, "name": person.name, "sitting_out": sits_out}
    if not (brought := upgraded.get(person.id, 0) + evening.waiting.get(person.id, 0)):
        return data
    earlier = takewhile(lambda one: one is not evening, book.counted_evenings)
    sources = [one.id for one in earlier if any(foul.person == person.id for foul in one.last_fouls)]
    return data | {"fouls_brought": brought, "fouls_from": sources[-1] if sources else ""}


def _round(evening: Evening, round_: Round) -> Data:
    def name(person: Id) -> str:
        return evening.people[person].name

    play, terms = round_.play, round_.terms
    rare = {
        "currency": terms.currency if terms.currency != evening.terms.currency else "",
        "unasked": [
            name(one.person)
            for one in play.parts
            if one.hand is not None and figures.is_awaited(one, play.tiplu, terms.rules)
        ],
        "foul_rulings": {name(one.person): one.ruling for one in evening.fouls_of(round_) if one.ruling},
    }
    return {
        "id": round_.id,
        "edited": play.edited,
        "removed": play.removed,
        "dealer": name(play.dealer) if play.dealer else None,
        "rate": f"{terms.rate:f}",
        **{key: value for key, value in rare.items() if value},
        "round": scoring.round_to_dict(figures.to_round(play, terms.rules, name)) | {"rules": vars(terms.rules)},
    }


def _payment(book: Book, paid: Paid) -> Data:
    made = paid.payment
    return {
        "id": paid.id,
        "at": datetime.fromtimestamp(made.at).astimezone().isoformat(),
        "payer": book.people[made.payer].name,
        "payee": book.people[made.payee].name,
        "amount": f"{made.amount:f}",
        "currency": made.currency,
    } | {key: value for key, value in (("method", made.method), ("note", made.note)) if value}


def _logs(book: Book) -> dict[Id, list[Data]]:
    """By evening, oldest first."""
    entries: dict[Id, list[log.Entry]] = {}
    for entry in reversed(list(log.entries(book))):
        entries.setdefault(entry.changes[-1].evening, []).append(entry)
    return {key: list(_log(book, key, found)) for key, found in entries.items()}


def _log(book: Book, evening_id: Id, entries: list[log.Entry]) -> Iterator[Data]:
    """Each entry's `moved` is worked out within its evening."""
    things = [
        thing for key in {"", evening_id} for kind in book.of_evening(key).by_kind.values() for thing in kind.values()
    ]
    told = {one.id for entry in entries for one in entry.changes if evening_id}
    so_far = book.only(one for thing in things for one in thing.versions if one.id not in told) if evening_id else book
    waiting: list[Change] = []
    evening = book.every_evening.get(evening_id)
    rounds = {one.id: one for one in evening.rounds} if evening else {}
    for entry in entries:
        change, moved = entry.changes[-1], _Won()
        round_ = rounds.get(change.subject)
        if round_ and round_.change is change and not change.replaces:
            moved = {one.person: (one.points, scoring.money(one.points, round_.terms.rate)) for one in round_.results}
        elif evening and change.kind in MONEY_KINDS - {"payment"}:
            so_far, waiting = so_far.plus(waiting), []
            moved = _gained(_won(so_far, evening_id), _won(so_far.plus(entry.changes), evening_id))
        waiting += entry.changes
        data = {
            "id": entry.id,
            "at": entry.at.isoformat(),
            "phone": change.device[:4].upper(),
            "who": change.by,
            "kind": "undo" if change.undo else change.kind,
            "facts": {"changes": [one.id for one in entry.changes]},
            "moved": {
                book.people[key].name: {"points": points, "money": f"{money:f}"}
                for key, (points, money) in moved.items()
                if points or money
            },
            "rounds": [round_.number] * 2 if round_ else None,
            "undone": log.is_undone(book, entry),
        }
        yield (
            data | {key: value for key, value in change.value.items() if key in data} if change.kind == "memo" else data
        )


def _won(book: Book, evening_id: Id) -> _Won:
    if (evening := book.every_evening.get(evening_id)) is None:
        return {}
    money = evening.money.values()
    return {
        one: (points, sum((row.get(one, Decimal(0)) for row in money), Decimal(0)))
        for one, points in evening.points.items()
    }


def _gained(old: _Won, new: _Won) -> _Won:
    pairs = ((one, old.get(one, (0, Decimal(0))), new.get(one, (0, Decimal(0)))) for one in old | new)
    return {one: (after[0] - before[0], after[1] - before[1]) for one, before, after in pairs}
