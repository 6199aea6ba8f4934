"""Terms, fouls, seats, payments and undo. Under the standard rules an unseen loser pays 10, and a foul costs 15."""

import json
from dataclasses import asdict
from decimal import Decimal

import pytest

import scoring
from scoring import Rules
from tests.webapp.family import TERMS, Device
from webapp.book import changes, edits, joining, log, statements, values
from webapp.book.refusal import Refused
from webapp.book.values import Seats

NEXT = TERMS._replace(rules=Rules(foul_paid="next"))


@pytest.fixture
def a():
    device = Device()
    device.start()
    device.play("Asha")
    return device


def undo(device, back=0):
    device.do(log.undo, list(log.entries(device.book))[back].id)


def test_past_rounds_keep_their_currency_unless_it_is_back_dated(a):
    a.do(edits.set_terms, a.evening.id, TERMS._replace(currency="$"))
    a.play("Bikash")
    assert (a.balances()["Asha"], a.balances("$")["Asha"], a.tap.asks) == (20, -10, "")
    a.do(edits.set_terms, a.evening.id, a.evening.terms, 1)
    assert (a.balances(), a.balances("$")["Asha"], a.tap.asks) == ({}, 10, "back_dated")


def test_rupees_are_one_currency_however_they_are_written(a):
    a.start(terms=TERMS._replace(currency="रू"))
    a.play("Asha")
    assert [one.currency for one in statements.of_book(a.book)] == ["Rs"]


def test_a_rate_stays_with_its_round_when_an_earlier_one_is_undone(a):
    a.do(edits.set_terms, a.evening.id, TERMS._replace(rate=Decimal(2)))
    a.play("Bikash")
    undo(a, 2)
    assert (a.balances()["Bikash"], a.tap.asks, a.evening.rounds[0].number) == (40, "older", 1)


@pytest.fixture
def fouled():
    """Chandra's foul is carried to the next evening."""
    device = Device()
    device.start(terms=NEXT)
    device.play("Asha", fouls=["Chandra"])
    device.do(edits.rule_on_foul, device.evening.id, device.id("Chandra"), "carried")
    device.first = device.evening
    return device


def fouls_paid(device):
    return [
        (place, one.number, device.book.people[one.play.winner].name)
        for place, evening in enumerate(device.book.evenings, 1)
        for one in evening.rounds
        if one.owed
    ]


@pytest.mark.parametrize("correction", ["edit", "remove", "rule"])
def test_a_carried_foul_follows_a_correction(fouled, correction):
    fouled.start(terms=NEXT)
    fouled.play("Bikash")
    assert fouled.balances()["Chandra"] == -35
    if correction == "edit":
        fouled.correct(1, "Asha", fouled.first)
    elif correction == "remove":
        fouled.do(edits.set_removed, fouled.first.id, fouled.first.rounds[0].id, True)
    else:
        fouled.do(edits.set_terms, fouled.first.id, TERMS, 1)
    assert fouled.balances()["Chandra"] == {"edit": -20, "remove": -10, "rule": -35}[correction]
    assert fouls_paid(fouled) == []


def test_a_carried_foul_goes_to_one_more_round_of_its_own_evening(fouled):
    fouled.play("Bikash")
    fouled.start(terms=NEXT)
    fouled.play("Asha")
    assert fouls_paid(fouled) == [(1, 2, "Bikash")]


def test_a_carried_foul_waits_for_its_player_to_sit_down(fouled):
    fouled.start("Asha Bikash", NEXT)
    fouled.play("Asha")
    fouled.do(edits.set_seats, fouled.evening.id, Seats((*fouled.evening.seats.order, fouled.id("Chandra"))))
    fouled.play("Bikash")
    fouled.play("Asha")
    assert fouls_paid(fouled) == [(2, 2, "Bikash")]
    alone = fouled.book.only(fouled.book.part([fouled.evening.id]))
    assert alone.evenings[-1].points == fouled.evening.points


@pytest.mark.parametrize(("ruling", "owes"), [("paid", -25), ("waived", -10), (None, -10)])
def test_a_last_foul_is_paid_to_its_own_winner_or_waived(fouled, ruling, owes):
    fouled.do(edits.rule_on_foul, fouled.evening.id, fouled.id("Chandra"), ruling)
    assert (fouled.balances()["Chandra"], bool(fouled.evening.unpaid_fouls)) == (owes, ruling is None)


@pytest.mark.parametrize(
    ("rotation", "benches", "dealers"),
    [("", "FG FG FG FG", "ABCD"), ("turn", "FG AB CD EF", "ACEG"), ("dealer", "FG GA AB BC", "FGAB")],
)
def test_seven_people_rotate_through_five_seats(rotation, benches, dealers):
    a = Device()
    a.start("A B C D E F G")
    order = a.evening.seats.order
    a.do(edits.set_seats, a.evening.id, Seats(order, order[5:], rotation))
    seen = []
    for _ in range(4):
        seats = a.evening.seats
        seen.append(("".join(a.book.people[one].name for one in seats.bench), a.book.people[a.evening.dealer].name))
        a.play(next(a.book.people[one].name for one in order if one not in seats.bench))
    assert seen == list(zip(benches.split(), dealers, strict=True))


def test_a_chosen_dealer_holds_for_one_round(a):
    a.do(edits.set_dealer, a.evening.id, a.id("Chandra"))
    a.play("Asha")
    assert (a.evening.rounds[1].play.dealer, a.evening.dealer) == (a.id("Chandra"), a.id("Asha"))


def test_an_evening_started_after_a_payment_over_the_book_can_be_paid(a):
    a.pay("Bikash", "Asha", 10)
    a.start()
    a.play("Asha")
    assert [bool(statements.of_evening(a.book, one)[0].suggested) for one in a.book.evenings] == [False, True]


@pytest.mark.parametrize(("keeps_money", "left"), [(False, {"Asha": -20, "Bikash": 10, "Chandra": 10}), (True, {})])
def test_deleting_an_evening_that_was_paid_can_keep_the_book_square(a, keeps_money, left):
    for payer in ("Bikash", "Chandra"):
        a.pay(payer, "Asha", 10)
    a.do(edits.delete_evening, a.evening.id, keeps_money=keeps_money)
    assert (a.balances(), a.book.evenings) == (left, [])
    undo(a)
    assert (a.balances(), len(a.book.evenings)) == ({}, 1)


def test_the_notice_of_corrections_is_their_net_move_for_those_who_had_paid(a):
    a.pay("Bikash", "Asha", 10)
    a.play("Chandra")
    a.correct(2, "Bikash")
    a.correct(1, "Bikash")
    assert a.named(log.corrections(a.book)) == {"Asha": -30, "Bikash": 30}
    undo(a)
    assert log.corrections(a.book) == {}
    a.correct(1, "Bikash")
    a.pay("Chandra", "Asha", 1)
    assert a.named(log.corrections(a.book)) == {"Bikash": 30}


def test_a_change_that_another_builds_on_is_undone_after_it(a):
    a.correct(1, "Bikash")
    with pytest.raises(Refused, match="built_on"):
        undo(a, 1)
    undo(a)
    undo(a, 2)
    assert a.balances() == {}


def test_the_log_says_how_each_tap_moved_the_balances(a):
    a.correct(1, "Bikash")
    entries = list(log.entries(a.book))
    moved = log.moved(a.book, entries)
    assert [a.named(moved[one.id]).get("Asha") for one in entries] == [-30, 20, None]


def test_an_evening_that_is_taken_out_keeps_its_totals_and_counts_in_one_book(a):
    a.do(edits.set_terms, a.evening.id, TERMS._replace(rate=Decimal(3)))
    undo(a, 1)
    a.play("Bikash")
    a.pay("Asha", "Bikash", 5, a.evening.id)
    key, before, alone = a.evening.id, a.balances(), Device()
    a.start()
    alone.do(joining.copy_evening, a.book, key)
    a.do(joining.take_out, key)
    assert (alone.balances(), a.balances(), alone.book.lacks_part, alone.questions) == (before, {}, False, [])
    with pytest.raises(Refused, match="built_on"):
        undo(a)


@pytest.mark.parametrize(
    ("place", "value"),
    [(0, "x"), (2, 5), (4, [[], "00--1"]), (4, "1"), (5, ["x"]), (6, [7]), (7, -1), (8, "\u202e"), (9, 99), (10, 1)],
)
def test_a_damaged_change_is_refused(a, place, value):
    row = json.loads(json.dumps(changes.to_row(a.evening.rounds[0].change)))
    assert changes.from_row(row) == a.evening.rounds[0].change
    row[place] = value
    with pytest.raises(ValueError, match=r"\w"):
        changes.from_row(row)


def test_stored_rules_name_a_preset_so_no_preset_may_change():
    assert values.to_json(Rules(seen_fee=5)) == '{"preset":"standard","seen_fee":5}'
    assert changes.digest({name: asdict(one.rules) for name, one in scoring.PRESETS.items()}) == "1f83b5bd71bbfedb"
