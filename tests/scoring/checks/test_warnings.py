import pytest

from scoring import InputError, Player, Round, Rules, parse_card, parse_cards, round_warnings, rules_from_dict

TIPLU = parse_card("4C")
WINNER = "AH 2H 3H 9D 9D 9D QS KS AS 6S 7S 8S 9S 10S JH JD JC JS 7D 4H 5D"
NO_OPENING = "AH 2H 3H 9D 9D 9D QS MAN AS 6S 6H 6D 8S 8H 8D 10S 10H 10D KH KD KC"
SEVEN_DUBLIS = "2H 5H 7D 9C JC AS KS " * 2


def warnings(*players, winner="Mina", **terms):
    found = round_warnings(Round((*players, Player("Om", "seen")), winner, TIPLU, **terms))
    assert all(str(warning) for warning in found)
    return found


@pytest.mark.parametrize(
    ("status", "cards", "photo", "winner", "expected"),
    [
        ("seen", WINNER, "a.jpg", "Mina", []),
        ("seen", WINNER + " KH", None, "Mina", []),
        ("seen", WINNER + " KH", "a.jpg", "Mina", ["wrong_hand_size"]),
        ("seen", WINNER + " KH KH", None, "Mina", ["wrong_hand_size"]),
        ("seen", "4C 5C", None, "Mina", []),
        ("seen", "4C 5C", "a.jpg", "Mina", ["wrong_hand_size"]),
        ("seen", "", "a.jpg", "Om", ["wrong_hand_size"]),
        ("seen", WINNER.replace("JC", "KH"), None, "Mina", ["winner_not_melded"]),
        ("seen", WINNER.replace("JC", "KH"), None, "Om", []),
        ("seen", NO_OPENING, None, "Mina", ["too_few_pure_sequences"]),
        ("seen", NO_OPENING, None, "Om", ["too_few_pure_sequences"]),
        ("unseen", NO_OPENING, "a.jpg", "Om", []),
        ("dubli", SEVEN_DUBLIS + "QD QD", "a.jpg", "Mina", []),
        ("dubli", SEVEN_DUBLIS + "QD QD 2S 3S 5S 6S 7S 8S", "a.jpg", "Mina", []),
        ("dubli", SEVEN_DUBLIS + "QD QH", "a.jpg", "Mina", ["too_few_dublis"]),
        ("dubli", SEVEN_DUBLIS + "QD 2S 3S 5S 6S 7S 8S", "a.jpg", "Om", []),
        ("dubli", SEVEN_DUBLIS, "a.jpg", "Om", ["wrong_hand_size"]),
        ("dubli", WINNER, None, "Om", ["too_few_dublis"]),
        ("out", "4C", None, "Om", ["out_with_hand"]),
    ],
)
def test_a_hand_is_checked_against_what_its_player_claims(status, cards, photo, winner, expected):
    found = warnings(Player("Mina", status, parse_cards(cards), photo=photo), winner=winner)
    assert [(warning.code, warning.player) for warning in found] == [(code, "Mina") for code in expected]


def test_the_cards_left_over_are_named():
    (warning,) = warnings(Player("Mina", "seen", parse_cards(WINNER.replace("JC", "KH"))))
    assert str(warning) == "Mina: The winning hand does not meld. Left over: KH."


def test_copies_are_counted_across_the_table():
    hands = (
        Player("Mina", "seen", parse_cards("4C 9D 9D KS")),
        Player("Puja", "unseen", parse_cards("4C 4C 9D 9D KS KS")),
    )
    assert [(warning.code, warning.values) for warning in warnings(*hands)] == [
        ("too_many_copies", {"card": "9D", "count": 4, "holders": "Mina 2, Puja 2"}),
        ("three_tiplus", {"card": "4C", "holders": "Mina 1, Puja 2"}),
    ]


def test_oddities_that_the_rules_do_not_refuse():
    laid = Player("Mina", "dubli", parse_cards("3C 4C 5C"), laid_marriages=1)
    crowd = [Player(f"guest {seat}", "unseen") for seat in range(5)]
    found = warnings(laid, *crowd, rules=Rules(laid_marriage=(15,)), multiplier=0)
    assert [warning.code for warning in found] == ["too_many_players", "multiplier_zero", "laid_but_not_seen"]


@pytest.mark.parametrize("packs", [3, 4, 5])
def test_players_and_copies_follow_the_packs(packs):
    def codes(players=2, cards=""):
        crowd = [Player(f"guest {seat}", "unseen") for seat in range(players - 2)]
        found = warnings(Player("Mina", "seen", parse_cards(cards)), *crowd, rules=rules_from_dict({"packs": packs}))
        return [warning.code for warning in found]

    assert codes(2 * packs, "9D " * packs + "4C " * (packs - 1)) == []
    assert codes(players=2 * packs + 1) == ["too_many_players"]
    assert codes(cards="9D " * (packs + 1)) == ["too_many_copies"]
    assert codes(cards="4C " * packs) == ["three_tiplus"]


@pytest.mark.parametrize("packs", [0, 2, 6])
def test_other_numbers_of_packs_are_refused(packs):
    with pytest.raises(InputError, match="Choose from 3, 4, 5"):
        rules_from_dict({"packs": packs})
