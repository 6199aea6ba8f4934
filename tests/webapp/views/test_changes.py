"""Wrong taps, old pages and undo."""

import pytest

from tests.webapp.phone import Phone
from webapp import create_app

FIRST = {"Asha": 30, "Bikash": -15, "Chandra": -15}


def rules(phone, **fields):
    phone.open(f"{phone.table}rules")
    phone.tap("main form", **fields)


def dealer(phone):
    phone.open(phone.table)
    return phone.one("#totals li:-soup-contains('Deals next')")["data-player"]


def edit_maal(phone, number, name, maal):
    phone.open(f"{phone.table}rounds/{number}")
    phone.tap("#edit")
    phone.type_maal(name, maal)
    phone.score()


def ready_to_score(phone):
    phone.start_round(None)
    phone.type_maal("Asha", 5)
    for name in ("Bikash", "Chandra"):
        phone.set_status(name, "unseen")


def test_a_player_named_winner_by_mistake_is_unseen_again(phone):
    ready_to_score(phone)
    phone.set_winner("Bikash")
    phone.set_winner("Asha")
    phone.score()
    assert phone.totals() == FIRST


def test_rules_saved_after_a_round_was_scored_elsewhere_start_with_the_next(phone, other):
    other.open(f"{phone.table}rules")
    phone.play_round(Asha=5)
    other.tap("main form", unseen_fee="20")
    assert phone.totals() == FIRST
    phone.play_round(Asha=0)
    assert phone.totals()["Asha"] == 70


def test_only_the_named_rule_is_back_dated_and_only_after_a_preview(phone):
    phone.play_round(Asha=0, Bikash=0)
    rules(phone, unseen_fee="20")
    phone.play_round(Asha=0, Bikash=0)
    rules(phone, seen_fee="5", from_round="1")
    assert "Seen fee: 3 → 5" in phone.text("#preview")
    assert "Unseen fee" not in phone.text("#preview")
    assert phone.text("[data-moved=Bikash]") == "Bikash −Rs 4"
    agree = phone.form("#preview")
    assert phone.totals() == {"Asha": 36, "Bikash": -6, "Chandra": -30}
    phone.send(agree)
    assert phone.totals() == {"Asha": 40, "Bikash": -10, "Chandra": -30}


def test_a_preview_that_another_round_has_outdated_is_refused(phone, other):
    phone.play_round(Asha=5)
    rules(other, unseen_fee="20", from_round="1")
    phone.play_round(Asha=5)
    assert other.attempt("#preview").status_code == 409


def test_a_round_that_another_phone_has_changed_is_not_scored_unseen(phone, other):
    ready_to_score(phone)
    other.open(phone.round)
    other.add_foul("Bikash")
    assert phone.attempt("#score").status_code == 409
    assert "Bikash, fouls 0 → 1" in phone.refusal


def test_an_old_page_cannot_discard_new_hands_and_a_discard_can_be_undone(phone, other):
    phone.start_round(None)
    other.open(phone.round)
    ready_to_score(phone)
    assert other.attempt("form[action$=discard]").status_code == 409
    other.open()
    other.tap("form[action$=discard]")
    assert "Round 1 was discarded" in other.text("#undo")
    undo = other.form("#undo")
    other.tap("#start")  # merely opening the round again is not in the way
    assert other.send(undo).status_code == 200
    other.tap("#start")
    other.score()
    assert other.totals() == FIRST


@pytest.mark.parametrize(
    ("selector", "first", "second"),
    [
        ("[data-player=Asha] form[action$=name]", {"name": "Aama"}, {"name": "Asha"}),
        ("[aria-label='Move Chandra up']", {}, {}),
    ],
)
def test_the_second_phone_to_rename_or_reseat_is_told(phone, other, selector, first, second):
    for one in (phone, other):
        one.open(f"{phone.table}players")
    phone.tap(selector, **first)
    assert other.attempt(selector, **second).status_code == 409
    assert "has just made a change" in other.refusal


def test_an_old_page_of_the_same_phone_is_not_blamed_on_another(phone):
    phone.open(f"{phone.table}players")
    old = phone.form("[data-player=Asha] form[action$=name]", name="Didi")
    phone.open()
    phone.tap("[data-player=Asha] form[action$=name]", name="Aama")
    assert phone.send(old).status_code == 409
    assert phone.refusal.startswith("Not saved: this page was out of date")


def test_one_pages_own_taps_are_applied_in_order(phone):
    phone.start_round(None, None)
    taps = [phone.winner_form(name) for name in ("Bikash", "Chandra", "Asha")]
    assert [phone.send(tap).status_code for tap in taps] == [200] * 3
    phone.open(f"{phone.table}log?taps=all")
    assert "winner Chandra → Asha" in phone.text("#log li")


def test_a_player_whose_reply_was_lost_is_added_once(phone):
    phone.open(f"{phone.table}players")
    form = phone.form("#join", name="Dipa")
    assert [phone.send(form).status_code for _ in range(2)] == [200, 200]
    assert list(phone.totals()) == ["Asha", "Bikash", "Chandra", "Dipa"]


def test_undo_says_what_it_undoes(phone):
    phone.play_round(Asha=5)
    edit_maal(phone, 1, "Asha", 10)
    rules(phone, unseen_fee="20", from_round="1")
    phone.tap("#preview")
    phone.open(f"{phone.table}rounds/1")
    assert "The rules were changed from round 1" in phone.text("#undo")
    phone.tap("#undo")
    assert phone.totals()["Asha"] == 40
    assert "Undone: The rules were changed" in phone.text("#undo")


def test_undoing_a_score_reopens_the_round_but_not_once_the_next_is_played(phone):
    phone.play_round(Asha=5)
    phone.open(phone.table)
    phone.tap("#undo")
    assert set(phone.totals().values()) == {0}
    phone.tap("#undo")
    assert phone.totals() == FIRST
    phone.play_round(Asha=5)
    phone.open(f"{phone.table}log")
    assert phone.attempt("[data-kind=score_round] ~ [data-kind=score_round] button").status_code == 409
    assert "a later change builds on it" in phone.refusal


def test_undoing_an_older_change_shows_its_effect_first(phone):
    phone.play_round(Asha=5)
    edit_maal(phone, 1, "Asha", 10)
    phone.play_round(Asha=0)
    phone.open(f"{phone.table}log")
    assert "Asha · Maal: 5 → 10" in phone.text("[data-kind=save_edit]")
    phone.tap("[data-kind=save_edit] button")
    assert phone.text("[data-moved=Asha]") == "Asha −Rs 10"
    phone.tap("#preview")
    assert phone.totals()["Asha"] == 50
    assert "being edited" not in phone.text()


def test_the_deal_follows_who_really_dealt_and_can_be_set(phone):
    for _ in range(3):
        phone.play_round(Asha=0)
    phone.open(f"{phone.table}rounds/2")
    phone.tap("#remove")
    assert dealer(phone) == "Asha"

    ready_to_score(phone)
    phone.open(f"{phone.table}players")
    phone.tap("[aria-label='Move Chandra up']")
    phone.tap("[aria-label='Move Chandra up']")
    assert dealer(phone) == "Asha"
    phone.open(phone.round)
    phone.score()
    assert dealer(phone) == "Bikash"

    phone.open(f"{phone.table}players")
    phone.tap("[data-player=Chandra] form[action$=deal]")
    phone.play_round(Asha=0)
    assert dealer(phone) == "Asha"


@pytest.mark.parametrize("rule", [{"unseen_maal": "kidnap"}, {"man": "5"}])
def test_totals_say_what_is_missing_also_after_export_and_import(phone, rule):
    phone.start_round()
    phone.open(f"{phone.round}/hands/1/tap")
    phone.tap("main form:has([name='7H'])")
    phone.tap("#confirm")
    for name in ("Bikash", "Chandra"):
        phone.set_status(name, "unseen")
    phone.score()
    rules(phone, from_round="1", **rule)
    missing = f"round 1 needs more than was entered for {'Asha' if 'man' in rule else 'Bikash, Chandra'}"
    assert missing in phone.text("#preview")
    phone.tap("#preview")
    content = phone.client.get(f"{phone.table}evening.json").content
    phone.open("/")
    phone.tap("form[action$=import]", evening=("night.json", content))
    for table in (phone.table, phone.url):
        for page, selector in (("", "#awaited"), ("settle", "#awaited"), ("settle", "#message")):
            phone.open(table + page)
            assert missing in phone.text(selector)


def test_two_servers_on_one_computer_each_keep_the_phones_evenings(tmp_path, phone):
    second = Phone.on_app(create_app(tmp_path / "second"))
    second.client.cookies = phone.client.cookies
    second.start_evening()
    phone.client.cookies = second.client.cookies
    for one in (phone, second):
        one.open("/")
        assert len(one.page.select("#evenings li")) == 1


def test_a_phone_with_the_first_releases_cookie_keeps_its_evenings(app, phone):
    [cookie] = phone.client.cookies.jar
    old = Phone.on_app(app)
    old.client.cookies.set("marriage", cookie.value)
    old.open("/")
    assert old.has("#evenings li")
