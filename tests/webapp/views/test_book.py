"""Payments, books, the log, saved rules and statistics."""

import csv
import io
from datetime import date

import pytest

from tests.webapp.phone import Phone
from tests.webapp.views.test_changes import edit_maal, rules
from webapp import create_app
from webapp.words import dates


def balances(phone, page="book", currency="Rs"):
    phone.open(phone.table + page)
    rows = phone.page.select(f"[data-balances][data-currency='{currency}'] [data-person]")
    return {
        row["data-person"]: float(row.select_one(".figure").text.replace("−", "-").replace(f"{currency}\xa0", ""))
        for row in rows
    }


def suggested(phone, over="evening"):
    rows = phone.page.select(f"[data-suggested={over}] [data-payer]")
    return [(row["data-payer"], row["data-payee"], row.select_one("[name=amount]")["value"]) for row in rows]


def next_evening(phone, names, **fields):
    phone.open("/new")
    return phone.start_evening(names, book_with=phone.one("[name=book_with]")["value"], **fields)


def import_book(phone, content):
    phone.open("/")
    phone.tap("form[action$=import]", evening=("book.json", content))
    phone.table = phone.url.removesuffix("book")


@pytest.fixture
def book(phone):
    """Asha wins 30 on the first evening, and Bikas, misspelt, 20 on the second."""
    phone.play_round(Asha=5)
    phone.first_table = phone.table
    next_evening(phone, (" ASHA", "Bikas", "Chan dra")).play_round("Bikas", Bikas=0)
    return phone


def test_a_payment_takes_one_tap_or_is_made_in_part_and_can_be_taken_back(phone):
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}settle")
    paid = phone.form("[data-payer=Bikash] button.paid")
    assert [phone.send(paid).status_code for _ in range(2)] == [200, 200]
    phone.tap("[data-payer=Chandra] details form", amount="२,५")
    assert suggested(phone) == [("Chandra", "Asha", "12.5")]
    assert balances(phone, "settle") == {"Asha": 12.5, "Bikash": 0, "Chandra": -12.5}
    phone.tap("#made button")
    assert balances(phone, "settle")["Chandra"] == -15


def test_two_phones_cannot_both_record_one_payment(phone, other):
    phone.play_round(Asha=5)
    for one in (phone, other):
        one.open(f"{phone.table}settle")
    phone.tap("[data-payer=Bikash] button.paid")
    assert other.attempt("[data-payer=Bikash] button.paid").status_code == 409
    assert "Bikash paid Asha Rs\xa015" in other.refusal


def test_paying_more_than_is_owed_asks_first(phone):
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}settle")
    phone.tap("[data-payer=Bikash] details form", amount="150")
    assert "more than they owe" in phone.text("#preview")
    phone.tap("#preview")
    assert balances(phone, "settle")["Bikash"] == 135


@pytest.mark.parametrize(("amount", "told"), [("0", "more than nothing"), ("-5", "-5"), ("1,500", "could mean")])
def test_a_bad_amount_is_refused(phone, amount, told):
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}settle")
    assert phone.attempt("[data-payer=Bikash] details form", amount=amount).status_code == 422
    assert told in phone.refusal


def test_rounding_carries_the_remainder(phone):
    phone.play_round(Asha=2)
    phone.open(f"{phone.table}settle")
    phone.tap("form[action$=coin]", coin="10")
    assert [amount for *_, amount in suggested(phone)] == ["10", "10"]
    for _ in range(2):
        phone.tap("button.paid")
    assert suggested(phone) == []
    assert balances(phone, "settle") == {"Asha": 4, "Bikash": -2, "Chandra": -2}


def test_a_new_rate_leaves_earlier_rounds_alone(phone):
    phone.play_round(Asha=5)
    rules(phone, rate="0,5")
    phone.play_round(Asha=5)
    assert balances(phone, "settle")["Asha"] == 45
    rules(phone, from_round="1")
    phone.tap("#preview")
    assert balances(phone, "settle")["Asha"] == 30


def test_a_correction_after_a_payment_moves_the_balance_and_says_so(phone):
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}settle")
    phone.tap("[data-payer=Bikash] button.paid")
    assert not phone.has("[data-corrected]")
    edit_maal(phone, 1, "Asha", 2)
    for page in ("", "settle"):
        phone.open(phone.table + page)
        assert "Round 1 was edited" in phone.text("[data-corrected]")
    assert balances(phone, "settle")["Bikash"] == 3


def test_case_and_spacing_make_one_person_and_a_misspelling_only_when_told(book):
    apart = {"Asha": 20, "Bikas": 20, "Bikash": -15, "Chandra": -25}
    assert balances(book) == apart
    book.tap("#edit-book")
    assert book.attempt("#merge", spelling="Asha", person="Chandra").status_code == 422
    book.tap("#merge", spelling="Bikas", person="Bikash")
    assert balances(book) == {"Asha": 20, "Bikash": 5, "Chandra": -25}
    book.tap("[data-person=Bikash] a")
    assert [figure.text for figure in book.page.select(".items .figure")] == ["−Rs\xa015", "+Rs\xa020", "+Rs\xa05"]
    book.open(f"{book.table}book/edit")
    book.tap("[data-merged=Bikas]")
    assert balances(book) == apart


def test_a_renamed_player_keeps_their_payments(book):
    book.open(f"{book.table}book")
    book.tap("[id^=other-book] form", payer="Chandra", payee="Bikas", amount="20")
    book.open(f"{book.table}players")
    book.tap("[data-player=Bikas] form[action$=name]", name="Bikash")
    assert balances(book) == {"Asha": 20, "Chandra": -5, "Bikash": -15}


def test_an_evening_that_the_book_may_have_covered_is_not_paid_again(book):
    book.open(f"{book.table}settle")
    assert book.has("[data-suggested=evening] button.paid")
    book.tap("[data-suggested=book] button.paid")
    assert not book.has("[data-suggested=evening] button.paid")


def test_currencies_are_never_added(book):
    next_evening(book, ("Asha", "Bikash"), currency="$").play_round(Asha=0)
    assert (balances(book, currency="$"), balances(book)["Asha"]) == ({"Asha": 10, "Bikash": -10}, 20)


def test_existing_evenings_are_put_into_a_book_and_taken_out(phone):
    phone.play_round(Asha=5)
    phone.start_evening().play_round(Asha=5)
    phone.open(f"{phone.table}book")
    phone.tap("#start-book", name="Dashain", evening=phone.one("[name=evening]")["value"])
    assert balances(phone)["Asha"] == 60
    phone.tap("#edit-book")
    phone.tap("#leave-book")
    phone.open(f"{phone.table}book")
    phone.tap("#join-book button")
    assert balances(phone)["Asha"] == 60


def test_another_familys_evening_cannot_be_pulled_into_a_book(app, book):
    stranger = Phone.on_app(app).start_evening()
    stranger.open(f"{stranger.table}book")
    assert not stranger.has("#join-book")
    stranger.tap("#start-book", evening=["1", "2"])
    assert len(stranger.page.select("#evenings li")) == 1


def test_a_book_that_went_on_on_two_devices_comes_together_once(tmp_path, book):
    away = Phone.on_app(create_app(tmp_path / "away"))
    import_book(away, book.client.get(f"{book.table}book.json").content)
    away.play_round("Bikas", Bikas=0)
    edit_maal(away, 1, "Bikas", 1)
    edit_maal(book, 1, "Bikas", 2)
    book.open(f"{book.table}book")
    book.tap("[id^=other-book] form", payer="Chandra", payee="Asha", amount="5")
    content, table, before = away.client.get(f"{away.table}book.json").content, book.table, balances(book)

    import_book(book, content)
    assert "rounds: 1; payments: 0. 1 round was changed both here and in the file" in book.text("[data-notice]")
    together = balances(book)
    assert together == {"Bikas": 44, "Asha": 3, "Bikash": -15, "Chandra": -32}
    import_book(book, content)
    assert "no evening, round or payment" in book.text("[data-notice]")
    assert balances(book) == together

    book.open(f"{table}book/log")
    book.tap("[data-kind=merge_book] button")
    assert balances(book) == before
    import_book(book, content)
    assert balances(book) == together


def test_the_books_csv_adds_up_to_its_balances(book):
    book.open(f"{book.table}book")
    book.tap("button.paid")
    rows = list(csv.DictReader(io.StringIO(book.client.get(f"{book.table}book.csv").content.decode("utf-8-sig"))))
    assert {row["person"]: float(row["balance"]) for row in rows} == balances(book)
    assert sorted(row["entry"] for row in rows) == ["paid", *["played"] * 6, "received"]


@pytest.mark.parametrize(
    ("ruling", "tonight", "tomorrow"), [("paid", -25, -10), ("waived", -10, -10), ("carried", -10, -25)]
)
def test_a_foul_in_the_last_round_is_paid_waived_or_carried(app, ruling, tonight, tomorrow):
    phone = Phone.on_app(app).start_evening(foul_paid="next")
    phone.start_round(None)
    phone.add_foul("Chandra")
    phone.play_round(Asha=0)
    phone.open(f"{phone.table}settle")
    phone.tap("#end")
    phone.tap(f"[data-foul=Chandra] button[value={ruling}]")
    assert "foul" not in phone.text("#message")
    assert phone.totals()["Chandra"] == tonight
    for expected in (tomorrow, -10):
        next_evening(phone, ("Asha", "Bikash", "chandra")).play_round(Asha=0)
        assert phone.totals()["chandra"] == expected


def test_the_log_tells_phones_apart_and_names_those_that_say_whose_they_are(phone, other):
    phone.play_round(Asha=5)
    other.open(phone.table)
    other.tap("button[name=who][value=Bikash]")
    edit_maal(other, 1, "Asha", 6)
    phone.open(f"{phone.table}log")
    edited, scored = (phone.text(f"[data-kind={kind}]") for kind in ("save_edit", "score_round"))
    assert "Asha +Rs 2 Bikash −Rs 1 Chandra −Rs 1 Bikash (" in edited
    assert "Phone " in scored
    assert scored.split("Phone ")[1][:4] not in edited


def test_rules_are_saved_shown_on_one_page_and_reused(phone):
    rules(phone, unseen_fee="12", packs="4")
    phone.open(f"{phone.table}rules/agreed")
    assert phone.text("[data-rule=unseen_fee]") == "Unseen fee ! 12"
    phone.tap("#save-rules", name="Mama ghar")
    phone.start_evening(preset="standard").open("/new")
    phone.start_evening(preset=phone.one("label:-soup-contains('Mama ghar') input")["value"])
    phone.open(f"{phone.table}rules/agreed")
    assert (phone.text(".felt h2"), phone.text("[data-rule=packs]")[-1]) == ("Mama ghar", "4")


def test_statistics_for_the_evening_and_the_book(book):
    book.start_round(winner="ASHA")
    book.upload("ASHA", "marriage")
    book.tap("#confirm")
    for name in ("Bikas", "Chan dra"):
        book.set_status(name, "unseen")
    book.score()
    for page, name, expected in (
        ("statistics", "ASHA", ["1 of 2", "1 of 2", "10", "+40", "1", "0"]),
        ("book/statistics", "Asha", ["2 of 3", "2 of 3", "10", "+40", "1", "0"]),
    ):
        book.open(book.table + page)
        assert [cell.text for cell in book.page.select(f"[data-player={name}] dd")] == expected
        assert [tick.text for tick in book.page.select(".chart .axis")] == ["2", "1"]


def test_evenings_of_one_day_are_told_apart_and_twenty_can_be_seated(phone):
    phone.start_evening().open("/")
    assert [title.text[-3:] for title in phone.page.select("#evenings b")] == ["(2)", "(1)"]
    phone.open("/new")
    assert len(phone.page.select("[name=player]")) == 20


def test_an_ended_evening_offers_nothing_that_it_would_refuse(phone):
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}settle")
    phone.tap("#end")
    for page in ("players", "rounds/1"):
        phone.open(phone.table + page)
        assert not phone.has("main form button")
    phone.open(f"{phone.table}rules")
    assert not phone.has("[name=from_round]")


def test_a_pasted_link_opens_its_evening(app, phone):
    icon = Phone.on_app(app)
    icon.open("/")
    assert icon.attempt("#open", link="http://laptop.test/t/nothing/").status_code == 422
    icon.tap("#open", link=f" http://laptop.test:8000{phone.table}rounds ")
    assert icon.url == phone.table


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
