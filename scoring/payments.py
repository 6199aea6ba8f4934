"""Who pays whom, in the fewest payments."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

EXACT_UP_TO = 12

Balance = tuple[str, int]


@dataclass(frozen=True)
class Payment:
    payer: str
    payee: str
    points: int

    def money(self, rate: Decimal) -> Decimal:
        return money(self.points, rate)


def money(points: int, rate: Decimal) -> Decimal:
    return points * rate + 0  # adding zero turns a loser's -0 at rate 0 into 0


def fewest_payments(balances: Mapping[str, int]) -> tuple[Payment, ...]:
    """Clears balances that sum to zero: in the fewest payments for up to twelve people, greedily for more.

    >>> fewest_payments({"Asha": 7, "Bikash": -7, "Chandra": 0})
    (Payment(payer='Bikash', payee='Asha', points=7),)
    """
    if sum(balances.values()):
        raise ValueError(f"balances must sum to zero, not {sum(balances.values())}")
    unsettled = sorted((name, points) for name, points in balances.items() if points)
    circles = _most_circles(unsettled) if len(unsettled) <= EXACT_UP_TO else [unsettled]
    payments = [payment for circle in circles for payment in _settle(circle)]
    return tuple(sorted(payments, key=lambda payment: (payment.payer, payment.payee)))


def _most_circles(balances: list[Balance]) -> list[list[Balance]]:
    """A circle of n people who sum to zero settles in n - 1 payments, so more circles mean fewer payments."""
    sums = [0]  # indexed by subset, one bit for each person
    for _, points in balances:
        sums += [subtotal + points for subtotal in sums]
    even = [subset for subset in range(1, len(sums)) if sums[subset] == 0]
    best: dict[int, list[int]] = {0: []}
    for subset in even:
        inner = max((known for known in best if known & subset == known), key=lambda known: len(best[known]))
        best[subset] = [*best[inner], subset ^ inner]
    return [[entry for bit, entry in enumerate(balances) if circle >> bit & 1] for circle in best[len(sums) - 1]]


def _settle(circle: list[Balance]) -> list[Payment]:
    """The biggest debtors pay the biggest creditors first."""
    owed = {name: points for name, points in circle if points > 0}
    creditors = sorted(owed, key=owed.__getitem__)
    payments = []
    for debtor, balance in sorted(circle, key=lambda entry: entry[1]):
        while balance < 0:
            creditor = creditors[-1]
            points = min(-balance, owed[creditor])
            payments.append(Payment(debtor, creditor, points))
            balance += points
            owed[creditor] -= points
            if not owed[creditor]:
                creditors.pop()
    return payments
