import random
from decimal import Decimal

import pytest

from scoring import InputError, Payment, fewest_payments, money, parse_rate


def random_balances(rng, people):
    points = [rng.randint(-9, 9) for _ in range(people - 1)]
    return {f"p{seat}": balance for seat, balance in enumerate([*points, -sum(points)])}


def fewest_by_brute_force(balances):
    """The first person left settles in full with any one other."""
    if not (unsettled := [points for points in balances if points]):
        return 0
    first, *rest = unsettled
    return 1 + min(fewest_by_brute_force([*rest[:i], rest[i] + first, *rest[i + 1 :]]) for i in range(len(rest)))


@pytest.mark.parametrize("people", [1, 2, 5, 12, 13, 40])
def test_the_payments_clear_every_balance(people):
    rng = random.Random(people)
    for _ in range(15):
        left = random_balances(rng, people)
        payments = fewest_payments(left)
        assert len(payments) < people
        for payment in payments:
            assert left[payment.payer] < 0 < payment.points <= left[payment.payee]
            left[payment.payer] += payment.points
            left[payment.payee] -= payment.points
        assert not any(left.values())


def test_no_fewer_payments_would_do():
    rng = random.Random(1)
    for _ in range(60):
        balances = random_balances(rng, rng.randint(2, 7))
        assert len(fewest_payments(balances)) == fewest_by_brute_force(balances.values())


def test_twelve_players_are_still_settled_exactly():
    points = [9, -5, -4, 8, -7, -1, 90, -50, -40, 80, -70, -10]
    assert len(fewest_payments({f"p{seat}": balance for seat, balance in enumerate(points)})) == 8


def test_balances_that_do_not_sum_to_zero_are_refused():
    with pytest.raises(ValueError, match="sum to zero"):
        fewest_payments({"Mina": 1})


def test_money_is_exact():
    assert Payment("Om", "Mina", 3).money(parse_rate("0.1")) == Decimal("0.3")
    assert str(money(-3, parse_rate("0"))) == "0"


@pytest.mark.parametrize("text", ["", "-1", "NaN", "1e9", "Rs 5", "1000001"])
def test_a_doubtful_rate_is_refused(text):
    with pytest.raises(InputError, match="The rate must be"):
        parse_rate(text)
