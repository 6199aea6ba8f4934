"""The totals, the bench, and changing the past, the players and the rules."""

import pytest

from tests.webapp.moving import moved
from tests.webapp.phone import Phone
from tests.webapp.views.pages import balances, bench, dealer, edit_maal, mark_paid, rules, suggested

FIRST = {"Asha": 30, "Bikash": -15, "Chandra": -15}


@pytest.fixture
def played(phone):
    phone.play_round(Asha=5)
    assert phone.points() == FIRST
    return phone


def for_player(phone, name, button):
    phone.open(f"{phone.table}players")
    return phone.attempt(f"[data-player={name}] button{button}")


def test_totals_scoreboard_and_dealer_follow_the_rounds(played):
    assert dealer(played) == "Bikash"
    played.play_round("Bikash", Bikash=2)
    assert played.totals() == {"Asha": 18, "Bikash": 9, "Chandra": -27}
    played.tap("#scoreboard")
    assert played.text("#totals") == "Asha +18 −12 Bikash +9 +24 Chandra −27 −12"
    assert played.text("#dealer") == "Chandra deals"


def test_an_edit_counts_only_once_saved_is_marked_and_can_be_undone(played):
    played.tap("#edit")
    played.type_maal("Asha", 10)
    sheet = played.url
    assert played.totals() == FIRST
    assert "Round 1 is being edited" in played.text()

    played.open(sheet)
    played.score()
    assert played.has("#edited")
    assert played.totals() == {"Asha": 40, "Bikash": -20, "Chandra": -20}
    undo = played.form("#undo button")
    assert [played.send(undo).status_code for _ in range(2)] == [200, 200]
    assert played.totals() == FIRST
    played.tap("#last-round")
    assert not played.has("#edited")


def test_an_edit_that_changes_nothing_leaves_no_mark(played):
    edit_maal(played, 1, "Asha", 5)
    assert not played.has("#edited")


def test_a_removed_round_stays_visible_and_can_be_brought_back(played):
    played.tap("#remove")
    assert set(played.totals().values()) == {0}
    played.open(f"{played.table}rounds")
    played.tap("#rounds a")
    played.tap("#removed button")
    assert played.totals() == FIRST


def test_a_carried_foul_is_unpaid_until_the_next_round_even_for_one_who_sits_out(app):
    phone = Phone.on_app(app).start_evening(foul_paid="next")
    phone.start_round(None)
    phone.add_foul("Chandra")
    phone.play_round(Asha=0)
    phone.open(phone.table)
    assert "Chandra owes the next round's winner for 1 foul" in phone.text("[data-loose-end]")
    for_player(phone, "Chandra", "[name=resting]")
    phone.play_round("Bikash", Bikash=0)
    assert phone.points() == {"Asha": -10, "Bikash": 25, "Chandra": -15}


def test_joining_late_changes_no_earlier_round_and_leaving_keeps_ones_points(played):
    played.open(f"{played.table}players")
    played.tap("#join", name="Dipa, Typo")
    for name in ("Typo", "Chandra"):
        for_player(played, name, "[data-leaves]")
    assert played.totals() == FIRST | {"Dipa": 0}
    played.play_round("Dipa", Dipa=0)
    assert played.totals() == {"Asha": 20, "Bikash": -25, "Chandra": -15, "Dipa": 20}
    played.open(f"{played.table}players")
    played.tap("#family button[value=Chandra]")
    assert played.has("[data-player=Chandra]")


def test_the_deal_goes_on_from_the_last_dealer_after_seats_change(played):
    played.open(f"{played.table}players")
    move = played.form("button[aria-label='Move Bikash up']")
    played.send(move)
    played.send(move)
    assert [panel["data-player"] for panel in played.page.select("[data-player]")] == ["Bikash", "Asha", "Chandra"]
    assert dealer(played) == "Chandra"


def test_the_chosen_dealer_and_seats_hold_over_an_empty_or_discarded_round(played):
    for_player(played, "Chandra", "[data-deals]")
    played.start_round(None, None)
    played.tap("#discard")
    assert dealer(played) == "Chandra"
    played.start_round(None, None)
    for_player(played, "Bikash", "[name=resting]")
    played.play_round(Asha=0)
    assert played.totals() == {"Asha": 40, "Bikash": -15, "Chandra": -25}
    assert dealer(played) == "Asha"


def test_one_who_waits_is_swapped_in_with_two_taps_and_it_lasts(phone):
    for_player(phone, "Chandra", "[name=resting]")
    assert for_player(phone, "Bikash", "[name=resting]").status_code == 422
    assert bench(phone) == ["Chandra"]
    phone.tap("[data-waiting=Chandra]")
    phone.tap("#swap [data-player=Asha]")
    for _ in range(2):
        assert bench(phone) == ["Asha"]
        phone.play_round("Chandra", Chandra=0)
    assert phone.totals() == {"Asha": 0, "Bikash": -20, "Chandra": 20}


def test_the_dealer_sits_out_by_itself(phone):
    phone.open(f"{phone.table}players")
    phone.tap("#rotation [value=dealer]")
    for out, winner in (("Asha", "Bikash"), ("Bikash", "Asha"), ("Chandra", "Asha")):
        assert (bench(phone), dealer(phone)) == ([out], out)
        phone.play_round(winner, **{winner: 0})
    assert phone.totals() == {"Asha": 20, "Bikash": 0, "Chandra": -20}


def test_rules_saved_after_a_round_was_scored_elsewhere_start_with_the_next(phone, other):
    other.open(f"{phone.table}rules")
    phone.play_round(Asha=5)
    other.tap("#terms", unseen_fee="20")
    assert phone.totals() == FIRST
    phone.play_round(Asha=0)
    assert phone.totals()["Asha"] == 70


def test_back_dated_rules_are_previewed_and_say_which_hands_they_lack(played):
    rules(played, unseen_fee="20", unseen_maal="kidnap", from_round="1")
    assert moved(played)["Asha"] == "+Rs 20"
    played.tap("#preview")
    assert played.totals()["Asha"] == 50
    played.tap("[data-loose-end]")
    assert "need more than was entered for Bikash, Chandra" in played.text()


def test_past_rounds_keep_their_rate_and_currency_until_a_preview_is_agreed(played):
    rules(played, rate="0,5", currency="$")
    played.play_round(Asha=5)
    assert (balances(played, "settle")["Asha"], balances(played, "settle", "$")["Asha"]) == (30, 15)
    rules(played, from_round="1")
    agree = played.form("#preview")
    assert balances(played, "settle", "$")["Asha"] == 15
    played.send(agree)
    assert (balances(played, "settle"), balances(played, "settle", "$")["Asha"]) == ({}, 30)


def test_the_date_can_be_mended(played):
    played.open(f"{played.table}rules")
    assert played.attempt("#rename", day="21/10").status_code == 422
    played.tap("#rename", day="2025-10-02", name="Tika")
    assert (played.text("h1"), played.text("#day")) == ("Tika", "2 Oct 2025 · 16 Aswin 2082")


def test_an_ended_evening_offers_and_takes_no_change_until_it_is_reopened(played):
    remove = played.form("#remove")
    played.open(f"{played.table}settle")
    played.tap("#end")
    for page in ("players", "rounds/1"):
        played.open(played.table + page)
        assert not played.has("main form button")
    assert played.send(remove).status_code == 409
    played.open(played.table)
    played.tap("#ended button")
    assert played.send(remove).status_code == 200


@pytest.mark.parametrize(
    ("money", "left"), [("kept", []), ("gone", [("Asha", "Bikash", "15"), ("Asha", "Chandra", "15")])]
)
def test_deleting_an_evening_that_was_paid_shows_its_effect_and_can_keep_the_book_square(played, money, left):
    played.start_evening().play_round(Asha=5)
    for name in ("Bikash", "Chandra"):
        mark_paid(played, name, "book")
    played.open(f"{played.table}delete")
    assert moved(played, "[value=gone]") == {"Asha": "−Rs 30", "Bikash": "+Rs 15", "Chandra": "+Rs 15"}
    played.tap(f"#delete [value={money}]")
    assert (sorted(suggested(played)), len(played.page.select("#evenings li"))) == (left, 1)


def test_a_book_is_not_removed_from_a_page_that_has_not_seen_all_of_it(played, other):
    played.open(f"{played.table}book/remove")
    assert "Money is still owed" in played.text()
    other.play_round(Asha=1)
    assert played.attempt("#delete").status_code == 409
    played.open()
    played.tap("#delete")
    assert not played.has("#evenings")


def test_statistics_for_the_evening_and_the_book(played):
    played.start_evening().start_round()
    played.upload("Asha", "marriage")
    played.tap("#confirm")
    for name in ("Bikash", "Chandra"):
        played.set_status(name, "unseen")
    played.score()
    played.play_round("Bikash", Bikash=0)
    for page, expected in (("statistics", ["1 of 2", "1 of 2"]), ("book/statistics", ["2 of 3", "2 of 3"])):
        played.open(played.table + page)
        assert [cell.text for cell in played.page.select("[data-player=Asha] dd")] == [*expected, "10", "+40", "1", "0"]
        assert [len(line["points"].split()) for line in played.page.select(".chart polyline")] == [3, 3, 3]
