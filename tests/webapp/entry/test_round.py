"""The round screen, as a phone without the script meets it."""

import pytest

from scoring import Rules
from tests.webapp.entry.stored import change_book, stored_table
from tests.webapp.phone import NAMES, Phone
from webapp.book import edits
from webapp.book.values import Part, Play, Seats
from webapp.entry.draft import Draft, Entry, TablePlayer
from webapp.entry.overview import short_names
from webapp.store import database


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
    assert phone.points("#totals") == nets == {"Asha": 28, "Bikash": -3, "Chandra": -25}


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


def test_new_rules_for_maal_ask_for_the_numbers_again_with_the_reason(app, phone):
    phone.start_round()
    phone.type_maal("Bikash", 4)
    table = stored_table(app, phone)
    change_book(app, phone, edits.set_terms, table.uid, table.evening.terms._replace(rules=Rules(alter=())))
    assert phone.send(phone.maal_form("Asha", 5)).status_code == 409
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
    table = stored_table(app, phone)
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


@pytest.mark.parametrize("status", ["out", "dubli"])
def test_a_second_tap_on_a_tool_makes_an_unseen_player_unseen_again(phone, status):
    phone.start_round(None)
    phone.set_status("Bikash", "unseen")
    phone.tap(f"[data-player=Bikash] .tools [value={status}]")
    phone.set_winner("Chandra")
    phone.tap("[data-player=Bikash] .tools [aria-pressed=true]")
    assert phone.has("[data-player=Bikash][data-status=unseen]")


@pytest.mark.parametrize(("typed", "asked"), [((1250, 0, 0), "Asha: 1250 is more"), ((450, 450, 450), "These numbers")])
def test_more_maal_than_the_rules_allow_is_questioned(phone, typed, asked):
    phone.start_round(None)
    for name, maal in zip(NAMES, typed, strict=True):
        phone.type_maal(name, maal)
    assert asked in phone.text("#too-high")
    assert phone.attempt("#score").status_code == 409
    phone.tap("#too-high")
    phone.tap("#score")


def test_a_digit_is_answered_with_its_row_and_the_nets_unless_more_has_changed(phone, other):
    phone.start_round(None)
    other.open(phone.round)
    typing = phone.maal_form("Asha", 10)
    typing.data["drew"] = phone.one("#finish")["data-drew"]
    phone.send(typing)
    parts = [part["id"].partition("-")[0] for part in phone.page.select("main[data-parts] > *")]
    assert (parts, phone.text(".net")) == (["player", "net", "net", "flags", "finish"], "+26")
    other.type_maal("Bikash", 1)
    typing.data["maal"] = "11"
    phone.send(typing)
    assert (phone.url, phone.text("[data-player=Bikash] .cell")) == (phone.round, "1")


def test_phones_share_a_round_but_none_changes_or_scores_what_it_has_not_seen(phone, other):
    phone.start_round(None)
    other.open(phone.round)
    late = [other.maal_form("Bikash", 9), other.form("#score"), other.form("#discard")]
    for name in ("Asha", "Bikash"):
        phone.type_maal(name, 2)
    other.type_maal("Chandra", 2)
    for form in late:
        assert (other.send(form).status_code, "Bikash" in other.refusal) == (409, True)
    assert phone.attempt("#score").status_code == 409
    phone.open()
    scoring, typing = phone.form("#score"), phone.maal_form("Asha", 30)
    assert [one.status_code for one in (phone.send(scoring), phone.send(scoring), other.attempt("#score"))] == [200] * 3
    assert (phone.send(typing).status_code, "already been scored" in phone.refusal) == (409, True)
    assert phone.totals() == {"Asha": 6, "Bikash": -3, "Chandra": -3}


def test_a_phone_is_the_players_whose_hands_it_sends_until_it_sends_several(phone, other):
    phone.start_round()
    other.open(phone.round)
    assert (phone.has("[data-keeper]"), other.has("[data-keeper], [data-own]")) == (True, False)
    for name, mark in (("Bikash", "[data-player=Bikash][data-own]"), ("Chandra", "[data-keeper]")):
        other.upload(name, "alter")
        assert "set-cookie" not in other.open(phone.round).headers
        assert other.page.select("[data-keeper], [data-own]") == [other.one(mark)]


def test_a_tap_that_is_sent_again_late_does_not_undo_a_later_one(phone):
    phone.start_round(None)
    first = phone.maal_form("Asha", 1)
    phone.send(first)
    phone.type_maal("Asha", 12)
    phone.send(first)
    assert phone.text("[data-player=Asha] .cell") == "12"


def test_until_it_is_begun_a_round_follows_the_seats_the_bench_and_the_dealer(app, phone):
    table = stored_table(app, phone)
    asha, bikash, chandra = table.evening.seats.order
    change_book(app, phone, edits.set_dealer, table.uid, chandra)
    phone.start_round(None)
    phone.tap("#discard")
    phone.start_round(None, None)
    phone.set_status("Bikash", "unseen")
    change_book(app, phone, edits.set_seats, table.uid, Seats((chandra, bikash, asha), (bikash,)))
    phone.open()
    rows = [(row["data-player"], row["data-status"]) for row in phone.page.select("#seats > li")]
    assert rows == [("Chandra", "seen"), ("Bikash", "out"), ("Asha", "seen")]
    phone.set_winner("Asha")
    change_book(app, phone, edits.set_seats, table.uid, Seats((chandra, bikash, asha), (asha,)))
    phone.play_round(Asha=0)
    assert phone.totals() == {"Asha": 10, "Bikash": 0, "Chandra": -10}
    assert stored_table(app, phone).evening.scored[0].play.dealer == chandra


def test_a_discarded_round_can_be_brought_back(phone):
    phone.start_round()
    phone.upload("Asha", "marriage")
    phone.tap("#confirm")
    phone.tap("#discard")
    phone.start_round(None, None)
    assert not phone.has("[data-won]")
    phone.tap("#undo")
    assert phone.text("[data-player=Asha][data-won] .cell") == "10"


def test_a_round_whose_scoring_is_undone_opens_again_as_it_was_until_it_is_discarded(phone):
    phone.play_round(Asha=7)
    phone.start_round(None, None)
    phone.open(phone.table)
    phone.tap("#undo")
    phone.start_round(None, None)
    assert (phone.text("h1"), phone.text("[data-won] .cell"), phone.has("#arrival")) == ("Round 1", "7", False)
    phone.tap("#discard")
    phone.start_round(None, None)
    assert not phone.has("[data-won]")


def test_a_round_that_arrives_while_one_is_open_is_told_and_its_double_is_asked_about(app, phone):
    phone.start_round(None)
    for name in NAMES:
        phone.type_maal(name, 3)
    table = stored_table(app, phone)
    play = Play(tuple(Part(one, "seen", 3) for one in table.evening.seats.order), table.evening.seats.order[0])
    change_book(app, phone, edits.score_round, table.uid, play, device="abcd")
    assert phone.attempt("#score").status_code == 409
    phone.open()
    assert (phone.text("h1"), "Round 1 has arrived" in phone.text("#arrival")) == ("Round 2", True)
    phone.tap("#score")
    phone.tap("#preview")
    assert phone.totals()["Asha"] == 12


def test_an_edit_keeps_the_photos_and_one_that_changes_nothing_is_none(app, phone):
    phone.start_round()
    phone.upload("Asha", "marriage")
    phone.tap("#confirm")
    phone.tap_in("Bikash", **{"8H": "3"})
    phone.tap("#tunnela-8H [value=no]")
    phone.tap("#confirm")
    phone.play_round(Bikash=0, Chandra=1)
    for maal, edited in ((1, False), (2, True)):
        phone.tap("#edit")
        phone.type_maal("Chandra", maal)
        phone.score()
        assert stored_table(app, phone).evening.scored[0].play.edited == edited
    phone.open(f"{phone.url}/hands/{stored_table(app, phone).evening.seats.order[0]}")
    assert (phone.text("#verdict h2"), phone.has("main form")) == ("Valid show, 10 maal", False)
    assert phone.client.get(phone.one(".photo image")["href"]).content.startswith(b"\xff\xd8")


def test_long_names_are_shortened_only_so_far_that_they_differ():
    names = ("Ram Bahadur Shrestha", "Ram Bahadur Thapa", "Ram Bahadur", "सीता कुमारी")
    draft = Draft(tuple(Entry(TablePlayer.of(name, name)) for name in names), Rules())
    assert list(short_names(draft).values()) == ["Ram Shrestha", "Ram Thapa", "Ram Bahadur", "सीता"]


def test_a_digit_costs_a_few_statements_and_little_html(phone, monkeypatch):
    phone.start_evening(("Asha", "Bikash", "Chandra", "Dipa", "Elina")).start_round(None)
    typing, statements, connect = phone.maal_form("Asha", 1), [], database.connect
    typing.data["drew"] = phone.one("#finish")["data-drew"]

    def traced(path):
        (db := connect(path)).set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(database, "connect", traced)
    answer = phone.send(typing)
    assert [one.split()[1] for one in statements if one.startswith(("INSERT", "UPDATE", "DELETE"))] == ["drafts"]
    assert len(statements) <= 16
    assert len(answer.content) < 7000
