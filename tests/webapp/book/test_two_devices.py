"""What two devices do unaware of each other. Under the standard rules an unseen loser pays 10 and a seen one 3."""

from datetime import timedelta
from decimal import Decimal

import pytest

from tests.webapp.family import DAY, TERMS, Device, swap
from webapp.book import edits, joining, log, news, questions, statements
from webapp.book.refusal import Refused
from webapp.book.tap import Tap

ASHA_WON = {"Asha": 20, "Bikash": -10, "Chandra": -10}


@pytest.fixture
def a():
    device = Device("A")
    device.start()
    device.play("Asha")
    return device


@pytest.fixture
def b(a):
    return Device("B").take(a)


def undo(device):
    device.do(log.undo, next(log.entries(device.book)).id)


def codes(*devices):
    (found,) = {tuple(one.code for one in device.questions) for device in devices}
    return list(found)


def test_an_undone_round_is_gone_on_both_and_an_older_file_takes_nothing_back(a, b):
    older = Device().take(a)
    undo(a)
    swap(a, b)
    assert b.take(older).evening.rounds == a.evening.rounds == []
    undo(b)
    assert a.take(b).balances() == ASHA_WON


def test_a_back_dated_rate_and_an_edit_both_hold(a, b):
    a.do(edits.set_terms, a.evening.id, TERMS._replace(rate=Decimal(5)), 1)
    b.correct(1, "Bikash")
    swap(a, b)
    assert a.balances() == b.balances() == {"Bikash": 100, "Asha": -50, "Chandra": -50}
    assert codes(a, b) == []


def test_crossed_edits_give_one_result_and_offer_the_other_with_its_effect(a, b):
    a.correct(1, "Bikash")
    b.correct(1, "Chandra")
    swap(a, b)
    holds, offered = ("Bikash", "Chandra") if a.balances()["Bikash"] > 0 else ("Chandra", "Bikash")
    assert a.balances() == b.balances() == {holds: 20, offered: -10, "Asha": -10}
    assert a.named(questions.effect(a.book, a.questions[0].options[1])) == {holds: -30, offered: 30}
    b.answer("version", 1)
    assert a.take(b).balances()[offered] == 20
    assert codes(a, b) == []


def test_the_same_round_counts_once_until_someone_says_otherwise(a, b):
    for device in (a, b):
        device.play("Asha")
    swap(a, b)
    assert (a.balances()["Asha"], len(b.evening.rounds), codes(a, b)) == (40, 2, ["double"])
    b.answer("both")
    assert (a.take(b).balances()["Asha"], codes(a, b)) == (60, [])


def test_two_equal_rounds_from_one_device_are_two(a, b):
    a.play("Asha")
    a.play("Asha")
    b.play("Asha")
    assert b.take(a).balances()["Asha"] == 60


def test_a_double_that_one_device_corrected_still_counts_once(a, b):
    for device in (a, b):
        device.play("Asha")
    b.correct(2, "Bikash")
    assert a.take(b).balances() == {"Asha": 10, "Bikash": 10, "Chandra": -20}


def test_removing_a_doubled_round_does_not_let_its_double_count(a, b):
    for device in (a, b):
        device.play("Bikash")
    swap(a, b)
    a.do(edits.set_removed, a.evening.id, a.evening.rounds[1].id, True)
    assert b.take(a).balances() == ASHA_WON


def test_a_double_that_one_device_undid_counts_from_the_other(a, b):
    for device in (a, b):
        device.play("Asha")
    undo(a)
    assert (a.take(b).balances()["Asha"], codes(a)) == (40, [])


def test_answers_that_disagree_are_asked_again(a, b):
    for device in (a, b):
        device.play("Asha")
    swap(a, b)
    a.answer("one")
    b.answer("both")
    swap(a, b)
    assert (a.balances()["Asha"], codes(a, b)) == (40, ["double"])
    a.answer("both")
    assert (b.take(a).balances()["Asha"], codes(a, b)) == (60, [])


def test_different_rounds_both_count_with_a_question(a, b):
    a.play("Bikash")
    b.play("Chandra")
    swap(a, b)
    assert (a.balances(), codes(a, b)) == ({}, ["fork"])
    a.answer("only")
    assert (len(b.take(a).evening.scored), codes(a, b)) == (2, [])


def test_a_payment_noted_on_both_counts_once_even_if_one_is_over_the_book(a, b):
    a.pay("Bikash", "Asha", 10, a.evening.id)
    b.pay("Bikash", "Asha", "10.00")
    swap(a, b)
    assert (a.balances(), codes(a, b)) == ({"Asha": 10, "Chandra": -10}, ["double"])


@pytest.mark.parametrize("over_the_book", [False, True])
def test_equal_payments_for_different_evenings_both_count(a, b, over_the_book):
    a.pay("Bikash", "Asha", 10, "" if over_the_book else a.evening.id)
    b.start()
    b.play("Asha")
    b.pay("Bikash", "Asha", 10, b.evening.id)
    assert (a.take(b).balances(), codes(a)) == ({"Asha": 20, "Chandra": -20}, ["fork"])


@pytest.mark.parametrize(("payer", "asked"), [("Bikash", ["fork"]), ("Chandra", [])])
def test_different_payments_both_count_and_are_questioned_only_for_one_pair(a, b, payer, asked):
    a.pay("Bikash", "Asha", 4)
    b.pay(payer, "Asha", 6)
    assert (a.take(b).balances()["Asha"], codes(a)) == (10, asked)


def test_entering_what_another_device_has_just_entered_asks_first(a, b):
    b.play("Asha")
    assert b.tap.asks == "same_round"
    b.play("Asha")
    assert b.tap.asks == ""
    b.pay("Bikash", "Asha", 5)
    a.take(b).pay("Bikash", "Asha", 5)
    assert a.tap.asks == "same_payment"


@pytest.mark.parametrize(("names", "asked"), [("Asha Bikash Chandra", ["fork"]), ("Asha Bikash", [])])
def test_two_evenings_of_one_day_both_count(a, b, names, asked):
    a.start(day=DAY + timedelta(1))
    b.start(names, day=DAY + timedelta(1))
    assert (len(a.take(b).book.evenings), codes(a)) == (3, asked)


def test_a_deleted_evening_stays_deleted_unless_someone_played_on(a, b):
    older = Device().take(a)
    a.do(edits.delete_evening, a.evening.id)
    assert a.take(older).book.evenings == []
    b.play("Asha")
    swap(a, b)
    assert (a.balances()["Asha"], codes(a, b)) == (40, ["played_on"])
    b.answer("delete")
    assert a.take(b).book.evenings == []


def test_namesakes_are_one_person_until_someone_says_that_they_are_two(a, b):
    for device, winner in ((a, "Ram"), (b, "Asha")):
        device.start("Asha Ram", day=DAY + timedelta(len(winner)))
        device.play(winner)
    swap(a, b)
    assert (a.balances(), codes(a, b)) == (ASHA_WON, ["double"])
    a.answer("both")
    found = b.take(a).balances()
    assert sorted((found["Ram"], found["Ram (2)"])) == [-10, 10]


def test_a_rename_on_one_device_moves_no_debt(a, b):
    a.pay("Bikash", "Asha", 10)
    b.do(edits.rename_person, b.id("Bikash"), "Bikash Dai", "विकास")
    assert a.take(b).balances() == {"Asha": 10, "Chandra": -10}
    assert a.id("विकास") == a.id("bikash  dai")


def test_a_clone_makes_other_ids(a):
    clone = Device().take(a)
    clone.author = a.author._replace(run="0002")
    a.play("Bikash")
    clone.play("Chandra")
    assert len(a.take(clone).evening.rounds) == 3


def test_a_change_that_was_altered_is_refused(a, b):
    b.author = a.author
    a.play("Bikash")
    b.play("Chandra")
    with pytest.raises(Refused, match="altered_change"):
        a.take(b)


def test_a_change_from_a_newer_version_is_kept_and_stops_payments_being_suggested(a, b):
    a.do(Tap.add, "wager", a.evening.id, {"on": 3})
    book = Device().take(b.take(a)).book
    assert book.has_newer
    assert list(book.changes.values())[-1].value == {"on": 3}
    assert statements.of_book(book)[0].suggested == ()


def test_part_of_a_book_suggests_no_payments_until_the_rest_arrives(a, b):
    first = a.evening
    a.start()
    a.play("Bikash")
    a.correct(1, "Chandra", first)
    a.play("Bikash")
    for device in (Device(), b):
        device.book = device.book.plus(a.book.part([a.evening.id]))
        assert device.book.lacks_part
        assert statements.of_book(device.book)[0].suggested == ()
        assert statements.of_evening(device.book, device.evening)[0].suggested
        assert not device.take(a).book.lacks_part


def test_the_news_tells_what_arrives_and_how_it_moves_the_balances(a, b):
    b.correct(1, "Bikash")
    b.start()
    for _ in range(3):
        b.play("Asha")
    told = news.news(a.book, Device().take(a, b).book)
    assert (told.counts, len(told.evenings), [one.by for one in told.senders]) == (
        {"rounds": 3, "corrected": 1},
        1,
        ["B"],
    )
    assert a.named(told.moves) == {"Asha": 30, "Chandra": -30}


def test_a_double_is_news_only_as_a_question_whichever_of_the_two_counts(a, b):
    for device in (a, b):
        device.play("Chandra")
        device.pay("Bikash", "Asha", 5)
    for here, there in ((a, b), (b, a)):
        told = news.news(here.book, Device().take(here, there).book)
        assert (told.counts, told.moves) == ({"questions": 2}, {})


def test_books_are_joined_by_matching_their_people(a, b):
    cousin = Device("C")
    cousin.start("asha Bikas Chandra", day=DAY + timedelta(1))
    cousin.play("Bikas")
    matches = joining.likely_matches(a.book, cousin.book)
    assert matches.pop(cousin.id("Chandra")) == a.id("Chandra")
    a.do(joining.join, cousin.book, matches)
    for device in (a, b.take(a), cousin.take(a)):
        assert device.balances() == {"Asha": 10, "Bikash": 10, "Chandra": -10, "Chandra (2)": -10}
        assert (codes(device), device.book.lacks_part) == ([], False)
