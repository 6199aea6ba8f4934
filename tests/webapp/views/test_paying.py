"""Settle up, the book's balances, and the post."""

import json
from datetime import timedelta
from decimal import Decimal

import pytest

from tests.webapp.family import DAY, TERMS, Device
from tests.webapp.moving import give, held_by, moved
from tests.webapp.phone import Phone
from tests.webapp.views.pages import balances, edit_maal, mark_paid, pay_part, post, rename, suggested


@pytest.fixture
def played(phone):
    """Bikash and Chandra each owe Asha 15."""
    phone.play_round(Asha=5)
    return phone


@pytest.fixture
def week(played):
    """On a second evening, Bikash wins 10 from each."""
    played.first_table = played.table
    played.start_evening().play_round("Bikash", Bikash=0)
    return played


def test_a_payment_takes_one_tap_or_is_made_in_part_and_can_be_taken_back(played):
    played.open(f"{played.table}settle")
    assert played.text("[data-payer=Bikash] button") == "Mark paid"
    paid = played.form("[data-payer=Bikash] button")
    assert [played.send(paid).status_code for _ in range(2)] == [200, 200]
    pay_part(played, "Chandra", "२.५")
    assert suggested(played) == [("Chandra", "Asha", "12.5")]
    assert balances(played, "settle") == {"Asha": 12.5, "Bikash": 0, "Chandra": -12.5}
    played.tap("#made a")
    played.tap("#take-back")
    assert balances(played, "settle")["Chandra"] == -15


def test_a_payment_says_how_it_was_made_then_or_later(played):
    pay_part(played, "Bikash", "15", method="esewa", note="<b>for momo</b>")
    assert "Paid · eSewa · <b>for momo</b>" in played.text("#made")
    played.tap("#made a")
    played.tap("#payment", method="khalti", note="")
    assert "Paid · Khalti" in played.text("#made")
    assert balances(played)["Bikash"] == 0


@pytest.mark.parametrize(("typed", "paid"), [("1,500", 1500), ("Rs 1,500", 1500), ("१२,५००", 12500)])
def test_a_payment_is_read_as_people_type_it(app, typed, paid):
    phone = Phone.on_app(app).start_evening(rate="1000")
    phone.play_round(Asha=5)
    pay_part(phone, "Bikash", typed)
    assert held_by(phone).balances()["Bikash"] == paid - 15_000


@pytest.mark.parametrize(("amount", "told"), [("0", "more than nothing"), ("-5", "-5"), ("$5", "$5")])
def test_a_bad_amount_is_refused(played, amount, told):
    assert pay_part(played, "Bikash", amount).status_code == 422
    assert told in played.refusal


def test_paying_more_than_is_owed_asks_first(played):
    pay_part(played, "Bikash", "150")
    assert "more than they owe" in played.text("#preview")
    played.tap("#preview")
    assert balances(played, "settle")["Bikash"] == 135


def test_two_phones_of_a_laptop_cannot_both_record_one_payment(played, other):
    other.open(f"{played.table}settle")
    mark_paid(played, "Bikash")
    assert other.attempt("[data-payer=Bikash] button").status_code == 409
    assert "Bikash paid Asha Rs\xa015" in other.refusal


def test_a_payment_like_one_that_has_just_come_from_another_device_asks_first(played):
    cousin = held_by(played)
    cousin.pay("Bikash", "Asha", 5)
    pay_part(give(played, cousin), "Bikash", "5", "book")
    assert "Another phone has just noted this very payment" in played.text("#preview")
    assert balances(played)["Bikash"] == -10


@pytest.mark.parametrize("page", ["", "settle", "book"])
def test_a_payment_noted_on_two_devices_is_a_question_where_the_money_shows(played, page):
    cousin = held_by(played)
    cousin.pay("Bikash", "Asha", 15, cousin.evening.id)
    mark_paid(played, "Bikash")
    assert "Not final" in post(give(played, cousin))[-1][0]
    played.open(played.table + page)
    assert moved(played, "[data-answer=both]") == {"Bikash": "+Rs 15", "Asha": "−Rs 15"}
    played.tap("[data-answer=one]")
    assert (played.url, played.has("#question")) == (played.table + page, False)
    assert balances(played)["Bikash"] == 0


def test_rounding_carries_the_remainder(phone):
    phone.play_round(Asha=2)
    phone.open(f"{phone.table}settle")
    phone.tap("#other-payment")
    phone.tap("#coin", coin="10")
    assert [amount for *_, amount in suggested(phone)] == ["10", "10"]
    for _ in range(2):
        phone.tap("[data-payer] button")
    assert suggested(phone) == []
    assert balances(phone, "settle") == {"Asha": 4, "Bikash": -2, "Chandra": -2}


def test_settling_up_is_in_exact_money_and_names_an_unscored_round(app):
    phone = Phone.on_app(app).start_evening(rate="0.125")
    phone.play_round(Asha=5)
    phone.start_round()
    phone.open(f"{phone.table}settle")
    assert [amount for *_, amount in suggested(phone)] == ["1.875", "1.875"]
    assert "Round 2 is not scored yet" in phone.text()


def test_a_correction_after_a_payment_is_told_to_those_it_concerns_until_it_is_undone(played):
    mark_paid(played, "Bikash")
    edit_maal(played, 1, "Asha", 2)
    for page in ("book", "settle", ""):
        played.open(played.table + page)
        assert moved(played, "#corrected") == {"Bikash": "+Rs 3", "Asha": "−Rs 6"}
    played.tap("#undo button")
    assert not played.has("#corrected")


def test_an_account_shows_how_a_balance_comes_about(week):
    pay_part(week, "Chandra", "4", "book")
    week.tap("[data-person=Chandra] a")
    assert [one.text for one in week.page.select(".figure")] == ["−Rs\xa015", "−Rs\xa010", "+Rs\xa04", "−Rs\xa021"]


def test_an_evening_is_not_paid_again_after_the_book_but_a_later_one_can_be(week):
    for _ in range(2):
        mark_paid(week, "Chandra", "book")
    week.open(f"{week.table}settle")
    assert (week.has("#covered"), suggested(week)) == (True, [])
    week.start_evening().play_round(Asha=0)
    mark_paid(week, "Chandra")
    assert suggested(week) == [("Bikash", "Asha", "10")]


def test_currencies_are_never_added(week):
    week.start_evening(("Asha", "Bikash"), currency="$").play_round(Asha=0)
    assert (balances(week, currency="$"), balances(week)["Asha"]) == ({"Asha": 10, "Bikash": -10}, 20)


@pytest.mark.parametrize(
    ("ruling", "tonight", "tomorrow"), [("paid", -25, -10), ("waived", -10, -10), ("carried", -10, -25)]
)
def test_a_foul_in_the_last_round_is_paid_waived_or_carried(app, ruling, tonight, tomorrow):
    phone = Phone.on_app(app).start_evening(foul_paid="next")
    phone.start_round(None)
    phone.add_foul("Chandra")
    phone.play_round(Asha=0)
    assert "Not final" in post(phone)[-1][0]
    phone.open(f"{phone.table}settle")
    phone.tap("#end")
    phone.tap(f"[data-foul=Chandra] button[value={ruling}]")
    assert phone.totals()["Chandra"] == tonight
    for expected in (tomorrow, -10):
        phone.start_evening().play_round(Asha=0)
        assert phone.totals()["Chandra"] == expected


@pytest.mark.parametrize("page", ["settle", "book"])
def test_a_second_table_is_told_which_evenings_it_has(app, page):
    cousin = Device()
    cousin.start()
    cousin.start("Dipa Elina", day=DAY + timedelta(1))
    phone = give(Phone.on_app(app), cousin)
    phone.open(phone.table + page)
    assert "2 evenings: 21 Oct, 22 Oct (Dipa, Elina)" in phone.text()


def test_the_post_says_who_won_and_then_what_is_still_owed(week):
    won = [
        ["This evening · 1 round", "🏆 Bikash: +Rs 20", "Asha: −Rs 10", "Chandra: −Rs 10"],
        ["Over 2 evenings", "🏆 Asha: +Rs 20", "Bikash: +Rs 5", "Chandra: −Rs 25"],
    ]
    pay_part(week, "Chandra", "8", "book")
    assert post(week) == [*won, ["Still to pay", "Chandra pays Asha Rs 12", "Chandra pays Bikash Rs 5"]]
    for _ in range(2):
        mark_paid(week, "Chandra", "book")
    assert post(week) == [*won, ["Nobody owes anything."]]
    week.table = week.first_table
    assert post(week)[-1] == ["Nobody owes anything."]


@pytest.mark.parametrize(("choice", "line"), [("ne", "🏆 आशा: +रु ३०"), ("both", "🏆 Asha / आशा: +Rs 30")])
def test_the_posts_language_is_not_the_screens(played, choice, line):
    rename(played, "Asha", nepali="आशा")
    played.open(f"{played.table}send")
    played.tap(f"[name=post][value={choice}]")
    assert (post(played)[0][1], played.one("html")["lang"]) == (line, "en")


def test_the_picture_has_the_weeks_champion_and_awards_and_no_link(app):
    cousin = Device()
    cousin.start(terms=TERMS._replace(rate=Decimal(50)))
    cousin.play("Asha", Asha=5, Bikash=0)
    cousin.start("Bikash Chandra", day=DAY + timedelta(1))
    cousin.play("Bikash", Bikash=7)
    phone = give(Phone.on_app(app), cousin)
    phone.open(f"{phone.table}send")
    described = phone.one("#picture")["data-picture"]
    picture = json.loads(described.replace("\\u00a0", " "))
    assert picture["champions"] == [["Champion", "Asha", "+Rs 1,150"]]
    assert picture["awards"] == [["Biggest maal", "Bikash", "7"], ["Most often unseen", "Chandra", "2"]]
    assert picture["tables"][0]["rows"] == [
        ["Asha", [["", 0], ["+Rs 1,150", 1]]],
        ["Bikash", [["+Rs 17", 1], ["−Rs 383", -1]]],
        ["Chandra", [["−Rs 17", -1], ["−Rs 767", -1]]],
    ]
    assert "#b=" not in described
