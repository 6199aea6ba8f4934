from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.balances import Transfer, accounts, clearing_payments

AMOUNTS = st.lists(st.decimals(-5000, 5000, places=3), min_size=1, max_size=7)


def balances_of(amounts):
    return {f"P{number}": amount for number, amount in enumerate([*amounts, -sum(amounts)])}


def after(balances, payments):
    return {name: account.balance for name, account in accounts(balances.items(), payments).items()}


@settings(derandomize=True, deadline=None)
@given(AMOUNTS)
def test_exact_payments_clear_everything(amounts):
    balances = balances_of(amounts)
    payments = clearing_payments(balances)
    assert not any(after(balances, payments).values())
    assert len(payments) < len(balances)


@settings(derandomize=True, deadline=None)
@given(AMOUNTS, st.sampled_from([Decimal("0.25"), Decimal(5), Decimal(100)]))
def test_rounded_payments_carry_less_than_a_coin_and_then_ask_for_no_more(amounts, coin):
    payments = clearing_payments(balances_of(amounts), coin)
    left = after(balances_of(amounts), payments)
    assert all(payment.amount > 0 and payment.amount % coin == 0 for payment in payments)
    assert sum(left.values()) == 0
    assert all(abs(amount) < coin for amount in left.values())
    assert clearing_payments(left, coin) == ()


def test_half_a_coin_is_carried():
    assert clearing_payments({"A": Decimal(15), "B": Decimal(-15)}, Decimal(10)) == (Transfer("B", "A", Decimal(10)),)


def test_balances_that_do_not_sum_to_zero_are_refused():
    with pytest.raises(ValueError, match="sum to zero"):
        clearing_payments({"A": Decimal(1), "B": Decimal("-0.9")}, Decimal(5))
