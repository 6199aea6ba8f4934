"""Files, questions, the log and joining, through the pages."""

import json
import shutil
from datetime import timedelta
from decimal import Decimal

import pytest

from scoring import Rules
from tests.webapp.family import DAY, TERMS, Device
from tests.webapp.moving import export, give, held_by, moved, offer, take_in
from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from webapp import create_app
from webapp.book import edits
from webapp.exchange import files
from webapp.store.rule_sets import RuleSet


@pytest.fixture
def b():
    device = Device("Bikash")
    device.start()
    device.play("Asha")
    return device


@pytest.fixture
def phone(app, b):
    return give(Phone.on_app(app), b)


def owner_of(app):
    return Phone.on_app(app, "127.0.0.1", "localhost")


def test_a_file_shows_what_it_brings_and_changes_nothing_until_it_is_accepted(phone, b):
    b.start(day=DAY + timedelta(1))
    for _ in range(3):
        b.play("Chandra")
    offer(phone, files.of_book(b.book))
    assert "From Bikash" in phone.text()
    assert "1 new evening" in phone.text("#brings")
    assert "3 new rounds" in phone.text("#brings")
    assert moved(phone) == {"Chandra": "+Rs 60", "Asha": "−Rs 30", "Bikash": "−Rs 30"}
    assert held_by(phone).balances()["Asha"] == 20
    accept = phone.form("#accept")
    assert [phone.send(accept).status_code for _ in range(2)] == [200, 200]
    assert held_by(phone).balances() == b.balances()
    offer(phone, files.of_book(b.book))
    assert "nothing new" in phone.text()


def test_a_preview_is_shown_again_if_it_would_now_do_something_else(app, phone, b):
    other, c = Phone.on_app(app, "192.0.2.8").join(phone), Device().take(b)
    b.play("Chandra")
    c.play("Chandra")
    offer(phone, files.of_book(b.book))
    give(other, c)
    phone.tap("#accept")
    assert "changed meanwhile" in phone.text()
    assert moved(phone) == {}


def test_an_evening_that_goes_by_its_own_file_and_comes_back_is_one_evening(phone, b, tmp_path):
    b.start(day=DAY + timedelta(1))
    give(phone, b)
    away = take_in(Phone.on_app(create_app(tmp_path / "away", ScriptedReader())), export(phone, "evening.json"))
    assert away.has("#partial")
    away.play_round("Bikash", Bikash=0)
    back = held_by(take_in(phone, export(away, "evening.json")))
    assert (len(back.book.evenings), back.balances()) == (2, {"Asha": 10, "Bikash": 10, "Chandra": -20})


def test_a_copied_data_folder_merges_with_its_original(tmp_path, b):
    first = give(Phone.on_app(create_app(tmp_path / "first", ScriptedReader())), b)
    first.play_round("Asha", Asha=1)
    shutil.copytree(tmp_path / "first", tmp_path / "second")
    second = owner_of(create_app(tmp_path / "second", ScriptedReader())).join(first)
    first.play_round("Bikash", Bikash=0)
    second.play_round("Chandra", Chandra=0)
    assert len(held_by(take_in(first, export(second))).evening.rounds) == 4


def test_a_strangers_import_changes_nobody_elses_book_or_defaults(app, b):
    owner, older = give(owner_of(app), b), Device().take(b)
    older.do(edits.rename_person, older.id("Asha"), "Mallika")
    older.play("Bikash")
    stranger = give(Phone.on_app(app, "192.0.2.9"), older)
    assert stranger.table != owner.table
    assert held_by(owner).balances() == b.balances()
    owner.open(stranger.table)
    b.play("Chandra")
    assert held_by(give(owner, b)).balances() == b.balances()
    assert held_by(stranger).balances() == older.balances()
    give(stranger, older).open("/")
    assert owner.table not in str(stranger.page)
    owner.open("/new")
    assert "Mallika" not in str(owner.page)


def test_a_question_is_on_the_totals_and_settle_up_and_its_answer_travels(phone, b):
    c = Device("Chandra").take(b)
    b.correct(1, "Bikash")
    c.correct(1, "Chandra")
    give(give(phone, b), c)
    assert "Round 1: two phones changed it differently" in phone.text("#question")
    phone.open(phone.table + "settle")
    offered = next(name for name, amount in moved(phone, "#question").items() if amount == "+Rs 30")
    phone.tap("#question form:last-of-type button")
    assert not phone.has("#question")
    assert b.take(held_by(phone)).balances()[offered] == 20
    assert b.questions == []


def test_the_log_tells_who_moved_what_and_undoes_it(phone, b):
    b.correct(1, "Asha", Asha=5)
    b.do(edits.set_terms, b.evening.id, TERMS._replace(rate=Decimal(2)), 1)
    give(phone, b).open(phone.table + "log")
    assert "Money per point: 1 → 2" in phone.text("#log li")
    assert "Round 1 was corrected Asha: 0 → 5" in phone.text("#log li:nth-child(2)")
    assert moved(phone, "#log li:nth-child(2)")["Asha"] == "+Rs 10"
    phone.tap("#log li:nth-child(2) button")
    assert moved(phone)["Asha"] == "−Rs 20"
    assert held_by(phone).balances()["Asha"] == 60
    phone.tap("#preview")
    assert "Undone: Round 1 was corrected" in phone.text("#log li")
    assert held_by(phone).balances()["Asha"] == 40


def test_a_tap_sent_twice_acts_once_and_one_from_an_old_page_is_refused(app, phone, b):
    b.correct(1, "Bikash")
    give(phone, b).open(phone.table + "log")
    other = Phone.on_app(app, "192.0.2.8").join(phone)
    undo, old = phone.form("#log button"), other.form("#log button")
    phone.send(undo)
    phone.tap("#log button")
    phone.send(undo)
    assert held_by(phone).balances()["Bikash"] == 20
    assert other.send(old).status_code == 409
    assert "has just made a change" in other.refusal


def test_two_books_are_joined_after_matching_people_and_showing_the_money(phone, b):
    cousin, first = Device("Dipa"), phone.table
    cousin.start("Asha Bikas Dipa", day=DAY + timedelta(1))
    cousin.play("Bikas")
    second = give(phone, cousin).table
    phone.open(first + "book/join")
    phone.tap("#join")
    assert moved(phone) == {"Bikash": "+Rs 20", "Asha": "−Rs 10", "Dipa": "−Rs 10"}
    phone.tap("#preview")
    assert phone.open(second).status_code == 200
    assert b.take(held_by(phone)).balances() == {"Asha": 10, "Bikash": 10, "Chandra": -10, "Dipa": -10}


def test_an_evening_that_is_taken_out_keeps_its_link_and_stays_out(phone, b):
    first = phone.table
    b.start(day=DAY + timedelta(1))
    b.play("Bikash")
    second = give(phone, b).table
    phone.open(second + "book/join")
    phone.tap("#take-out")
    phone.tap("#preview")
    assert (phone.url, held_by(phone).balances()["Bikash"]) == (second, 20)
    assert (give(phone, b).table, held_by(phone).balances()["Bikash"]) == (first, -10)


def test_an_older_file_of_an_evening_that_was_taken_out_makes_no_twin(phone, b):
    older, first = export(phone, "evening.json"), phone.table
    b.start(day=DAY + timedelta(1))
    give(phone, b).open(first + "book/join")
    phone.tap("#take-out")
    phone.tap("#preview")
    offer(phone, older)
    assert "nothing new" in phone.text()


def test_a_backup_brings_back_every_book_and_the_saved_rules(app, b, tmp_path):
    other = Device()
    other.start("Dipa Elina")
    other.start("Dipa Elina")
    other.play("Dipa")
    phone = take_in(Phone.on_app(app), files.backup([b.book, other.book], [RuleSet(1, "Ours", Rules(seen_fee=7))]))
    phone.open("/backup")
    assert "leaves out photos" in phone.text()
    saved = json.loads(phone.client.get(phone.one("[data-backup]")["href"]).content)
    assert [len(one["changes"]) for one in saved["evenings"] + saved["books"]] == [
        len(b.book.changes),
        len(other.book.changes),
    ]
    assert [(one["name"], one["rules"]["seen_fee"]) for one in saved["rule_sets"]] == [("Ours", 7)]


def test_play_goes_on_when_the_clock_is_put_back(phone, monkeypatch):
    phone.open(phone.table + "log")
    monkeypatch.setattr("time.time", lambda: 1_700_000_000)
    phone.tap("#log button")
    assert held_by(phone).balances() == {}
    phone.open("/")
    assert phone.table in str(phone.page)
