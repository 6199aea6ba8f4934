"""Entering one hand, and the confirm screen."""

import io
from dataclasses import replace

import pytest
from PIL import Image

from tests.webapp import scripted
from tests.webapp.phone import Phone
from vision import Notice
from vision.options import ReadOptions


def maal(phone):
    return int(phone.text("#maal .sum .figure"))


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
    assert not phone.has("#deck")
    phone.tap(".melds a:has([data-card=AD])")
    phone.tap(".pack button[value='7D']")
    assert (maal(phone), phone.has("#deck")) == (5, True)

    phone.tap(".melds a:has([data-card='7D'])")
    phone.tap("button[name=remove]")
    assert (maal(phone), phone.text("#count")) == (0, "20 cards")

    phone.tap("a[href$='add/card']")
    phone.tap(".pack button[value='7H']")
    phone.tap("#skip")
    assert (maal(phone), phone.text("#count")) == (3, "21 of 21 cards")


def test_a_runner_up_that_melds_the_winners_hand_is_offered(phone):
    phone.start_round()
    phone.upload("Asha", "one misread")
    assert not phone.has("#verdict")
    assert "Melds" in phone.text(".doubt button[value=KC]")
    phone.tap(".doubt button[value=KC]")
    assert (phone.has("main .notice"), phone.text("#verdict")) == (False, "Valid show, 0 maal")


def test_a_half_seen_card_counts_only_once_it_is_added(phone):
    phone.start_round()
    phone.upload("Asha", "half seen")
    assert maal(phone) == 5
    assert "runs off the edge" in phone.text()
    phone.tap(".doubt button[value='8H']")
    assert maal(phone) == 10


def test_a_foreign_letter_may_be_any_letter_of_its_suit(phone):
    phone.start_round("JH")
    phone.upload("Bikash", "foreign guesses")
    assert "do not look like A, J, Q or K" in phone.text()
    asked = {
        " ".join(guess["value"] for guess in doubt.select(".guess")): bool(doubt.select(".alarm"))
        for doubt in phone.page.select("#questions .doubt")
    }
    assert asked == {"10H AH JH QH KH": True, "2H 3H": True, "3S AS JS QS KS": False}


def test_a_hand_can_be_spread_over_two_photos(phone):
    phone.start_round()
    phone.upload("Asha", "left half")
    phone.tap("#second form", photo=("more.jpg", scripted.photo("right half")))
    assert (len(phone.page.select(".photo")), phone.text("#count"), maal(phone)) == (2, "21 of 21 cards", 10)


@pytest.mark.parametrize(("answer", "expected"), [("yes", 5), ("no", 0)])
def test_three_identical_cards_must_be_asked_about(phone, answer, expected):
    phone.start_round()
    phone.upload("Bikash", "tunnela")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap(f"#tunnela-9S button[value={answer}]")
    phone.tap("#confirm")
    assert phone.text("[data-player=Bikash] .cell") == str(expected)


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
    assert not phone.has("#confirm button")
    phone.tap("#laid button[value='1']")
    assert maal(phone) == 15

    phone.tap(".melds a:has([data-card='8H'])")
    phone.tap("button[name=remove]")
    assert maal(phone) == 5


def test_a_hand_can_be_tapped_in_with_a_shown_tunnela(phone):
    phone.start_round()
    phone.tap_in("Asha", **{"8H": "2", "7D": "1"})
    assert maal(phone) == 10
    phone.tap("a[href$='add/tunnela']")
    phone.tap("button[value='9S']")
    assert maal(phone) == 15
    phone.tap("a[href$='/tap']")
    phone.tap("main form", **{"7D": "0"})
    assert maal(phone) == 10


def test_a_tapped_hand_must_be_tapped_again_when_other_cards_become_maal(phone):
    phone.start_round()
    phone.tap_in("Asha", **{"8H": "1"})
    phone.tap("#confirm")
    phone.set_tiplu("8H")
    phone.open_hand("Asha")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap("#tap-again a")
    phone.tap("main form", **{"9H": "1"})
    phone.tap("#confirm")
    assert phone.text("[data-player=Asha] .cell") == "5"


def test_a_tapped_hand_says_why_it_must_be_confirmed_again(phone):
    phone.start_round()
    phone.tap_in("Asha", **{"8H": "1"})
    phone.tap("#confirm")
    phone.set_tiplu("KS")
    phone.set_tiplu("7H")
    phone.open_hand("Asha")
    assert "The tiplu is now 7♥" in phone.text("main > .notice")


def test_a_hand_sent_before_the_tiplu_asks_for_it(phone):
    phone.start_round(tiplu=None)
    phone.upload("Asha", "marriage")
    phone.tap("button[value='7H']")
    assert maal(phone) == 10


def test_too_many_copies_across_the_table_is_told_on_the_hand(phone):
    phone.start_round()
    phone.upload("Bikash", "tunnela")
    phone.tap("#tunnela-9S button[value=no]")
    phone.tap("#confirm")
    phone.upload("Chandra", "tunnela")
    assert "There are 6 of 9♠ across the table" in phone.text(".dock")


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


def cards(phone, where):
    return [card["data-card"] for card in phone.page.select(f"{where} [data-card]")]


def send_second(phone, hand):
    return phone.attempt("#second form", photo=("more.jpg", scripted.photo(hand)))


def test_it_leads_with_the_maal_and_the_costly_doubt_and_keeps_the_rest_in_a_drawer(phone):
    phone.start_round("5H")
    phone.upload("Bikash", "doubtful")
    assert cards(phone, ".earning") == ["5H"]
    assert not phone.has("#questions")
    assert (len(phone.page.select("#rest:not([open]) .doubt")), len(cards(phone, "#rest [data-hand]"))) == (2, 21)


def test_a_doubt_that_changes_the_maal_is_answered_before_confirming(phone):
    phone.start_round()
    phone.upload("Bikash", "doubtful")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap("#questions .doubt button[value='9H']")
    phone.tap("#confirm")
    assert phone.has("[data-player=Bikash][data-progress=ready]")


def test_a_losers_maal_alone_is_a_normal_hand(phone):
    phone.start_round()
    phone.upload("Bikash", "maal only")
    assert (phone.text("#count"), phone.text("#confirm")) == ("4 cards", "Confirm 15 maal")
    assert not phone.has("main :is(.alarm, .notice)")
    phone.tap("#confirm")
    phone.play_round(Asha=0)
    assert not phone.has("main .notice")


@pytest.mark.parametrize(
    ("status", "hand", "count", "red"),
    [
        ("seen", "two short", "19 of 21 cards", True),
        ("seen", "eight dublis", "16 of 16 cards", False),
        ("dubli", "eight dublis", "16 of 16 cards", False),
        ("dubli", "left half", "12 of 16 cards", True),
    ],
)
def test_a_winner_is_expected_to_show_a_whole_hand(phone, status, hand, count, red):
    phone.start_round()
    phone.set_status("Asha", status)
    phone.upload("Asha", hand)
    assert (phone.text("#count"), phone.has("#count.alarm")) == (count, red)


def test_a_loser_just_short_of_a_whole_hand_is_asked(phone):
    phone.start_round()
    phone.upload("Bikash", "two short")
    assert not phone.has("#count.alarm")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap("#short a")
    phone.tap(".pack button[value='2S']")
    phone.tap("#skip")
    assert "20 cards were found" in phone.text("#short")
    phone.tap("#short button")
    phone.tap("#confirm")


@pytest.mark.parametrize(
    ("name", "status", "expect", "sizes"),
    [
        ("Asha", "seen", 21, ()),
        ("Asha", "dubli", None, (16, 21, 22)),
        ("Bikash", "seen", None, (21,)),
        ("Bikash", "dubli", None, (14, 16, 21, 22)),
    ],
)
def test_a_photo_is_read_with_the_sizes_that_its_player_may_show(app, monkeypatch, name, status, expect, sizes):
    host, asked = app.extensions["host"], []
    read = host.read_photo
    monkeypatch.setattr(host, "read_photo", lambda *given: asked.append(given[2]) or read(*given))
    phone = Phone.on_app(app).start_evening(packs="4")
    phone.start_round()
    phone.set_status(name, status)
    phone.upload(name, "left half")
    send_second(phone, "right half")
    assert asked == [ReadOptions(expect, sizes, packs=4), ReadOptions(packs=4)]


def test_a_card_that_only_fills_the_count_is_asked_about_first(phone, monkeypatch):
    reading = scripted.ScriptedReader.read
    short = (Notice("too_few", {"found": 20, "expected": 21}),)
    monkeypatch.setattr(scripted.ScriptedReader, "read", lambda *a, **k: replace(reading(*a, **k), warnings=short))
    phone.start_round("KS")
    phone.upload("Bikash", "doubtful")
    assert cards(phone, "#questions")[:1] == ["5C"]
    phone.tap("#questions button[name=remove]")
    assert (phone.has("#short"), phone.has("#questions .doubt")) == (True, False)


@pytest.mark.parametrize("button", ["#again form[action$=clear]", "#again form[data-photo]"])
def test_starting_a_hand_again_can_be_undone_with_its_corrections(phone, other, button):
    phone.start_round()
    phone.upload("Bikash", "doubtful")
    phone.tap(".doubt button[value='8H']")
    phone.tap(button, photo=("hand.jpg", scripted.photo("alter")))
    other.open(phone.round)
    other.type_maal("Asha", 3)
    phone.open()
    phone.tap("#undo")
    assert (maal(phone), len(cards(phone, "[data-hand]")), phone.has("#undo")) == (2, 21, False)


def test_a_second_photo_is_taken_out_alone(phone):
    phone.start_round()
    phone.upload("Bikash", "three doubts")
    phone.tap(".doubt button[value='7C']")
    send_second(phone, "left half")
    second = phone.page.select("[data-takes-out]")[-1]["data-takes-out"]
    phone.tap(f"[data-takes-out='{second}']")
    assert (len(phone.page.select(".photo")), sorted(cards(phone, "[data-hand]"))) == (1, ["6H", "7C", "8H"])


def test_a_repeated_photo_is_noticed(phone):
    phone.start_round()
    phone.upload("Bikash", "maal only")
    assert send_second(phone, "maal only").status_code == 422
    assert "same photo" in phone.refusal
    send_second(phone, "same maal again")
    assert "counted twice" in phone.text(".warning")
    phone.tap(".warning [data-takes-out]")
    assert maal(phone) == 15


def test_a_dubli_player_is_offered_no_tunnela(phone):
    phone.start_round()
    phone.set_status("Bikash", "dubli")
    phone.open_hand("Bikash")
    phone.tap("a[href$='/tap']")
    assert "tunnela" not in phone.text()
    phone.tap("main form", **{"8H": "3"})
    assert "tunnela" not in phone.text().lower()


def test_an_unseen_hand_under_simple_rules_confirms_only_what_counts(app):
    phone = Phone.on_app(app).start_evening(preset="simple")
    phone.start_round("3H")
    phone.set_status("Bikash", "unseen")
    phone.upload("Bikash", "tunnela")
    phone.tap("#tunnela-9S button[value=yes]")
    assert "Murdered while unseen −7" in phone.text("#maal")
    assert phone.text("#confirm") == "Confirm 5 maal"

    phone.open(phone.round)
    phone.set_status("Chandra", "unseen")
    phone.open_hand("Chandra")
    phone.tap("a[href$='/tap']")
    phone.tap(".pack button[value=KC]")
    phone.tap("#confirm")
    assert phone.text("[data-player=Chandra][data-progress=ready] .cell") == "5"


def test_a_kidnapped_hand_is_not_asked_about_a_tunnela_that_earns_nothing(app):
    phone = Phone.on_app(app).start_evening(unseen_maal="kidnap")
    phone.start_round("3H")
    phone.set_status("Bikash", "unseen")
    phone.upload("Bikash", "tunnela")
    assert phone.text("#confirm") == "Confirm 10 maal"


def test_a_shown_tunnela_is_drawn_together(phone):
    phone.start_round("KH")
    phone.upload("Bikash", "split tunnela")
    assert cards(phone, ".melds > :first-child") != ["9S"] * 3
    phone.tap("#tunnela-9S button[value=yes]")
    assert cards(phone, ".melds > :first-child") == ["9S"] * 3


def test_an_added_card_can_be_pointed_at(phone):
    phone.start_round()
    phone.upload("Bikash", "maal only")
    phone.tap("a[href$='add/card']")
    phone.tap(".pack button[value=MAN]")
    photo = phone.one("[data-photo-id]")["data-photo-id"]
    assert phone.attempt("#point", photo=photo, x="nan", y="2").status_code == 400
    assert phone.attempt("#point", photo="999", x="0.5", y="0.5").status_code == 404
    phone.tap("#point", photo=photo, x="0.5", y="0.25")
    assert float(phone.one(".photo circle")["cy"]) == 150


@pytest.mark.parametrize(("choice", "count"), [("add", 21), ("replace", 9), ("keep", 12)])
def test_a_photo_on_top_of_another_is_asked_about(phone, choice, count):
    phone.start_round()
    phone.type_maal("Bikash", 3)
    phone.upload("Bikash", "left half")
    phone.open(phone.round)
    phone.upload("Bikash", "right half")
    assert "Bikash already has 12 cards. Add, or replace?" in phone.text("#earlier")
    phone.open(phone.round)
    assert phone.has("[data-player=Bikash][data-progress=checking]")
    phone.open_hand("Bikash")
    phone.tap(f"#earlier [value={choice}]")
    assert (len(cards(phone, "[data-hand]")), phone.has("#earlier")) == (count, False)


def test_a_confirmed_hand_is_not_replaced_unasked_from_another_phone(phone, other):
    phone.start_round()
    phone.upload("Asha", "marriage")
    phone.tap("#confirm")
    other.open(phone.round)
    other.upload("Asha", "alter")
    assert other.text("#earlier") == "Asha already has a whole hand. Replace it? Replace Leave the hand as it was"
    other.tap("#earlier [value=keep]")
    phone.open()
    assert phone.text("[data-player=Asha][data-progress=ready] .cell") == "10"


def test_a_photo_over_a_typed_number_is_asked_about_only_if_they_differ(phone):
    phone.start_round()
    for name, typed in (("Asha", 10), ("Bikash", 4)):
        phone.type_maal(name, typed)
    phone.upload("Asha", "marriage")
    phone.tap("#confirm")
    phone.upload("Bikash", "alter")
    assert phone.attempt("#confirm").status_code == 409
    phone.tap("#earlier [value=keep]")
    phone.open(phone.round)
    assert phone.text("[data-player=Bikash][data-progress=ready] .cell") == "4"


def test_eight_dublis_are_a_valid_show_without_being_told(phone):
    phone.start_round()
    phone.upload("Asha", "eight dublis")
    assert (phone.text("#verdict"), phone.has("main .notice")) == ("Valid show, 5 maal", False)
    phone.tap("#confirm")
    assert phone.has("[data-player=Asha][data-status=dubli][data-won]")


def test_a_bad_show_is_marked_on_the_photo_and_a_foul_is_one_tap(phone):
    phone.start_round()
    phone.upload("Asha", "bad show")
    assert phone.text("#verdict p") == "In no meld: K♠ K♦ 5♣"
    assert (phone.text("#verdict h2"), len(phone.page.select("#verdict .wrong polygon"))) == ("Not a valid show", 3)
    phone.tap("#foul")
    assert (phone.text("[data-player=Asha] .fouls"), phone.has("[data-won]")) == ("Fouls 1", False)
    phone.tap("#undo")
    assert (phone.has(".fouls"), phone.has("[data-player=Asha][data-won][data-cards]")) == (False, True)


@pytest.mark.parametrize(
    ("hand", "answer", "verdict"),
    [
        ("doubtful show", ".doubt [value=KC]", "Valid show, 0 maal"),
        ("doubtful show", ".doubt [value='5C']", "Not a valid show"),
        ("two short", "#short button", "Not a valid show"),
    ],
)
def test_there_is_no_verdict_while_a_doubt_could_change_it(phone, hand, answer, verdict):
    phone.start_round()
    phone.upload("Asha", hand)
    assert (phone.has("#verdict"), phone.has("#no-verdict")) == (False, True)
    phone.tap(f"#questions {answer}")
    assert phone.text("#verdict h2") == verdict
