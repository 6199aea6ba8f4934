"""The home page, starting an evening, and the family's names."""

import time
from datetime import date, timedelta

import pytest

import scoring
from tests.webapp.family import Device
from tests.webapp.moving import give
from tests.webapp.phone import NAMES, Phone
from tests.webapp.views.pages import balances, bench, mark_paid, rename, rules, suggested
from webapp.words import dates

SEVEN = ("Asha", "Bikash", "Chandra", "Dipa", "Elina", "Gita", "Hari")


def same_again(phone):
    phone.open("/new")
    phone.tap("main form")
    phone.table = phone.url


def test_every_house_rule_can_be_edited_and_has_an_example(app):
    phone = Phone.on_app(app)
    phone.open("/new")
    for key in scoring.HOUSE_RULES:
        assert phone.one(f"#house-rules #rule-{key}")["name"] == key
        assert phone.text(f"#example-{key}")


def test_a_preset_applies_without_the_script_and_keeps_what_was_edited(app):
    phone = Phone.on_app(app).start_evening(preset="classic", seen_fee="५")
    phone.open(f"{phone.table}rules")
    assert [phone.one(f"#rule-{key}")["value"] for key in ("tiplu", "alter", "seen_fee")] == ["3, 7", "", "5"]


def test_the_next_evening_starts_from_the_last_and_in_its_book(app):
    phone = Phone.on_app(app).start_evening(("आमा", "Dai"), rate="2.50", currency="£", unseen_fee="12")
    phone.play_round("Dai", Dai=0)
    same_again(phone)
    phone.play_round("Dai", Dai=0)
    assert balances(phone, currency="£") == {"Dai": 60, "आमा": -60}


def test_an_evening_that_is_unticked_has_a_book_of_its_own(phone):
    phone.play_round(Asha=5)
    phone.start_evening(book="").play_round(Asha=0)
    assert balances(phone)["Asha"] == 20


@pytest.mark.parametrize(("days", "owes", "goes_on"), [(30, False, True), (31, False, False), (365, True, True)])
def test_a_new_festival_starts_a_new_book_unless_money_is_owed(app, days, owes, goes_on):
    device = Device()
    device.start(day=date.today() - timedelta(days))
    if owes:
        device.play("Asha")
    phone = give(Phone.on_app(app), device)
    phone.open("/new")
    assert phone.has("[name=book][checked]") == goes_on


@pytest.mark.parametrize(("hours", "leads"), [(1, "Go on with the evening"), (20, "Start an evening")])
def test_home_leads_with_going_on_tonight_and_with_starting_tomorrow(app, hours, leads):
    device = Device(now=int(time.time()) - hours * 3600)
    device.start()
    phone = give(Phone.on_app(app), device)
    phone.open("/")
    assert phone.text(".primary").startswith(leads)
    phone.tap("#go-on")
    assert phone.has("#totals")


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"player": ["Asha"]}, "from 2 to 20 players"),
        ({"player": ["Asha", " ASHA "]}, "Two players are called Asha"),
        ({"player": ["Asha", "x" * 31]}, "longer than 30"),
        ({"player": [", ".join(f"P{n}" for n in range(21))]}, "from 2 to 20 players"),
        ({"rate": "1,500"}, "could mean 1500 or 1.5"),
        ({"rate": "-1"}, "not '-1'"),
        ({"rate": "NaN"}, "not 'NaN'"),
        ({"seen_fee": ""}, "Seen fee: "),
        ({"alter": "5, x"}, "Alter: “x”"),
        ({"alter": "1,000"}, "Alter: give the total"),
        ({"unseen_maal": "rob"}, "Unknown unseen_maal"),
    ],
)
def test_a_bad_set_up_is_refused_with_its_cause(app, fields, told):
    phone = Phone.on_app(app)
    phone.open("/new")
    assert phone.attempt("main form", **{"player": ["Asha", "Bikash"], **fields}).status_code == 422
    assert told in phone.refusal
    phone.open("/")
    assert not phone.has("#evenings")


def test_names_that_are_pasted_into_one_seat_each_get_their_own(app):
    assert list(Phone.on_app(app).start_evening([", ".join(SEVEN[:5])]).totals()) == list(SEVEN[:5])


def test_seven_are_asked_who_sits_out_once(app):
    phone = Phone.on_app(app).start_evening(SEVEN)
    assert "Who sits out?" in phone.text()
    phone.tap("#who-sits-out")
    phone.table = phone.url
    assert bench(phone) == ["Gita", "Hari"]
    phone.play_round(Asha=0)
    same_again(phone)
    assert bench(phone) == ["Asha", "Bikash"]


def test_one_name_typed_in_two_ways_is_one_person_and_so_are_rupees(app):
    phone = Phone.on_app(app).start_evening(("Asha", "मोहन"), currency="Rs")
    phone.play_round(Asha=0)
    phone.start_evening((" ASHA", "म\u093e\u0947हन"), currency="रू").play_round(Asha=0)
    assert balances(phone) == {"Asha": 20, "मोहन": -20}


@pytest.mark.parametrize(
    ("answer", "owes"), [(".strong", {"Bikash": -20}), ("[value=new]", {"Bikash": -10, "Bikas": -10})]
)
def test_a_name_like_one_in_the_book_is_asked_about(phone, answer, owes):
    phone.play_round(Asha=0)
    phone.start_evening(("Asha", "Bikas", "Chandra"))
    phone.tap(f"#same-person button{answer}")
    phone.table = phone.url
    phone.play_round(Asha=0)
    assert balances(phone) == {"Asha": 40, "Chandra": -20, **owes}


def test_two_names_are_made_one_person_and_parted_again(phone):
    phone.play_round(Asha=0)
    phone.start_evening(("Asha", "Dai")).play_round(Asha=0)
    apart = balances(phone)
    phone.tap("#edit-book")
    ids = {option.text: option["value"] for option in phone.page.select("#merge option")}
    assert phone.attempt("#merge", spelling=ids["Asha"], person=ids["Dai"]).status_code == 422
    phone.tap("#merge", spelling=ids["Dai"], person=ids["Bikash"])
    assert balances(phone) == {"Asha": 30, "Bikash": -20, "Chandra": -10}
    phone.tap("#edit-book")
    phone.tap("[data-merged=Bikash]")
    assert balances(phone) == apart


def test_a_rename_in_a_cleared_book_moves_no_balance(phone):
    phone.play_round(Asha=5)
    phone.start_evening().play_round(Asha=5)
    for name in NAMES[1:]:
        mark_paid(phone, name, "book")
    assert rename(phone, "Bikash", name="Chandra").status_code == 422
    rename(phone, "Bikash", name="Bikash Dai")
    assert (balances(phone), suggested(phone)) == ({"Asha": 0, "Bikash Dai": 0, "Chandra": 0}, [])


def test_a_nepali_spelling_is_used_on_every_nepali_page_and_seats_the_same_person(phone):
    phone.play_round("Bikash", Bikash=0)
    rename(phone, "Bikash", nepali="विकास")
    assert "विकास" not in phone.text()
    phone.tap("button[name=language]")
    pages = ("", "scoreboard", "players", "rounds", "rounds/1", "settle", "book", "statistics", "send", "log")
    for page in ("/", "/new", *(phone.table + page for page in pages)):
        phone.open(page)
        assert "विकास" in phone.text(), page
        assert "Bikash" not in phone.text(), page
    same_again(phone)
    assert list(phone.totals()) == list(NAMES)


def test_rules_are_saved_shown_on_one_page_and_reused(phone):
    rules(phone, unseen_fee="12", packs="4")
    phone.open(f"{phone.table}rules")
    assert phone.text("[data-rule=unseen_fee]") == "Unseen fee ! 12"
    phone.tap("#save-rules", name="Mama ghar")
    phone.start_evening(preset="standard").open("/new")
    phone.start_evening(preset=phone.one("label:-soup-contains('Mama ghar') input")["value"])
    phone.open(f"{phone.table}rules")
    assert (phone.text("[data-preset-name]"), phone.text("[data-rule=packs]")[-1]) == ("Mama ghar", "4")


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        (date(2025, 10, 2), "16 Aswin 2082"),
        (date(2026, 4, 14), "1 Baishakh 2083"),
        (date(1, 1, 1), ""),
        (date(2100, 1, 1), ""),
    ],
)
def test_bikram_sambat(day, expected):
    assert dates.bikram_sambat(day) == expected
