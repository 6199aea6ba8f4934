"""Reads a version 1 evening, book or backup file. A fault refuses the whole file, and names the place and the cause."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeVar, get_args

import scoring
from scoring.formats.amounts import parse_amount
from webapp.book import figures, names
from webapp.book.book import Book
from webapp.book.changes import Change, checked, digest
from webapp.book.evening import Evening, Round
from webapp.book.refusal import Refused
from webapp.book.values import Method, Ruling
from webapp.upgrade import books, fields, older
from webapp.upgrade.fields import Fault, get
from webapp.upgrade.older import Logged, OldBook, OldEvening, OldPayment, OldPlayer, OldRound
from webapp.words.i18n import N_, _

Item = TypeVar("Item")
Seated = Callable[[str], str]

_EVENING_KEYS = ("name", "day", "rate", "currency", "ended", "players", "rules", "rounds")
_OPTIONAL_KEYS = ("id", "coin", "next_dealer", "payments", "log")
_ROUND_KEYS = ("id", "edited", "removed", "dealer", "rate", "currency", "unasked", "foul_rulings", "round")
_SIGNED_AMOUNT = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,12})?")
_MOST_CARDS = 60
_MOST_COUNT = 1_000_000
_MOST_POINTS = 10**13


def changes_of(data: object, here: Sequence[Book] = ()) -> list[list[Change]]:
    """One list for each book. Call it within `fields.at(file name)`, which words every fault as a `Refused`.

    An evening with no id brings nothing if one of the books `here` already has all its rounds.
    """
    kind = data.get("format") if isinstance(data, dict) else None
    if kind == "marriage-backup":
        backup = _opened(data, "books", "evenings")
        found = [*_each(backup, "books", N_("Book {n}"), _book), *_each(backup, "evenings", N_("Evening {n}"), _lone)]
    else:
        found = [_book(data) if kind == "marriage-book" else _lone(data)]
    try:
        completed = older.completed(found, {key for book in here for key in book.every_evening})
        made = [list(map(checked, changes)) for changes in books.changes_of(completed)]
    except (ValueError, RecursionError) as error:  # all else has been checked
        raise fields.wrong("log") from error
    if kind == "marriage-evening" and not found[0].evenings[0].uid:
        (given,) = Book.of(made[0]).evenings
        for book in here:
            if any(_goes_on_from(evening, given) for evening in book.every_evening.values()):
                return [list(book.changes.values())]
    return made


def _goes_on_from(evening: Evening, earlier: Evening) -> bool:
    """Schema 2 gave such evenings random ids, so only their play tells that they are the same."""

    def played(rounds: Sequence[Round]) -> list[set[tuple[str, int]]]:
        return [{(evening.people[one.person].id, one.points) for one in each.results if one.points} for each in rounds]

    known = played(earlier.rounds)
    return evening.day == earlier.day and any(known) and played(evening.rounds[: len(known)]) == known


def _opened(data: object, *keys: str) -> dict[str, Any]:
    """Version 2 has the same keys, and can be read by them once its changes have been deleted."""
    version = data.get("version") if isinstance(data, dict) else 1
    if scoring.whole_number(version) not in (1, 2):
        raise Fault(_("its version is {found}, but this program reads version {n}.", found=ascii(version)[:20], n=2))
    return fields.only(data, "format", "version", *keys)


def _each(
    data: Mapping[str, object], key: str, place: str, read: Callable[[Any], Item], default: list[Any] | None = None
) -> Iterator[Item]:
    for number, entry in enumerate(get(data, key, list, default), 1):
        with fields.at(_(place, n=number)):
            item = read(entry)
        yield item


def _lone(data: object) -> OldBook:
    return OldBook([_evening(data)], is_lone=True)


def _book(entry: object) -> OldBook:
    data = _opened(entry, "id", "name", "merges", "payments", "log", "evenings")
    evenings = list(_each(data, "evenings", N_("Evening {n}"), _evening))
    if not evenings:
        raise Fault(_("the book has no evenings."))
    fields.check_distinct(one.uid for one in evenings)
    merges = get(data, "merges", dict, {})
    return OldBook(
        evenings,
        names.short_text(get(data, "name", str, ""), names.MAX_TITLE),
        {older.spelling_key(spelling): names.person_name(get(merges, spelling, str)) for spelling in merges},
        _payments(data, names.person_name),
        _log(data),
    )


def _evening(entry: object) -> OldEvening:
    if not isinstance(entry, dict) or entry.get("format") != "marriage-evening":
        raise Fault(_("this is not an evening or a book exported from Marriage Scorer."))
    data = _opened(entry, *_EVENING_KEYS, *_OPTIONAL_KEYS)
    players = _players(get(data, "players", list))
    spellings = {scoring.fold(player.name): player.name for player in players}

    def seated(name: str) -> str:
        if scoring.fold(name) not in spellings:
            shown = names.short_text(name[: names.MAX_NAME], 99)
            raise Fault(_("{name} is not among the evening's players.", name=shown))
        return spellings[scoring.fold(name)]

    rate = scoring.parse_rate(str(data.get("rate", "")))
    rounds = list(_each(data, "rounds", N_("Round {n}"), lambda one: _round(one, rate, seated)))
    fields.check_distinct(one.uid for one in rounds)
    if _is_version_2(data):  # where a foul that was carried, and then played past, went to that next winner
        last = max((place for place, one in enumerate(rounds) if not one.removed), default=0)
        for place, one in enumerate(rounds[:last]):
            rounds[place] = one._replace(rulings={name: how for name, how in one.rulings.items() if how != "carried"})
    return OldEvening(
        uid=fields.uid(data),
        name=names.short_text(get(data, "name", str, ""), names.MAX_TITLE),
        day=fields.day(get(data, "day", str)),
        rate=rate,
        currency=names.short_text(get(data, "currency", str, ""), names.MAX_CURRENCY),
        coin=parse_amount(str(data.get("coin") or 0)),
        ended=get(data, "ended", bool, False),
        players=players,
        next_dealer=(dealer := get(data, "next_dealer", str, "")) and seated(dealer),
        rules=scoring.rules_from_dict(get(data, "rules", dict)),
        rounds=rounds,
        payments=_payments(data, seated),
        log=_log(data),
    )


def _players(entries: list[object]) -> list[OldPlayer]:
    if not 2 <= len(entries) <= names.MAX_PLAYERS:
        raise Refused("table_size", n=names.MAX_PLAYERS)
    found: list[OldPlayer] = []
    for entry in entries:
        seat = fields.only(entry, "id", "name", "sitting_out", "fouls_brought", "fouls_from")
        name = names.person_name(get(seat, "name", str))
        if any(scoring.fold(name) == scoring.fold(other.name) for other in found):
            raise Refused("same_name", name=name)
        fouls = fields.count(seat.get("fouls_brought") or 0, "fouls_brought", _MOST_COUNT)
        found.append(OldPlayer(name, get(seat, "sitting_out", bool, False), fouls, get(seat, "fouls_from", str, "")))
    return found


def _round(data: object, rate: Decimal, seated: Seated) -> OldRound:
    entry = fields.only(data, *_ROUND_KEYS)
    written, rulings = scoring.round_from_dict(get(entry, "round", dict)), get(entry, "foul_rulings", dict, {})
    if any(ruling not in get_args(Ruling) for ruling in rulings.values()):
        raise fields.wrong("foul_rulings")
    players = tuple(replace(player, name=seated(player.name)) for player in written.players)
    round_ = OldRound(
        uid=fields.uid(entry),
        round=replace(written, players=players, winner=seated(written.winner)),
        rate=rate if entry.get("rate") is None else scoring.parse_rate(str(entry["rate"])),
        dealer=(dealer := get(entry, "dealer", str, "")) and seated(dealer),
        edited=get(entry, "edited", bool, False),
        removed=get(entry, "removed", bool, False),
        unasked=tuple(seated(str(name)) for name in get(entry, "unasked", list, [])),
        rulings={seated(name): ruling for name, ruling in rulings.items()},
        currency=names.short_text(get(entry, "currency", str), names.MAX_CURRENCY) if "currency" in entry else None,
    )
    _check_nothing_is_lost(round_)
    return round_


def _check_nothing_is_lost(old: OldRound) -> None:
    """A round file can say things that a book cannot hold; those must not quietly change the money."""
    nets = list(scoring.score_round(old.round).nets.values())
    if max(map(abs, nets)) > _MOST_POINTS:
        raise Fault(_("someone wins or loses more than {n} points in it.", n=_MOST_POINTS))
    fits = all(len(player.cards or ()) <= _MOST_CARDS for player in old.round.players)
    if not fits or list(figures.score(old.play, old.round.rules).nets.values()) != nets:
        raise Fault(_("it lists carried fouls, or a hand that cannot be entered on this page."))


def _payments(data: Mapping[str, object], person: Seated) -> list[OldPayment]:
    def read(entry: object) -> OldPayment:
        one = fields.only(entry, "id", "at", "payer", "payee", "amount", "currency", "method", "note")
        payer, payee = (person(get(one, key, str)) for key in ("payer", "payee"))
        currency = names.short_text(get(one, "currency", str, ""), names.MAX_CURRENCY)
        amount = parse_amount(str(one.get("amount", "")))
        if (method := one.get("method", "")) not in get_args(Method):
            raise fields.wrong("method")
        note = names.short_text(get(one, "note", str, ""), names.MAX_TITLE)
        return OldPayment(fields.uid(one), fields.moment(one), payer, payee, amount, currency, method, note)

    found = list(_each(data, "payments", N_("Payment {n}"), read, []))
    fields.check_distinct(one.uid for one in found)
    return found


def _log(data: Mapping[str, object]) -> list[Logged]:
    """That of version 2 only points to its changes."""
    return [] if _is_version_2(data) else list(_each(data, "log", N_("Log entry {n}"), _logged, []))


def _is_version_2(data: Mapping[str, object]) -> bool:
    return scoring.whole_number(data["version"]) == 2


def _logged(entry: object) -> Logged:
    data = fields.only(entry, "id", "at", "phone", "who", "kind", "facts", "moved", "rounds", "undone")
    phone, who, kind = (names.short_text(get(data, key, str, ""), names.MAX_NAME) for key in ("phone", "who", "kind"))
    moved = {names.person_name(name): _move(move) for name, move in get(data, "moved", dict, {}).items()}
    at, facts, undone = fields.moment(data), get(data, "facts", dict, {}), get(data, "undone", bool, False)
    rounds = [fields.count(number, "rounds", _MOST_COUNT) for number in get(data, "rounds", list, [])]
    return Logged(fields.uid(data) or digest(at, kind, moved), at, who or phone, kind, facts, moved, rounds, undone)


def _move(data: object) -> tuple[int, Decimal]:
    move = fields.only(data, "points", "money")
    if not _SIGNED_AMOUNT.fullmatch(str(move.get("money"))):
        raise fields.wrong("money")
    return get(move, "points", int), Decimal(str(move["money"]))
