from decimal import Decimal

import pytest

from scoring import Payment, Player, Round, Rules, change_rules, keep_ledger

CARRYING = Rules(foul_paid="next")


def played(winner, seats="Mina Nabin Om", out="", fouled="", listed="", rules=CARRYING, multiplier=1):
    """Everyone is seen and has no maal, so each loser pays 3."""
    players = tuple(
        Player(name, "out" if name == out else "seen", fouls=int(name == fouled), carried_fouls=int(name == listed))
        for name in seats.split()
    )
    return Round(players, winner, rules=rules, multiplier=multiplier)


def dealers(ledger):
    return [*(entry.dealer for entry in ledger.entries), ledger.next_dealer]


def test_running_totals_payments_and_money():
    ledger = keep_ledger([played("Mina"), played("Om")])
    assert [entry.totals for entry in ledger.entries] == [
        {"Mina": 6, "Nabin": -3, "Om": -3},
        {"Mina": 3, "Nabin": -6, "Om": 3},
    ]
    assert ledger.payments == (Payment("Nabin", "Mina", 3), Payment("Nabin", "Om", 3))
    assert ledger.money(Decimal("0.10"))["Nabin"] == Decimal("-0.60")


def test_an_evening_before_its_first_round():
    ledger = keep_ledger([], seats=["Mina", "Om"], first_dealer="Om")
    assert (ledger.totals, ledger.payments, ledger.next_dealer) == ({"Mina": 0, "Om": 0}, (), "Om")
    assert keep_ledger([]).next_dealer is None


def test_late_joiners_start_at_zero_and_leavers_keep_their_total():
    ledger = keep_ledger([played("Mina"), played("PUJA", "mina PUJA")])
    assert ledger.totals == {"Mina": 3, "Nabin": -3, "Om": -3, "PUJA": 3}


def test_the_deal_goes_round_and_skips_whoever_sits_out():
    rounds = [played("Mina"), played("Mina", out="Nabin"), played("Mina")]
    assert dealers(keep_ledger(rounds)) == ["Mina", "Om", "Mina", "Nabin"]
    assert dealers(keep_ledger(rounds, sitting_out=["Nabin"]))[-1] == "Om"
    assert dealers(keep_ledger(rounds, seats=["Nabin", "Mina", "Puja", "Om"])) == ["Mina", "Om", "Mina", "Puja"]


def test_the_deal_counts_on_from_the_seat_of_a_dealer_who_left():
    ledger = keep_ledger([played("Mina"), played("Mina", "Mina Om")], first_dealer="Nabin")
    assert dealers(ledger) == ["Nabin", "Om", "Mina"]


@pytest.mark.parametrize(
    ("second", "om_nets"),
    [
        (played("Nabin"), -18),
        (played("Nabin", listed="Om"), -18),
        (played("Nabin", multiplier=2), -21),
        (played("Nabin", out="Om"), -15),
        (played("Nabin", "Mina Nabin"), -15),
        (played("Nabin", rules=Rules(foul_points=20)), -23),
        (played("Om"), 6),
    ],
)
def test_a_foul_is_carried_into_the_next_round_once(second, om_nets):
    ledger = keep_ledger([played("Mina", fouled="Om"), second, played("Mina")])
    assert [entry.result.nets["Om"] for entry in ledger.entries] == [-3, om_nets, -3]
    assert sum(ledger.totals.values()) == 0
    assert not ledger.unpaid_fouls
    assert not ledger.entries[1].warnings


def test_a_winner_who_fouled_owes_the_next_winner():
    assert keep_ledger([played("Mina", fouled="Mina"), played("Om")]).totals["Mina"] == 6 - 3 - 15


def test_a_foul_in_the_last_round_is_shown_as_unpaid():
    ledger = keep_ledger([played("Mina", fouled="Om")])
    assert (ledger.unpaid_fouls, ledger.totals["Om"]) == ({"Om": 1}, -3)


def test_a_listed_foul_that_the_last_round_did_not_leave_is_charged_and_questioned():
    first, second = keep_ledger([played("Mina", listed="Om"), played("Mina", listed="Om")]).entries
    assert (first.warnings, second.result.nets["Om"]) == ((), -18)
    assert [(warning.code, warning.player) for warning in second.warnings] == [("carried_fouls_differ", "Om")]


def test_editing_or_removing_a_round_moves_the_fouls_after_it():
    fouled, won_by_om, last = played("Mina", fouled="Om"), played("Om"), played("Nabin")
    assert keep_ledger([fouled, won_by_om, last]).totals["Om"] == 0
    assert keep_ledger([fouled, last]).totals["Om"] == -21
    assert keep_ledger([played("Mina"), last]).totals["Om"] == -6


def test_new_rules_leave_earlier_rounds_alone():
    rounds = change_rules([played("Mina")] * 3, Rules(seen_fee=5), start=1)
    assert [entry.result.nets["Om"] for entry in keep_ledger(rounds).entries] == [-3, -5, -5]
