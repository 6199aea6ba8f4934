"""Setting up, the totals, and changing the past, the players and the rules."""

import pytest

import scoring
from tests.webapp.phone import Phone

FIRST = {"Asha": 30, "Bikash": -15, "Chandra": -15}


@pytest.fixture
def played(phone):
    phone.play_round(Asha=5)
    assert phone.points() == FIRST
    return phone


def dealer(phone):
    phone.open(phone.table)
    return phone.one("#totals li:-soup-contains('Deals next')")["data-player"]


def edit_maal(phone, maal):
    phone.open(f"{phone.table}rounds/1")
    phone.tap("#edit")
    phone.type_maal("Asha", maal)


def test_every_house_rule_can_be_edited_and_has_an_example(app):
    phone = Phone.on_app(app)
    phone.open("/new")
    for key in scoring.HOUSE_RULES:
        assert phone.one(f"#rule-{key}")["name"] == key
        assert phone.text(f"#example-{key}")


def test_a_preset_applies_without_the_script_and_keeps_what_was_edited(app):
    phone = Phone.on_app(app).start_evening(preset="classic", seen_fee="५")
    phone.tap("a[href$=rules]")
    assert [phone.one(f"#rule-{key}")["value"] for key in ("tiplu", "alter", "seen_fee")] == ["3, 7", "", "5"]


def test_the_next_evening_starts_from_the_last(app):
    phone = Phone.on_app(app).start_evening(("आमा", "Dai"), rate="2.50", currency="£", unseen_fee="12")
    phone.open("/new")
    phone.tap("main form")
    phone.table = phone.url
    phone.play_round("Dai", Dai=0)
    assert "आमा pays Dai £ 30 12 points" in phone.text("#payments")


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"player": ["Asha"]}, "from 2 to 20 players"),
        ({"player": ["Asha", " ASHA "]}, "Two players are called ASHA"),
        ({"player": ["Asha", "x" * 31]}, "longer than 30"),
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


def test_totals_chart_and_dealer_follow_the_rounds(played):
    assert dealer(played) == "Bikash"
    played.play_round("Bikash", Bikash=2)
    assert played.totals() == {"Asha": 18, "Bikash": 9, "Chandra": -27}
    assert [len(line["points"].split()) for line in played.page.select(".chart polyline")] == [3, 3, 3]
    assert dealer(played) == "Chandra"


def test_an_edit_counts_only_once_saved_is_marked_and_can_be_undone(played):
    edit_maal(played, 10)
    sheet = played.url
    assert played.totals() == FIRST
    assert "Round 1 is being edited" in played.text()

    played.open(sheet)
    played.score()
    undo = played.form("#edited button")
    assert played.totals() == {"Asha": 40, "Bikash": -20, "Chandra": -20}
    assert "Edited" in played.text("#rounds")

    assert [played.send(undo).status_code for _ in range(2)] == [200, 200]
    assert played.totals() == FIRST
    assert "Edited" not in played.text("#rounds")


def test_an_edit_that_is_discarded_or_changes_nothing_leaves_no_mark(played):
    edit_maal(played, 10)
    played.tap("#discard")
    edit_maal(played, 5)
    played.score()
    assert not played.has("#edited")
    assert played.totals() == FIRST


def test_a_removed_round_stays_visible_and_can_be_brought_back(played):
    played.tap("#remove")
    assert set(played.totals().values()) == {0}
    assert "Removed" in played.text("#rounds")
    played.tap("#rounds a")
    played.tap("#removed button")
    assert played.totals() == FIRST


def test_a_carried_foul_is_unpaid_until_the_next_round_even_for_one_who_sits_out(app):
    phone = Phone.on_app(app).start_evening(foul_paid="next")
    phone.start_round(None)
    phone.tap("button[aria-label='One more foul for Chandra']")
    phone.play_round(Asha=0)
    phone.open(f"{phone.table}settle")
    assert "Chandra owes the next round's winner for 1 foul" in phone.text("#message")

    phone.open(f"{phone.table}players")
    phone.tap("[data-player=Chandra] button[value=yes]")
    phone.play_round("Bikash", Bikash=0)
    assert phone.points() == {"Asha": -10, "Bikash": 25, "Chandra": -15}


def test_joining_late_changes_no_earlier_round(played):
    played.open(f"{played.table}players")
    played.tap("#join", name="Dipa")
    assert played.totals() == FIRST | {"Dipa": 0}
    played.play_round("Dipa", Dipa=0)
    assert played.totals() == {"Asha": 20, "Bikash": -25, "Chandra": -25, "Dipa": 30}


def test_the_deal_goes_on_from_the_last_dealer_after_seats_change(played):
    played.open(f"{played.table}players")
    move = played.form("button[aria-label='Move Bikash up']")
    played.send(move)
    played.send(move)
    assert [panel["data-player"] for panel in played.page.select("[data-player]")] == ["Bikash", "Asha", "Chandra"]
    assert dealer(played) == "Chandra"


def test_a_renamed_player_keeps_their_points_and_only_a_newcomer_can_be_removed(played):
    played.open(f"{played.table}players")
    played.tap("[data-player=Asha] form[action$=name]", name="Aama")
    played.tap("#join", name="Typo")
    assert len(played.page.select("form[action$=remove]")) == 1
    played.tap("form[action$=remove]")
    assert played.totals() == {"Aama": 30, "Bikash": -15, "Chandra": -15}


def test_new_rules_apply_from_the_next_round(played):
    played.open(f"{played.table}rules")
    played.tap("main form", unseen_fee="20")
    assert played.totals() == FIRST
    played.play_round(Asha=0)
    assert played.totals()["Asha"] == 70
    assert "New rules" in played.text("#rounds li")


def test_rules_changed_from_an_earlier_round_mark_it_and_say_what_is_missing(played):
    played.open(f"{played.table}rules")
    played.tap("main form", unseen_fee="20", unseen_maal="kidnap", from_round="1")
    played.tap("#preview")
    assert played.totals()["Asha"] == 50
    assert "Edited" in played.text("#rounds")
    played.tap("#rounds a")
    assert "need more than was entered for Bikash, Chandra" in played.text()


def test_settling_up_is_in_exact_money_and_names_an_unscored_round(app):
    phone = Phone.on_app(app).start_evening(rate="0.125")
    phone.play_round(Asha=5)
    phone.start_round()
    phone.open(f"{phone.table}settle")
    assert "Bikash pays Asha Rs 1.875 Chandra pays Asha Rs 1.875" in phone.text("#message")
    assert "Round 2 is not scored yet" in phone.text()


def test_an_ended_evening_takes_no_change_until_it_is_reopened(played):
    remove = played.form("#remove")
    played.open(f"{played.table}settle")
    played.tap("#end")
    assert played.send(remove).status_code == 409
    played.tap("#end")
    assert played.send(remove).status_code == 200
