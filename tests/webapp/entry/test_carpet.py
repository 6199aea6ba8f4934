"""A round from one photo of the carpet, on a phone without a script."""

import pytest

from tests.webapp.carpets import NAMES, NO_OPENING, OPENING, WINNING, CarpetReader, blank_photo, reading
from tests.webapp.phone import Form, Phone
from webapp import create_app

FOUR = {0: f"{OPENING} 7D", 90: WINNING, 180: "8H", 270: NO_OPENING}
"""Asha has 5 maal, Bikash 10, Chandra 2, and Dipa is unseen."""


class Table(Phone):
    def photograph(self, read):
        self.reader.next = read
        return self.attempt("#carpet-gallery", photo=("carpet.jpg", blank_photo() + bytes(str(id(read)), "ascii")))

    def begin(self, piles, owner="Bikash", **options):
        self.open(self.table)
        self.tap("#start")
        self.round = self.url
        assert self.photograph(reading(piles, **options)).status_code == 200, self.refusal
        if self.asked == "tiplu":
            self.tap("button[value='7H']")
            if owner:
                self.choose(owner)

    def choose(self, name, within="#question", **fields):
        self.tap(f'{within} button:-soup-contains("{name}")', **fields)

    def open_pile(self, name):
        self.tap(f"#hands [data-player='{name}'] a")

    def ticks(self, *cards):
        return [self.one(f".pick:has([data-card='{card}']) input")["value"] for card in cards]

    @property
    def asked(self):
        return self.one("#question")["data-question"] if self.has("#question") else None

    @property
    def hands(self):
        return {
            row["data-player"]: f"{row['data-status']} {row.select_one('[data-maal]').text.split()[-1]}"
            + " won" * row.has_attr("data-winner")
            for row in self.page.select("#hands li")
        }


@pytest.fixture
def start(tmp_path):
    reader = CarpetReader()
    app = create_app(tmp_path, reader)

    def start(like=None, **rules):
        phone = Table.on_app(app)
        phone.reader = reader
        return phone.join(like) if like else phone.start_evening(NAMES, **rules)

    return start


@pytest.fixture
def phone(start):
    return start()


def test_one_name_gives_every_hand_the_statuses_and_the_winner(phone):
    phone.begin(FOUR)
    assert phone.hands == {"Asha": "seen 5", "Bikash": "seen 10 won", "Chandra": "seen 2", "Dipa": "unseen –"}
    assert (phone.asked, phone.has(".dock .notice")) == (None, False)
    phone.tap("#score")
    assert phone.totals() == {"Asha": 0, "Bikash": 39, "Chandra": -12, "Dipa": -27}


def test_the_wrong_name_is_mended_by_seating_again_or_by_undo(phone):
    phone.begin(FOUR, owner="Asha")
    assert phone.hands == {"Asha": "seen 10 won", "Bikash": "seen 2", "Chandra": "unseen –", "Dipa": "seen 5"}
    phone.tap("#reseat")
    phone.choose("Bikash", clockwise="yes")
    assert phone.hands == {"Asha": "seen 2", "Bikash": "seen 10 won", "Chandra": "seen 5", "Dipa": "unseen –"}
    phone.tap("#undo")
    assert (phone.hands["Asha"], phone.has("#undo")) == ("seen 10 won", False)


def test_giving_a_pile_away_exchanges_two_and_the_winner_follows(phone):
    phone.begin(FOUR)
    phone.open_pile("Bikash")
    phone.choose("Dipa", "#give")
    assert phone.hands == {"Asha": "seen 5", "Bikash": "unseen –", "Chandra": "seen 2", "Dipa": "seen 10 won"}


def test_a_status_or_winner_that_a_player_has_set_stays(phone):
    phone.begin(FOUR)
    phone.open_pile("Chandra")
    phone.tap("#status [value=dubli]")
    phone.tap("#other-winner")
    phone.choose("Asha")
    phone.open_pile("Chandra")
    phone.choose("Bikash", "#give")
    assert (phone.hands["Asha"], phone.hands["Chandra"]) == ("seen 5 won", "dubli 10")
    assert "Asha: The hand has 10 cards" in phone.text(".dock .notice")


def test_piles_are_split_joined_ignored_and_taken_back(phone):
    phone.begin({0: f"{OPENING} 7D 8H", 90: WINNING, 270: "6H"})
    phone.open_pile("Asha")
    phone.choose("Chandra", "#move", card=phone.ticks("8H"))
    assert [phone.hands[name] for name in ("Asha", "Chandra", "Dipa")] == ["seen 5", "seen 2", "seen 2"]
    phone.open_pile("Dipa")
    phone.choose("Chandra", "#move")
    assert (phone.hands["Chandra"], phone.asked) == ("seen 4", "bare")
    phone.open_pile("Asha")
    phone.choose("Nobody's", "#move")
    assert phone.hands["Asha"] == "seen –"
    phone.tap("#mend a[href$='pile-1']")
    phone.choose("Dipa", "#give")
    phone.tap("#mend a[href$='pile-0']")
    phone.choose("Asha", "#move")
    assert [phone.hands[name] for name in ("Asha", "Dipa")] == ["seen 0", "seen 5"]


def test_cards_are_corrected_added_and_removed_and_keep_apart_when_moved(phone):
    phone.begin(FOUR)
    phone.open_pile("Asha")
    phone.tap("#add-card")
    phone.tap(".pack [value='6H']")
    phone.open_pile("Bikash")
    phone.choose("Asha", "#move", card=phone.ticks("AS"))
    phone.open_pile("Asha")
    phone.tap("#cards a:has([data-card='AS'])")
    phone.tap(".pack [value='8H']")
    phone.open_pile("Asha")
    phone.tap("#cards a:has([data-card='7D'])")
    phone.tap("[name=remove]")
    assert phone.hands["Asha"] == "seen 4"


@pytest.mark.parametrize(("card", "asked"), [("7D", "whose"), ("KS", None)])
def test_an_unsure_grouping_is_asked_about_only_if_it_moves_money(phone, card, asked):
    phone.begin(FOUR, unsure=(card, 3))
    assert phone.asked == asked


@pytest.mark.parametrize(("answer", "maal"), [("Asha", (5, 2)), ("Chandra", (0, 7)), ("Nobody's", (0, 2))])
def test_an_unsure_grouping_stops_the_score_until_it_is_answered(phone, answer, maal):
    phone.begin(FOUR, unsure=("7D", 3))
    for fields in ({}, {"carpet": "yes"}):
        assert phone.send(Form(f"{phone.round}/score", phone.form("#question form", **fields).data)).status_code == 409
    phone.choose(answer)
    assert (phone.asked, phone.hands["Asha"], phone.hands["Chandra"]) == (None, *(f"seen {each}" for each in maal))


def test_a_pile_too_many_is_asked_about(phone):
    phone.begin({0: OPENING, 30: "7D", 90: WINNING, 180: "8H", 270: NO_OPENING})
    assert (phone.asked, phone.one("#question [data-card]")["data-card"]) == ("whose", "7D")
    phone.choose("Asha")
    assert (phone.asked, phone.hands["Asha"]) == (None, "seen 5")


@pytest.mark.parametrize(
    ("bearing", "cards", "asked"),
    [
        (180, "8H?9H", "card"),
        (180, "8H (7D)", "card"),
        (180, "8H 2S?3S", None),
        (270, NO_OPENING.replace("8H", "8H?2S"), None),  # an unseen player's maal is lost either way
        (270, NO_OPENING.replace("8H", "8H?QC"), "card"),  # Q K A would be a third pure sequence
    ],
)
def test_a_doubtful_card_is_asked_about_only_if_it_moves_money(phone, bearing, cards, asked):
    phone.begin(FOUR | {bearing: cards})
    assert phone.asked == asked


def test_a_corrected_card_can_show_who_won(phone):
    phone.begin(FOUR | {90: WINNING.replace("KC 6H 7H 8H", "5C?KC AH AD AC")})
    assert phone.hands["Bikash"] == "seen 0"
    phone.tap("#question [value='KC']")
    assert (phone.asked, phone.hands["Bikash"]) == (None, "seen 0 won")


def test_a_show_is_called_valid_only_once_nothing_is_in_doubt(phone):
    phone.begin(FOUR | {90: WINNING.replace("AS", "AS?AC")})
    assert (phone.asked, phone.text("[data-winner] .tag")) == ("card", "Winner")
    phone.tap("#question [value='AS']")
    assert phone.text("[data-winner] .tag") == "Valid show"


def test_a_bad_show_leads_to_its_verdict_and_the_foul_clears_the_carpet(phone):
    phone.begin(FOUR | {90: WINNING.replace("KC 6H 7H 8H", "5C AH AD AC")})
    phone.choose("Bikash")
    phone.tap(".dock a.notice")
    assert phone.text("#verdict h2") == "Not a valid show"
    phone.tap("#foul")
    assert (phone.has("[data-player=Bikash] .fouls"), phone.has("[data-cards], [data-won], #carpet")) == (True, False)
    phone.tap("#undo")
    phone.tap("#to-carpet")
    assert (phone.hands["Asha"], phone.hands["Bikash"]) == ("seen 5", "seen 0 won")


def test_a_hand_a_card_short_is_asked_about_once(phone):
    phone.begin(FOUR | {270: NO_OPENING.removesuffix(" 8H")})
    assert "Dipa: 20 cards were found" in phone.text("#question")
    phone.tap("#question button")
    assert (phone.asked, phone.has(".dock .notice")) == (None, False)


def test_with_no_winning_hand_or_two_the_winner_is_asked_for(phone):
    phone.begin({0: WINNING, 90: WINNING, 180: "AH", 270: "AC"}, owner="Asha")
    assert phone.asked == "winner"


def test_each_tunnela_is_one_tap(phone):
    phone.begin(FOUR | {0: "9S 9S 9S", 180: "5H 5H 5H"})
    phone.tap("#tunnela-9S [value=no]")
    phone.tap("#tunnela-5H [value=yes]")
    assert (phone.asked, phone.hands["Asha"], phone.hands["Chandra"]) == (None, "seen 0", "seen 5")


def test_under_kidnap_a_few_cards_do_not_show_that_a_player_was_seen(start):
    phone = start(unseen_maal="kidnap")
    phone.begin({0: f"{OPENING} 7D", 90: WINNING, 180: "8H"})
    phone.tap("#question [value=unseen]")
    assert "Was Chandra seen?" in phone.text("#question")
    phone.tap("#question [value=unseen]")
    phone.tap("#score")
    assert phone.totals() == {"Asha": 0, "Bikash": 54, "Chandra": -27, "Dipa": -27}


def test_a_far_photo_says_so_and_the_missing_hand_is_added_on_its_own(phone):
    phone.begin({0: OPENING, 90: WINNING, 180: "8H"}, warning="too_far")
    assert "too far away" in phone.text("#question")
    phone.tap("#pass")
    phone.tap("button[value='7H']")
    phone.choose("Bikash")
    assert "No cards were found for Dipa" in phone.text("#question")
    phone.tap("#add-hand")
    phone.tap("#number", maal="3")
    phone.tap("#to-carpet")
    phone.tap("#reseat")
    phone.choose("Bikash")
    assert (phone.asked, phone.hands["Dipa"]) == (None, "seen 3")


def test_a_new_photo_replaces_the_old_one_unless_it_shows_no_hand(phone):
    phone.begin(FOUR)
    assert phone.photograph(reading({})).status_code == 422
    assert "too far away" in phone.refusal
    phone.open()
    assert phone.hands["Bikash"] == "seen 10 won"
    phone.photograph(reading({0: WINNING, 90: "7D", 180: "8H", 270: "6H"}))
    phone.choose("Dipa")
    assert phone.hands == {"Asha": "seen 5", "Bikash": "seen 2", "Chandra": "seen 2", "Dipa": "seen 10 won"}


def test_a_carpet_that_another_phone_has_changed_is_not_scored(start, phone):
    phone.begin(FOUR)
    other = start(like=phone)
    other.open_pile("Asha")
    other.choose("Chandra", "#give")
    assert phone.attempt("#score").status_code == 409


def test_the_piles_of_a_scored_round_can_still_be_exchanged(phone):
    phone.begin(FOUR)
    phone.tap("#accept")
    phone.tap("#score")
    phone.open(f"{phone.table}rounds/1")
    phone.tap("#edit")
    phone.tap("#carpet")
    phone.open_pile("Asha")
    phone.choose("Chandra", "#give")
    phone.tap("#score")
    assert phone.totals() == {"Asha": -12, "Bikash": 39, "Chandra": 0, "Dipa": -27}


def test_clockwise_seating_is_remembered_for_the_next_round(phone):
    phone.begin(FOUR, owner=None)
    phone.choose("Bikash", clockwise="yes")
    first = phone.hands
    phone.tap("#score")
    phone.begin(FOUR)
    assert phone.hands == first
    assert first["Asha"] == "seen 2"


def test_mending_the_tiplu_proposes_the_winner_afresh(phone):
    phone.begin(FOUR | {90: WINNING.replace("KC 6H 7H 8H", "5C AH AD AC")})
    assert phone.asked == "winner"
    phone.tap("#tiplu")
    phone.tap("button[value='5S']")  # now the 5C is wild
    assert phone.hands["Bikash"].endswith("won")


def test_a_pile_is_ignored_with_one_tap(phone):
    phone.begin(FOUR)
    phone.open_pile("Chandra")
    phone.choose("Nobody's", "#give")
    assert "No cards were found for Chandra" in phone.text("#question")


def test_the_round_leads_back_to_an_unfinished_carpet(phone):
    phone.begin(FOUR, owner=None)
    phone.open(phone.round)
    phone.tap("#to-carpet")
    phone.choose("Bikash")
    phone.open(phone.round)
    assert not phone.has("#score")
    phone.tap("#to-carpet")
    phone.tap("#accept")
    assert (phone.has("#score"), phone.has("#carpet"), phone.has("#to-carpet")) == (True, True, False)


def test_an_unsure_grouping_that_a_new_tiplu_makes_costly_is_not_passed_over(phone):
    phone.begin(FOUR, unsure=("KS", 3))
    phone.tap("#accept")
    phone.tap("#tiplu")
    phone.tap("button[value='KS']")
    phone.tap("#to-carpet")
    assert phone.asked == "whose"


def test_removing_the_photo_leaves_an_ordinary_round_and_can_be_undone(phone):
    phone.begin(FOUR)
    phone.tap("#remove")
    assert (phone.has("#carpet-gallery"), phone.has("[data-cards]"), phone.has("[data-won]")) == (True, False, False)
    phone.tap("#undo")
    phone.tap("#to-carpet")
    assert phone.hands["Bikash"] == "seen 10 won"


def test_one_who_laid_nothing_down_is_plainly_unseen_and_one_tap_mends_that(phone):
    phone.begin({0: f"{OPENING} 7D", 90: WINNING, 180: "8H"})
    assert (phone.asked, phone.hands["Dipa"], phone.text("#score small")) == (
        None,
        "unseen –",
        "No cards, so unseen: Dipa",
    )
    phone.tap("[data-player=Dipa] .status")
    assert (phone.asked, phone.hands["Dipa"], phone.has("#score small")) == (None, "seen 0", False)


def test_a_carpet_sent_as_a_players_hand_is_taken_for_a_carpet(phone):
    phone.start_round(None, None)
    phone.reader.next = reading(FOUR)
    phone.tap("[data-player=Asha] form[data-photo]", photo=("carpet.jpg", blank_photo()))
    assert phone.asked == "tiplu"


def test_one_hand_is_not_taken_for_a_whole_carpet(phone):
    phone.begin({0: WINNING}, owner=None)
    assert "Only one hand is in this photo" in phone.text("#question")
    phone.choose("Bikash")
    assert phone.asked == "bare"


@pytest.mark.parametrize(("choice", "maal"), [("replace", 2), ("keep", 9)])
def test_every_pile_is_dealt_again_and_a_typed_number_that_differs_is_asked_about(phone, choice, maal):
    phone.start_round(None, None)
    phone.type_maal("Asha", 5)
    phone.type_maal("Chandra", 9)
    phone.begin(FOUR, owner="Dipa")
    phone.tap("#reseat")
    phone.choose("Bikash")
    assert phone.text("#question").startswith("Chandra: The cards and what was entered before differ")
    phone.tap(f"#question [value={choice}]")
    assert (phone.asked, phone.hands["Asha"], phone.hands["Chandra"]) == (None, "seen 5", f"seen {maal}")
    phone.tap("#score")


def test_corrections_stay_with_a_pile_that_is_left_out_and_given_back(phone):
    phone.begin(FOUR)
    phone.open_pile("Asha")
    phone.tap("#cards a:has([data-card='7D'])")
    phone.tap(".pack [value='7H']")
    phone.open_pile("Asha")
    phone.tap("#add-card")
    phone.tap(".pack [value='6H']")
    phone.open_pile("Asha")
    phone.choose("Nobody's", "#give")
    phone.tap("#mend a[href$='pile-1']")
    phone.choose("Asha", "#give")
    phone.open_pile("Asha")
    assert sorted(card["data-card"] for card in phone.page.select("#cards .card")) == sorted(f"{OPENING} 7H 6H".split())
