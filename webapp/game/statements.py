"""What each person still owes, for one evening or over a book, and how that comes about."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from scoring.balances import Account, Transfer, accounts, clearing_payments
from webapp.game import ledger
from webapp.game.people import People
from webapp.records.book import Book, PaymentMade, spelling_key
from webapp.records.ledger import Totals
from webapp.records.log import Logged
from webapp.records.table import Table
from webapp.store import log, payments, results
from webapp.store.database import Db

_CORRECTIONS_TOLD = 3


@dataclass(frozen=True)
class Winning:
    table: Table
    name: str
    amount: Decimal


@dataclass(frozen=True)
class Statement:
    """All that is in one currency. `suggested` clears the balances, but for what rounding leaves `carried`."""

    currency: str
    coin: Decimal
    winnings: Sequence[Winning]
    payments: Sequence[PaymentMade]
    accounts: Mapping[str, Account]
    suggested: Sequence[Transfer]
    carried: Mapping[str, Decimal]


def of_evening(db: Db, table: Table) -> list[Statement]:
    """More than one only if its currency was changed after a payment."""
    return _statements(db, [table], payments.of_table(db, table), str)


def of_book(db: Db, book: Book, evenings: Sequence[Table]) -> list[Statement]:
    """One for each currency, that of the newest evening first."""
    made = payments.in_book(db, book)
    return _statements(db, evenings, made, people_in(book, evenings, made).name_of)


def people_in(book: Book, evenings: Sequence[Table], made: Sequence[PaymentMade]) -> People:
    """Someone may be left with a payment and no evening."""
    return People(book, evenings, (name for payment in made for name in (payment.payer, payment.payee)))


def settled_in_book(db: Db, table: Table, book: Book | None) -> bool:
    """Whether a payment over the whole book may already cover this evening, so that paying it alone would pay twice."""
    return book is not None and any(payment.at.date() >= table.day for payment in payments.over_book(db, book))


def corrections(db: Db, evenings: Sequence[Table], made: Sequence[PaymentMade]) -> list[tuple[Table, Logged]]:
    """The latest changes to past money that came after the latest payment."""
    if not made:
        return []
    by_id = {table.id: table for table in evenings}
    found = (one for one in log.corrections(db, list(by_id), _CORRECTIONS_TOLD) if one.at > made[-1].at)
    return [(by_id[one.table_id], one) for one in found if one.table_id]


def corrections_at(db: Db, table: Table, book: Book | None) -> list[tuple[Table, Logged]]:
    """Those of one evening, which a payment for it, or over its book since, may have been meant to cover."""
    over_book = [one for one in payments.over_book(db, book) if one.at.date() >= table.day] if book else []
    return corrections(db, [table], sorted([*payments.of_table(db, table), *over_book], key=lambda one: one.at))


def loose_ends(db: Db, evenings: Sequence[Table]) -> list[tuple[Table, Totals]]:
    """The evenings whose totals are not final."""
    unsure = (one for one in evenings if results.awaited(db, one) or ledger.fouls_owed(db, one, results.LAST_ROUND))
    return [(table, ledger.totals(db, table)) for table in unsure]


def _statements(
    db: Db, evenings: Sequence[Table], made: Sequence[PaymentMade], name_of: Callable[[str], str]
) -> list[Statement]:
    coins: dict[str, tuple[str, Decimal]] = {}
    for currency, coin in (
        *((one.currency, one.coin) for one in evenings),
        *((one.currency, Decimal(0)) for one in made),
    ):
        coins.setdefault(spelling_key(currency), (currency, coin))
    found = []
    for key, (currency, coin) in coins.items():
        winnings = [
            Winning(table, name_of(player.name), won[player.id].money)
            for table in reversed(evenings)
            if spelling_key(table.currency) == key and (won := ledger.winnings(db, table))
            for player in table.players
        ]
        paid = [
            replace(one, payer=name_of(one.payer), payee=name_of(one.payee))
            for one in made
            if spelling_key(one.currency) == key
        ]
        found.append(_statement(currency, coin, winnings, paid))
    return found


def _statement(currency: str, coin: Decimal, winnings: list[Winning], paid: list[PaymentMade]) -> Statement:
    kept = accounts(
        ((one.name, one.amount) for one in winnings), (Transfer(one.payer, one.payee, one.amount) for one in paid)
    )
    balances = {name: account.balance for name, account in kept.items()}
    suggested = clearing_payments(balances, coin)
    carried = {name: left.balance for name, left in accounts(balances.items(), suggested).items() if left.balance}
    ranked = dict(sorted(kept.items(), key=lambda pair: -pair[1].balance))
    return Statement(currency, coin, winnings, paid, ranked, suggested, carried)
