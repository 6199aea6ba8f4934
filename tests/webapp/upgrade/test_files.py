"""Version 1 files, as the released commits exported them."""

import copy
import random
from functools import cache

import pytest

from tests.webapp.family import Device
from tests.webapp.upgrade.releases import SCHEMA_1, SCHEMA_2, amounts, balances, book_in, loaded, stored
from webapp.book import edits, log, packet, questions
from webapp.book.book import Book
from webapp.book.refusal import Refused
from webapp.upgrade import fields
from webapp.upgrade.files import changes_of
from webapp.words import changes as wording
from webapp.words.refusals import refusal

STEPS = sorted(name.removesuffix(".book.json") for name in stored(SCHEMA_2) if name.endswith(".book.json"))
"""One book, exported after each thing that was done to it."""


@cache
def exported(step, what="book"):
    return book_in(loaded(f"{step}.{what}.json"))


def step(name):
    return next(one for one in STEPS if one.partition("-")[2] == name)


def merged(*books):
    return Book.of((one for book in books for one in book.changes.values()), books[0].scorer)


def shown(book):
    evenings = [(one.id, one.title, one.ended, one.seats, one.terms, len(one.rounds)) for one in book.evenings]
    return balances(book), evenings, book.title, {one.name for one in book.people.all}, questions.questions(book)


@pytest.mark.parametrize("step", STEPS)
def test_a_book_has_its_balances_and_no_older_file_moves_them(step):
    book = exported(step)
    assert balances(book) == amounts(loaded(f"{step}.balances.json"))
    assert (questions.questions(book), book.lacks_part) == ([], False)
    assert merged(book, exported(step, "evening")).changes.keys() == book.changes.keys()
    older = [exported(one, what) for one in STEPS[: STEPS.index(step)] for what in ("book", "evening")]
    for files in (*([one] for one in older), older):
        assert shown(merged(*files, book)) == shown(book)


def test_older_files_take_back_nothing_that_is_done_after_the_upgrade():
    device = Device()
    device.book = exported(STEPS[-1])
    first, second, third = device.book.evenings
    device.do(edits.set_ended, first.id, False)
    device.correct(1, "Chandra", first, Chandra=40)
    device.play("Elina", third, Elina=1)
    device.do(edits.remove_payment, device.book.payments[0].id)
    device.do(edits.rename_person, device.id("Chandra"), "Chandra Dai")
    device.do(edits.delete_evening, second.id)
    assert len(device.book.evenings) == 2
    assert shown(merged(device.book, *map(exported, STEPS))) == shown(device.book)
    device.do(edits.delete_evening, first.id)
    assert shown(merged(device.book, *map(exported, STEPS))) == shown(device.book)


def test_a_foul_that_was_carried_follows_a_later_correction():
    device = Device()
    device.book = exported(step("foul-taken"))
    first = device.book.evenings[0]
    assert device.evening.rounds[0].owed == ((device.id("Chandra"), 1),)
    device.do(edits.set_ended, first.id, False)
    device.do(edits.set_removed, first.id, first.rounds[-1].id, True)
    assert device.evening.rounds[0].owed == ()


def test_an_evening_alone_keeps_the_foul_that_it_brought():
    (evening,) = exported(step("foul-taken"), "evening").evenings
    assert list(evening.points.values()) == list(exported(step("foul-taken")).evenings[-1].points.values())
    assert len(evening.rounds[0].owed) == 1


def test_a_payment_over_the_book_covers_only_the_evenings_begun_by_then():
    book = exported(STEPS[-1])
    assert {paid.payment.covers for paid in book.payments if not paid.evening} == {book.evenings[1].id}


def test_one_payment_in_both_a_book_and_its_evening_counts_once():
    data = loaded(f"{step('paid')}.book.json")
    data["payments"] += data["evenings"][0]["payments"]
    assert balances(book_in(data)) == balances(exported(step("paid")))


def test_two_equal_payments_with_no_ids_are_two_however_often_they_come():
    data = loaded(f"{step('played')}.evening.json")
    paid = {"at": "2026-10-21T20:00:00+05:45", "payer": "Asha", "payee": "Bikash", "amount": "5", "currency": "Rs"}
    data["payments"] = [paid, paid]
    assert len(merged(book_in(data), book_in(data)).payments) == 2


def test_the_older_log_is_told_once_and_travels():
    book = merged(exported(step("mistake")), exported(STEPS[-1]))
    entries = list(log.entries(book))
    told = [wording.summary(book, one.changes) for one in entries]
    data = loaded(f"{STEPS[-1]}.book.json")
    assert len(told) == sum(len(one["log"]) for one in (data, *data["evenings"]))
    assert "Something was changed" not in told
    assert {"Undone: Round 4 was scored: Bikash won", "Chandra paid Sita Rs\xa020"} <= set(told)
    assert log.is_undone(book, entries[told.index("Round 4 was scored: Bikash won")])
    assert "Asha · Maal: 5 → 8" in wording.details(book, entries[told.index("Round 1 was edited")].changes)
    assert packet.unpack(packet.pack(book.changes.values())) == list(book.changes.values())


def test_a_file_with_no_ids_is_matched_by_its_content():
    early, late = (book_in(loaded(f"laptop/{name}.json", SCHEMA_1)) for name in ("early", "evening"))
    (evening,) = merged(early, late).evenings
    points = {evening.people[key].name: value for key, value in evening.points.items()}
    assert {"points": points} in loaded("laptop/figures.json", SCHEMA_1).values()
    assert (evening.points, len(evening.rounds)) == (late.evenings[0].points, 4)
    assert [evening.people[one.play.dealer].name for one in evening.rounds] == ["Asha", "Bikash", "चन्द्र", "Asha"]
    assert questions.questions(merged(early, late)) == []


def test_two_evenings_with_no_ids_are_two_unless_they_begin_alike_and_then_it_asks():
    one, other = (loaded(f"laptop/{name}.json", SCHEMA_1) for name in ("twin", "other-twin"))
    assert [each.code for each in questions.questions(merged(book_in(one), book_in(other)))] == ["clash"]
    other["rounds"][0]["round"]["players"][0]["maal"] += 1
    assert len(merged(book_in(one), book_in(other)).evenings) == 2


def test_a_file_with_no_ids_finds_its_evening_under_the_id_that_schema_2_gave_it():
    early, late = (loaded(f"laptop/{name}.json", SCHEMA_1) for name in ("early", "evening"))
    here = book_in(late | {"id": "random"})
    assert changes_of(late, [here]) == [list(here.changes.values())]
    for other in (early, late | {"day": "2020-01-01"}):  # its second round has been corrected since
        assert not here.changes.keys() >= {one.id for one in changes_of(other, [here])[0]}


def test_currencies_that_differed_only_in_case_or_spacing_stay_one():
    data = loaded(f"{step('paid-again')}.book.json")
    expected = balances(book_in(data))["Rs"]
    for evening, currency in zip(data["evenings"], ("Chips", "chips"), strict=True):
        for one in (evening, *evening["payments"], *data["payments"]):
            one["currency"] = currency
    assert balances(book_in(data)) == {"Chips": expected}


def fault(data):
    with pytest.raises(Refused) as caught, fields.at("night.json"):
        changes_of(data)
    return refusal(caught.value)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda data: data.update(version=3), "its version is 3"),
        (lambda data: data.update(day="21/10/2026"), "the day must be written like"),
        (lambda data: data.update(colour="red"), "only these keys"),
        (lambda data: data["players"].pop(), "Round 1: Chandra is not among"),
        (lambda data: data["players"].append({"name": "ASHA"}), "Two players are called ASHA"),
        (lambda data: data["rounds"].append(data["rounds"][0]), "the same “id”"),
        (lambda data: data["rounds"][0]["round"]["players"][1].update(carried_fouls=1), "Round 1: it lists carried"),
        (lambda data: data["payments"][1].update(at="yesterday"), "Payment 2: “at”"),
        (lambda data: data["log"][2].update(moved={"Asha": 3}), "Log entry 3: expected an object"),
    ],
)
def test_a_fault_is_named_with_its_place(edit, cause):
    edit(data := loaded(f"{step('paid')}.evening.json"))
    assert (message := fault(data)).startswith("night.json: ")
    assert cause in message


def places(data):
    for key in data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        if key != "rules":
            yield data, key
            yield from places(data[key])


def test_any_value_anywhere_is_refused_or_gives_a_book_that_can_be_shown():
    rng, sound = random.Random(1), loaded(f"{step('renamed')}.book.json")
    for _ in range(80):
        holder, key = rng.choice(list(places(data := copy.deepcopy(sound))))
        holder[key] = rng.choice([None, True, -1, 10**30, "", "x" * 99, "\ud800", [], [[]], {}, {"n": []}])
        try:
            with fields.at("book.json"):
                book = book_in(data)
        except Refused:
            continue
        assert all(sum(row.values()) == 0 for row in balances(book).values())
        for entry in log.entries(book):
            assert wording.summary(book, entry.changes)
            wording.details(book, entry.changes)
