"""What each kind of change can set a thing to, and its JSON. None always takes the thing back.

These shapes are stored and sent, so they never change: a later version adds a kind instead.
"""

import json
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, TypeVar, get_args

import scoring
from scoring import Card, Rules, Status
from scoring.formats.amounts import MOST_RATE
from webapp.book import names

Id = str
"""`DEVICE-RUN-COUNTER`. A thing goes by the id of the change that made it."""
ID = re.compile(r"(?:[0-9a-f]{2}){1,8}-(?:[0-9a-f]{2}){0,4}-(?:0|[1-9][0-9]{0,6})")

Rotation = Literal["", "dealer", "turn"]
Ruling = Literal["paid", "waived", "carried"]
"""What becomes of a foul that has no next round to be paid in."""
Method = Literal["", "cash", "esewa", "khalti", "bank"]
Verdict = Literal["one", "both"]
Value = TypeVar("Value")
Steps = tuple[tuple[Id, Value], ...]
"""Each value holds after the round that it names, or with no name from the start."""

LAST_MOMENT = 220_000_000_000
_CARDS = {str(card): card for card in scoring.ALL_CARDS}
_AMOUNT = re.compile(r"[0-9]{1,16}(\.[0-9]{1,6})?")
_MOST_NUMBER = 10**13


class Name(NamedTuple):
    name: str
    nepali: str = ""


class Cards(NamedTuple):
    """`shown` are the tunnelas shown before the first draw. A hand that was tapped in knows only of those `asked`."""

    held: tuple[Card, ...]
    shown: tuple[Card, ...] = ()
    laid_marriages: int | None = None
    asked: tuple[Card, ...] | None = None


class Part(NamedTuple):
    """One person's part in a round. The hand is a typed maal, or cards."""

    person: Id
    status: Status
    hand: int | Cards | None = None
    fouls: int = 0


class Play(NamedTuple):
    """A whole round. `parts` are in seat order."""

    parts: tuple[Part, ...]
    winner: Id
    dealer: Id = ""
    tiplu: Card | None = None
    multiplier: int = 1
    edited: bool = False
    removed: bool = False


class Seats(NamedTuple):
    """Those on the `bench` sit out the round after `since`. With a rotation, the bench then moves on each round."""

    order: tuple[Id, ...]
    bench: tuple[Id, ...] = ()
    rotation: Rotation = ""
    since: Id = ""


class Dealer(NamedTuple):
    """Overrules whose turn it is, for the round after this one."""

    person: Id
    after: Id


class Payment(NamedTuple):
    """`at` is in seconds since 1970. One over the whole book `covers` the evenings up to the one that it names."""

    payer: Id
    payee: Id
    amount: Decimal
    currency: str
    at: int
    covers: Id = ""
    method: Method = ""
    note: str = ""


class Deletion(NamedTuple):
    """`stamp` sums up the play that the deleter knew of. With `keeps_money` the book's balances stay as they were.

    One that was `taken_out` lives on in a book of its own, so its deletion cannot be undone.
    """

    stamp: str
    keeps_money: bool = False
    taken_out: bool = False


class Answer(NamedTuple):
    """Whether these people, rounds, payments or evenings are one, or all count."""

    verdict: Verdict
    things: tuple[Id, ...]


def to_json(value: object) -> str:
    """Equal values give equal text."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=_plain)


def from_json(kind: str, text: str) -> Any:
    """Raises `ValueError` for anything but a sound value. That of an unknown kind is given as plain JSON."""
    try:
        data = json.loads(text)
        return data if data is None or kind not in KINDS else KINDS[kind](data)
    except (TypeError, KeyError, RecursionError, scoring.InputError) as error:
        raise ValueError(f"not a {kind}") from error


def _plain(value: object) -> object:
    if isinstance(value, Rules):
        return scoring.rules_to_dict(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, Card | date):
        return str(value)
    raise TypeError(f"{value!r} cannot be stored")


def _check(value: Value, is_sound: object) -> Value:
    if not is_sound:
        raise ValueError(f"{ascii(value)[:40]} is out of range")
    return value


def _id(data: Any) -> Id:
    return _check(str(data), ID.fullmatch(data))


def _id_or_none(data: Any) -> Id:
    return "" if data == "" else _id(data)


def _text(most: int) -> Callable[[Any], str]:
    return lambda data: _check(
        str(data), type(data) is str and len(data) <= most and not any(map(names.is_control, data))
    )


def _number(data: Any) -> int:
    return int(_check(data, type(data) is int and 0 <= data <= _MOST_NUMBER))


def _switch(data: Any) -> bool:
    return _check(bool(data), type(data) is bool)


def _amount(data: Any) -> Decimal:
    return Decimal(_check(data, _AMOUNT.fullmatch(data)))


def _one_of(choices: object) -> Callable[[Any], Any]:
    return lambda data: _check(data, data in get_args(choices))


def _optional(read: Callable[[Any], Value]) -> Callable[[Any], Value | None]:
    return lambda data: None if data is None else read(data)


def _each(read: Callable[[Any], Value], most: int = 100_000) -> Callable[[Any], tuple[Value, ...]]:
    return lambda data: tuple(map(read, _check(data, type(data) is list and len(data) <= most)))


def _record(build: Callable[..., Value], *reads: Callable[[Any], object]) -> Callable[[Any], Value]:
    return lambda data: build(*(read(one) for read, one in zip(reads, _check(data, type(data) is list), strict=True)))


def _pairs(first: Callable[[Any], Id], second: Callable[[Any], Value]) -> Callable[[Any], Steps[Value]]:
    return _each(_record(lambda *pair: (pair[0], pair[1]), first, second))


def _steps(read: Callable[[Any], Value]) -> Callable[[Any], Steps[Value]]:
    return lambda data: _check(steps := _pairs(_id_or_none, read)(data), steps and not steps[0][0])


def _seats(order: tuple[Id, ...], bench: tuple[Id, ...], rotation: Rotation, since: Id) -> Seats:
    return _check(Seats(order, bench, rotation, since), len(set(order)) == len(order) and set(bench) <= set(order))


_cards = _each(_CARDS.__getitem__, 300)
_held = _record(Cards, _cards, _cards, _optional(_number), _optional(_cards))
_part = _record(
    Part, _id, _one_of(Status), _optional(lambda data: _held(data) if type(data) is list else _number(data)), _number
)
_parts, _people = _each(_part, 5 * names.MAX_PLAYERS), _each(_id, 5 * names.MAX_PLAYERS)
_currency, _title = _text(names.MAX_CURRENCY), _text(names.MAX_TITLE)


def _moment(data: Any) -> int:
    return _check(_number(data), data <= LAST_MOMENT)


KINDS: dict[str, Callable[[Any], object]] = {
    "person": _record(Name, _text(names.MAX_NAME), _text(names.MAX_NAME)),
    "title": _title,
    "evening": date.fromisoformat,
    "seats": _record(_seats, _people, _people, _one_of(Rotation), _id_or_none),
    "rate": _steps(lambda data: _check(rate := _amount(data), rate <= MOST_RATE)),
    "currency": _steps(_currency),
    "rules": _steps(scoring.rules_from_dict),
    "round": _record(Play, _parts, _id, _id_or_none, _optional(_CARDS.__getitem__), _number, _switch, _switch),
    "dealer": _record(Dealer, _id, _id_or_none),
    "ruling": _pairs(_id, _one_of(Ruling)),
    "payment": _record(Payment, _id, _id, _amount, _currency, _moment, _id_or_none, _one_of(Method), _title),
    "coin": _amount,
    "ended": _switch,
    "deleted": _record(Deletion, _text(16), _switch, _switch),
    "answer": _record(Answer, _one_of(Verdict), _each(_id)),
    # Only an upgrade makes these two: fouls from an evening outside the book, and an entry of the older log.
    "brought": _pairs(_id, _number),
    "memo": lambda data: _check(data, type(data) is dict),
}
