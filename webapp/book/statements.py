"""What each person still owes, for one evening or over a book, and how that comes about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from scoring.balances import Account, Transfer, accounts, clearing_payments
from webapp.book.book import Book, Paid
from webapp.book.evening import Evening
from webapp.book.values import Id

Balances = dict[str, dict[Id, Decimal]]
"""By currency and person, leaving out what is zero."""


class Winning(NamedTuple):
    evening: Evening
    person: Id
    amount: Decimal


@dataclass(frozen=True)
class Statement:
    """One currency, by person id. `suggested` clears the balances, but for what rounding leaves `carried`."""

    currency: str
    coin: Decimal
    winnings: Sequence[Winning]
    payments: Sequence[Paid]
    accounts: Mapping[Id, Account]
    suggested: Sequence[Transfer]
    carried: Mapping[Id, Decimal]


def of_evening(book: Book, evening: Evening) -> list[Statement]:
    made = [paid for paid in book.payments if paid.evening == evening.id]
    return _statements([evening], made, suggests=not (is_covered(book, evening) or book.has_newer))


def of_book(book: Book) -> list[Statement]:
    """One for each currency, that of the newest evening first. Over part of a book, nothing is suggested."""
    return _statements(book.counted_evenings, book.payments, suggests=not (book.lacks_part or book.has_newer))


def is_covered(book: Book, evening: Evening) -> bool:
    """Whether a payment over the whole book may include this evening, so that paying it alone would pay twice."""
    return any(evening.id in book.covered(paid) for paid in book.payments)


def balances(book: Book) -> Balances:
    found = _statements(book.counted_evenings, book.payments, suggests=False)
    return _nonzero({one.currency: {key: account.balance for key, account in one.accounts.items()} for one in found})


def moves(before: Book, after: Book) -> Balances:
    """How far each balance goes, for the people of the later book."""
    moved = balances(after)
    for currency, old in balances(before).items():
        for key, amount in old.items():
            person, row = after.people[key].id, moved.setdefault(currency, {})
            row[person] = row.get(person, Decimal(0)) - amount
    return _nonzero(moved)


def _nonzero(found: Balances) -> Balances:
    kept = {currency: {key: amount for key, amount in row.items() if amount} for currency, row in found.items()}
    return {currency: row for currency, row in kept.items() if row}


def _statements(evenings: Sequence[Evening], made: Sequence[Paid], *, suggests: bool) -> list[Statement]:
    coins: dict[str, Decimal] = {}
    for evening in reversed(evenings):
        for currency in (evening.terms.currency, *evening.money):
            coins.setdefault(currency, evening.coin if currency == evening.terms.currency else Decimal(0))
    found = []
    for currency in dict.fromkeys((*coins, *(paid.payment.currency for paid in made))):
        winnings = [
            Winning(evening, person.id, evening.money.get(currency, {}).get(person.id, Decimal(0)))
            for evening in evenings
            if currency == evening.terms.currency or currency in evening.money
            for person in evening.players
        ]
        paid = [one for one in made if one.payment.currency == currency]
        found.append(_statement(currency, coins.get(currency, Decimal(0)), winnings, paid, suggests))
    return found


def _statement(currency: str, coin: Decimal, winnings: list[Winning], paid: list[Paid], suggests: bool) -> Statement:
    kept = accounts(((one.person, one.amount) for one in winnings), (Transfer(*one.payment[:3]) for one in paid))
    owed = {key: account.balance for key, account in kept.items()} if suggests else {}
    suggested = clearing_payments(owed, coin)
    carried = {key: left.balance for key, left in accounts(owed.items(), suggested).items() if left.balance}
    ranked = dict(sorted(kept.items(), key=lambda pair: -pair[1].balance))
    return Statement(currency, coin, winnings, paid, ranked, suggested, carried)
