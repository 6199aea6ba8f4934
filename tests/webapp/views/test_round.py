"""Entering a round, and the confirm screen."""

import io

import pytest
from PIL import Image

from tests.webapp import scripted
from tests.webapp.phone import Phone


def maal(phone):
    return int(phone.text("#maal .sum .figure"))


def test_a_photographed_round_is_explained_and_settled(phone):
    phone.start_round()
    for name, hand in (("Asha", "marriage"), ("Bikash", "alter")):
        phone.upload(name, hand)
        assert phone.text("#count") == "21 of 21 cards"
        phone.tap("#confirm")
    phone.set_status("Chandra", "unseen")
    phone.tap("#score")

    assert phone.points() == {"Asha": 28, "Bikash": -3, "Chandra": -25}
    assert "Chandra pays Asha Rs 25" in phone.text("#payments")
    explained = phone.text("[data-explains=Asha]")
    for line in ("Marriage × 1 (6♥ 7♥ 8♥) 10", "each other player +20", "maal −5", "Unseen fee from Chandra +10"):
        assert line in explained


def test_the_confirm_screen_outlines_groups_and_marks_the_cards(phone):
    phone.start_round()
    phone.upload("Asha", "marriage")
    assert len(phone.page.select(".photo polygon")) == 21
    assert [len(group.select(".card")) for group in phone.page.select(".melds .cards")] == [3] * 7
    assert {card["data-card"] for card in phone.page.select(".melds .maal")} == {"6H", "7H", "8H"}
    assert [points.text for points in phone.page.select(".melds .points")] == ["Maal 10"]


def test_the_doubt_that_could_change_the_money_comes_first_and_takes_one_tap(phone):
    phone.start_round()
    phone.upload("Bikash", "doubtful")
    first, second = phone.page.select(".doubt")
    assert first.select_one(".card")["data-card"] == "9H"
    assert first.select_one(".corner")
    assert "Changes the maal" in first.text
    assert "Changes the maal" not in second.text

    phone.tap(".doubt button[value='8H']")
    assert maal(phone) == 2
    assert len(phone.page.select(".doubt")) == 1


def test_any_card_can_be_changed_removed_or_added(phone):
    phone.start_round()
    phone.upload("Bikash", "no maal")
    phone.tap(".melds a:has([data-card=AD])")
    phone.tap(".pack button[value='7D']")
    assert maal(phone) == 5

    phone.tap(".melds a:has([data-card='7D'])")
    phone.tap("button[name=remove]")
    assert (maal(phone), phone.text("#count")) == (0, "20 of 21 cards")
    assert "The hand has 20 cards, not 21" in phone.text("#cards")

    phone.tap("a[href$='add/card']")
    phone.tap(".pack button[value='7H']")
    assert (maal(phone), phone.text("#count")) == (3, "21 of 21 cards")


def test_a_runner_up_that_melds_the_winners_hand_is_offered(phone):
    phone.start_round()
    phone.upload("Asha", "one misread")
    assert "does not meld" in phone.text("#cards")
    assert "Melds" in phone.text(".doubt button[value=KC]")
    phone.tap(".doubt button[value=KC]")
    assert not phone.has("main .notice")


def test_a_half_seen_card_counts_only_once_it_is_added(phone):
    phone.start_round()
    phone.upload("Asha", "half seen")
    assert maal(phone) == 5
    assert "runs off the edge" in phone.text()
    phone.tap(".doubt button[value='8H']")
    assert maal(phone) == 10


def test_foreign_letters_lead_to_teaching_the_deck(phone):
    phone.start_round()
    phone.upload("Asha", "foreign")
    assert "do not look like A, J, Q or K" in phone.text()
    phone.tap("#teach")
    assert phone.has("#decks")


def test_a_hand_can_be_spread_over_two_photos(phone):
    phone.start_round()
    phone.upload("Asha", "left half")
    phone.tap("#cards form[data-photo]", photo=("more.jpg", scripted.photo("right half")))
    assert (len(phone.page.select(".photo")), phone.text("#count"), maal(phone)) == (2, "21 of 21 cards", 10)


@pytest.mark.parametrize(("answer", "expected"), [("yes", 5), ("no", 0)])
def test_three_identical_cards_must_be_asked_about(phone, answer, expected):
    phone.start_round()
    phone.upload("Bikash", "tunnela")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap(f"#tunnela-9S button[value={answer}]")
    phone.tap("#confirm")
    assert f"Maal {expected}" in phone.text("[data-player=Bikash]")


def test_the_question_comes_up_when_a_dubli_player_turns_out_to_be_seen(phone):
    phone.start_round()
    phone.set_status("Bikash", "dubli")
    phone.upload("Bikash", "tunnela")
    phone.tap("#confirm")
    phone.set_status("Bikash", "seen")
    assert phone.has("[data-player=Bikash][data-progress=checking]")


def test_a_laid_marriage_is_asked_about_where_the_table_pays_it(app):
    phone = Phone.on_app(app).start_evening(laid_marriage="15")
    phone.start_round()
    phone.upload("Asha", "marriage")
    assert phone.has("#confirm button[disabled]")
    phone.tap("#laid button[value='1']")
    assert maal(phone) == 15

    phone.tap(".melds a:has([data-card='8H'])")
    phone.tap("button[name=remove]")
    assert maal(phone) == 5


def test_a_hand_can_be_tapped_in_with_a_shown_tunnela(phone):
    phone.start_round()
    phone.tap("[data-player=Asha] a[href$='/tap']")
    phone.tap("main form", **{"8H": "2", "7D": "1"})
    assert maal(phone) == 10
    phone.tap("a[href$='add/tunnela']")
    phone.tap("button[value='9S']")
    assert maal(phone) == 15
    phone.tap("a[href$='/tap']")
    phone.tap("main form", **{"7D": "0"})
    assert maal(phone) == 10


def test_a_tapped_hand_must_be_tapped_again_when_other_cards_become_maal(phone):
    phone.start_round()
    phone.tap("[data-player=Asha] a[href$='/tap']")
    phone.tap("main form", **{"8H": "1"})
    phone.tap("#confirm")
    phone.tap(".tiplu button[value='8H']")
    phone.open_hand("Asha")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap("#tap-again a")
    phone.tap("main form", **{"9H": "1"})
    phone.tap("#confirm")
    assert "Maal 5" in phone.text("[data-player=Asha]")


def test_a_hand_sent_before_the_tiplu_asks_for_it(phone):
    phone.start_round(tiplu=None)
    phone.upload("Asha", "marriage")
    phone.tap("button[value='7H']")
    assert maal(phone) == 10


def test_a_new_tiplu_sends_every_hand_back_to_be_checked(phone, other):
    phone.start_round()
    phone.type_maal("Bikash", 4)
    other.open(phone.round)
    other.upload("Asha", "marriage")
    phone.tap(".tiplu button[value='2S']")

    assert phone.has("[data-player=Bikash][data-progress=checking]")
    assert other.attempt("#confirm").status_code == 409
    assert "tiplu" in other.refusal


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


def test_too_many_copies_across_the_table_is_told_on_the_hand(phone):
    phone.start_round()
    phone.upload("Bikash", "tunnela")
    phone.tap("#tunnela-9S button[value=no]")
    phone.tap("#confirm")
    phone.upload("Chandra", "tunnela")
    assert "There are 6 of 9♠ across the table" in phone.text("#cards")


@pytest.mark.parametrize("typed", ["", "-3", "2.5", "ten", "1" * 5000])
def test_a_maal_that_is_no_number_is_refused(phone, typed):
    phone.start_round()
    phone.open_hand("Asha")
    assert phone.attempt("#number", maal=typed).status_code == 422
    assert phone.refusal.startswith("Maal: ")


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"just words", "not a photo")])
def test_an_unreadable_photo_is_named_and_the_hand_is_kept(phone, content, cause):
    phone.start_round()
    phone.upload("Asha", "marriage")
    assert phone.attempt("#again form", photo=("IMG_7.jpg", content)).status_code == 422
    assert phone.refusal.startswith("IMG_7.jpg: ")
    assert cause in phone.refusal
    phone.open()
    assert maal(phone) == 10


def test_a_photo_without_cards_says_what_to_do(phone):
    blank = io.BytesIO()
    Image.new("RGB", (64, 64)).save(blank, "PNG")
    phone.start_round()
    phone.tap("form[data-photo]", photo=("floor.png", blank.getvalue()))
    assert "No cards were found" in phone.text()
    assert phone.text("#count") == "0 of 21 cards"
