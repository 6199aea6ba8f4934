"""What people still owe each other in money, and the payments that clear it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from scoring.payments import fewest_payments


@dataclass(frozen=True)
class Transfer:
    payer: str
    payee: str
    amount: Decimal


@dataclass(frozen=True)
class Account:
    """One person's money in one currency."""

    won: Decimal = Decimal(0)
    paid: Decimal = Decimal(0)
    received: Decimal = Decimal(0)

    @property
    def balance(self) -> Decimal:
        """What they are still owed; below zero, what they still owe."""
        return self.won + self.paid - self.received


def accounts(winnings: Iterable[tuple[str, Decimal]], paid: Iterable[Transfer]) -> dict[str, Account]:
    """Everything given must be in one currency.

    >>> found = accounts([("Asha", Decimal(30)), ("Bikash", Decimal(-30))], [Transfer("Bikash", "Asha", Decimal(20))])
    >>> found["Bikash"].balance
    Decimal('-10')
    """
    columns: dict[str, list[Decimal]] = {}
    entries = [(name, 0, amount) for name, amount in winnings]
    entries += [entry for one in paid for entry in ((one.payer, 1, one.amount), (one.payee, 2, one.amount))]
    for name, column, amount in entries:
        columns.setdefault(name, [Decimal(0)] * 3)[column] += amount
    return {name: Account(*sums) for name, sums in columns.items()}


def clearing_payments(balances: Mapping[str, Decimal], coin: Decimal = Decimal(0)) -> tuple[Transfer, ...]:
    """The fewest payments that clear these balances. With a `coin`, they leave each less than one coin from clear.

    >>> clearing_payments({"Asha": Decimal(27), "Bikash": Decimal(-27)}, coin=Decimal(5))
    (Transfer(payer='Bikash', payee='Asha', amount=Decimal('25')),)
    """
    unit = coin or _last_place(balances.values())
    payments = fewest_payments(_in_whole_units(balances, unit))
    return tuple(Transfer(payment.payer, payment.payee, payment.points * unit) for payment in payments)


def _last_place(amounts: Iterable[Decimal]) -> Decimal:
    return Decimal(1).scaleb(min([0, *(int(amount.as_tuple().exponent) for amount in amounts)]))


def _in_whole_units(balances: Mapping[str, Decimal], unit: Decimal) -> dict[str, int]:
    """By largest remainder, so that they still sum to zero. A tie pays less, or half a coin would go to and fro."""
    exact = {name: Fraction(amount) / Fraction(unit) for name, amount in balances.items()}
    if sum(exact.values()):
        raise ValueError(f"balances must sum to zero, not {sum(balances.values())}")
    units = {name: math.floor(share) for name, share in exact.items()}
    for name in sorted(exact, key=lambda name: (units[name] - exact[name], exact[name], name))[: -sum(units.values())]:
        units[name] += 1
    return units
