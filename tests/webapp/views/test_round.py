"""The round screen, as a phone without the script meets it."""

from contextlib import closing

import pytest

from tests.webapp.phone import Phone
from webapp.store import database, tables


@pytest.mark.parametrize(("rule", "progress"), [("murder", "not_needed"), ("kidnap", "missing"), ("counts", "missing")])
def test_an_unseen_player_needs_a_hand_unless_it_is_murdered(app, rule, progress):
    phone = Phone.on_app(app).start_evening(unseen_maal=rule)
    phone.start_round()
    phone.set_status("Chandra", "unseen")
    assert phone.one("[data-player=Chandra]")["data-progress"] == progress


def test_a_round_is_not_scored_while_a_hand_is_unconfirmed(phone):
    phone.start_round()
    phone.type_maal("Asha", "१२")
    phone.upload("Bikash", "alter")
    phone.open(phone.round)
    assert phone.attempt("#score").status_code == 409
    assert phone.refusal == "Waiting for Bikash, Chandra"


def test_a_winner_who_is_marked_unseen_is_no_longer_the_winner(phone):
    phone.start_round()
    phone.set_status("Asha", "unseen")
    assert phone.text("#score") == "Choose the winner"


def test_a_doubled_round_with_a_foul(phone):
    phone.start_round(None)
    phone.tap("button[name=multiplier][value='2']")
    phone.tap("button[aria-label='One more foul for Bikash']")
    phone.play_round(Asha=0)
    assert phone.points() == {"Asha": 70, "Bikash": -50, "Chandra": -20}


@pytest.mark.parametrize("typed", ["", "-3", "2.5", "ten", "1" * 5000])
def test_a_maal_that_is_no_number_is_refused(phone, typed):
    phone.start_round()
    assert phone.send(phone.maal_form("Asha", typed)).status_code == 422
    assert phone.refusal.startswith("Maal: ")


def test_the_nets_show_as_the_numbers_come_and_scoring_leads_to_the_totals(phone):
    phone.start_round(None)
    assert phone.points("#seats") == {"Asha": 6, "Bikash": -3, "Chandra": -3}
    phone.set_status("Chandra", "unseen")
    phone.type_maal("Asha", 10)
    assert phone.points("#seats") == {"Asha": 33, "Bikash": -13, "Chandra": -20}
    phone.type_maal("Bikash", 5)
    nets = phone.points("#seats")

    phone.tap("#score")
    assert phone.url == phone.table
    assert phone.points("#last-round") == phone.points("#totals") == nets == {"Asha": 28, "Bikash": -3, "Chandra": -25}
    assert "Round 1 was scored" in phone.text("#undo")


def test_the_nets_wait_for_a_winner_and_the_tiplu_is_not_asked_for(phone):
    phone.start_round(None, None)
    phone.type_maal("Asha", 10)
    assert not phone.has("#seats .figure")
    assert not phone.has(".pack")


def test_the_nets_so_far_include_a_foul_carried_in(app):
    phone = Phone.on_app(app).start_evening(foul_paid="next")
    phone.start_round(None)
    phone.add_foul("Bikash")
    phone.play_round(Asha=0)
    phone.start_round(None)
    assert phone.points("#seats") == {"Asha": 21, "Bikash": -18, "Chandra": -3}
    assert "Bikash: Owes this round's winner for 1 earlier foul" in phone.text("#flags")


def test_an_erased_number_is_missing_again(phone):
    phone.start_round(None)
    phone.type_maal("Asha", 7)
    phone.tap("[data-player=Asha] form.number", erase="yes")
    assert phone.has("[data-player=Asha][data-progress=missing]")


def test_a_number_that_does_not_count_is_struck_out(phone):
    phone.start_round(None)
    phone.type_maal("Bikash", 7)
    phone.set_status("Bikash", "unseen")
    assert phone.text(".lost[data-player=Bikash] .cell") == "7"
    assert phone.points("#seats")["Bikash"] == -10


def test_a_new_tiplu_recounts_cards_and_asks_only_for_numbers_and_taps_with_the_reason(phone):
    phone.start_round()
    phone.upload("Asha", "marriage")
    phone.tap("#confirm")
    phone.type_maal("Bikash", 4)
    phone.tap_in("Chandra", **{"8H": "1"})
    phone.tap("#confirm")
    phone.set_tiplu("KS")

    assert [row["data-progress"] for row in phone.page.select("#seats > li")] == ["ready", "checking", "checking"]
    assert phone.text("[data-player=Asha] .cell") == "15"
    assert "The tiplu is now K♠. Count the maal again. (Bikash, Chandra)" in phone.text("#flags")
    phone.type_maal("Bikash", 4)
    assert phone.text("#flags").endswith("(Chandra)")


def test_a_number_counted_for_the_old_tiplu_is_refused_with_the_new_one(phone, other):
    phone.start_round()
    other.open(phone.round)
    phone.set_tiplu("2S")
    assert other.send(other.maal_form("Bikash", 4)).status_code == 409
    assert "The tiplu is now 2♠" in other.refusal


def test_new_rules_for_maal_ask_for_the_numbers_again_with_the_reason(phone):
    phone.start_round()
    phone.type_maal("Bikash", 4)
    phone.open(f"{phone.table}rules")
    phone.tap("main form", alter="")
    phone.open(phone.round)
    assert "The rules have changed. Count the maal again. (Bikash)" in phone.text("#flags")


def test_a_doubt_that_a_new_tiplu_makes_costly_is_flagged_beside_score(phone):
    phone.start_round("KS")
    phone.upload("Bikash", "doubtful")
    phone.tap("#confirm")
    assert not phone.has("#score .alarm")
    phone.set_tiplu("7H")
    assert "Bikash: an unsure card could change the maal" in phone.text("#flags")
    assert phone.has("#score .alarm")


def test_one_hand_sent_for_two_players_is_flagged(phone):
    phone.start_round()
    for name in ("Bikash", "Chandra"):
        phone.upload(name, "alter")
        phone.tap("#confirm")
    assert "Bikash and Chandra have the very same cards" in phone.text("#flags")


def test_a_part_of_a_hand_is_flagged_once_its_player_is_named_the_winner(phone):
    phone.start_round(winner=None)
    phone.upload("Asha", "maal only")
    phone.tap("#confirm")
    assert not phone.has("#flags .notice")
    phone.set_winner("Asha")
    assert "Asha: The hand has 4 cards, not 21" in phone.text("#flags")


def test_a_link_for_watching_shows_the_round_and_its_hands_with_no_controls(app, phone):
    phone.start_round()
    phone.upload("Bikash", "alter")
    hand = phone.url
    phone.tap("#confirm")
    with closing(database.connect(app.config["DATABASE"])) as db:
        (table,) = tables.newest_first(db, None)
    watcher = Phone.on_app(app, "192.0.2.9")
    for path, shown in ((hand, "#earning"), (f"{hand}/tap", "#seats"), (phone.round, "#seats")):
        watcher.open(path.replace(table.secret, table.watch_secret))
        assert watcher.has(shown)
        assert not watcher.has("main :is(form, button)")
    assert watcher.points("#seats") == phone.points("#seats")


def test_without_a_reader_the_reason_stands_in_for_the_camera(app, phone, monkeypatch):
    monkeypatch.setattr(app.extensions["host"], "no_camera", lambda: "No reader here.")
    phone.start_round()
    for step in (lambda: None, lambda: phone.open_hand("Asha"), lambda: phone.open("/count")):
        step()
        assert phone.text("[data-no-camera]") == "No reader here."
        assert not phone.has("input[type=file]")
