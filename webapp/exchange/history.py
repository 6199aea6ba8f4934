"""Payments and logged actions, as evening and book files both hold them."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from scoring.formats.amounts import parse_amount
from webapp.exchange import fields
from webapp.exchange.fields import get
from webapp.game import names
from webapp.records.book import PaymentMade
from webapp.records.log import Logged, Move
from webapp.words.i18n import _

_SIGNED_AMOUNT = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,12})?")
_MOST_ROUNDS = 1_000_000


def payment_data(payment: PaymentMade) -> dict[str, Any]:
    return {
        "id": payment.uid,
        "at": payment.at.isoformat(),
        "payer": payment.payer,
        "payee": payment.payee,
        "amount": f"{payment.amount:f}",
        "currency": payment.currency,
    }


def logged_data(logged: Logged) -> dict[str, Any]:
    return {
        "id": logged.uid,
        "at": logged.at.isoformat(),
        "phone": logged.phone,
        "who": logged.who,
        "kind": logged.kind,
        "facts": logged.facts,
        "moved": {name: {"points": move.points, "money": f"{move.money:f}"} for name, move in logged.moved.items()},
        "rounds": logged.rounds,
        "undone": logged.undone,
    }


def payments_in(data: Mapping[str, object], person: Callable[[str], str]) -> list[PaymentMade]:
    """`person` checks a name, and gives it as it is stored."""
    found = []
    for number, entry in enumerate(get(data, "payments", list, []), 1):
        with fields.at(_("Payment {n}", n=number)):
            one = fields.only(entry, "id", "at", "payer", "payee", "amount", "currency")
            payer, payee = (person(get(one, key, str)) for key in ("payer", "payee"))
            currency = names.short_text(get(one, "currency", str, ""), names.MAX_CURRENCY)
            amount = parse_amount(str(one.get("amount", "")))
            found.append(PaymentMade(payer, payee, amount, currency, fields.moment(one), uid=fields.uid(one)))
    fields.check_distinct([payment.uid for payment in found])
    return found


def log_in(data: Mapping[str, object]) -> list[Logged]:
    found = []
    for number, entry in enumerate(get(data, "log", list, []), 1):
        with fields.at(_("Log entry {n}", n=number)):
            found.append(
                _logged(fields.only(entry, "id", "at", "phone", "who", "kind", "facts", "moved", "rounds", "undone"))
            )
    return found


def _logged(data: Mapping[str, object]) -> Logged:
    numbers = [fields.count(number, "rounds", _MOST_ROUNDS) for number in get(data, "rounds", list, [])]
    phone, who, kind = (names.short_text(get(data, key, str, ""), names.MAX_NAME) for key in ("phone", "who", "kind"))
    return Logged(
        uid=fields.uid(data),
        at=fields.moment(data),
        phone=phone,
        who=who,
        kind=kind,
        weight="major",
        facts=get(data, "facts", dict, {}),
        moved={names.player_name(name): _move(move) for name, move in get(data, "moved", dict, {}).items()},
        rounds=(min(numbers), max(numbers)) if numbers else None,
        undone=get(data, "undone", bool, False),
    )


def _move(data: object) -> Move:
    move = fields.only(data, "points", "money")
    if not _SIGNED_AMOUNT.fullmatch(str(move.get("money"))):
        raise fields.wrong("money")
    return Move(get(move, "points", int), Decimal(str(move["money"])))
