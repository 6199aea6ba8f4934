from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import (
    HOUSE_RULES,
    InputError,
    Player,
    Round,
    Rules,
    parse_card,
    parse_cards,
    round_from_dict,
    round_to_dict,
    score_round,
)

TIPLU = parse_card("4C")
SEEDED = settings(derandomize=True, max_examples=80, deadline=None, database=None)


def nets(loser, winner="seen", multiplier=1, **rules):
    """Mina wins with 4 maal and Nabin is seen with 1; the case at hand is Om's."""
    players = (Player("Mina", winner, maal=4), Player("Nabin", "seen", maal=1), loser)
    return list(score_round(Round(players, "Mina", TIPLU, Rules(**rules), multiplier)).nets.values())


def om(status, maal=2, **facts):
    return Player("Om", status, maal=maal, **facts)


@pytest.mark.parametrize(
    ("loser", "terms", "expected"),
    [
        (om("seen"), {}, [11, -7, -4]),
        (om("unseen"), {}, [20, -5, -15]),
        (om("unseen"), {"unseen_maal": "counts"}, [18, -7, -11]),
        (om("unseen"), {"unseen_maal": "kidnap"}, [24, -7, -17]),
        (om("out"), {"winner": "dubli"}, [11, -11, 0]),
        (om("dubli"), {}, [8, -7, -1]),
        (om("dubli"), {"dubli_loser_pays": True}, [11, -7, -4]),
        (om("dubli"), {"winner": "dubli"}, [18, -12, -6]),
        (om("seen", fouls=2), {}, [41, -7, -34]),
        (om("seen", fouls=2), {"foul_paid": "next"}, [11, -7, -4]),
        (om("seen", fouls=1), {"foul_forfeits": True}, [25, -5, -20]),
        (om("unseen", fouls=1), {"foul_forfeits": True, "unseen_maal": "kidnap"}, [25, -5, -20]),
        (om("seen", fouls=1), {"foul_forfeits": True, "foul_paid": "next", "winner": "dubli"}, [20, -10, -10]),
        (om("seen", carried_fouls=1), {"foul_forfeits": True}, [26, -7, -19]),
        (om("out", carried_fouls=2), {}, [36, -6, -30]),
        (om("seen", fouls=1, carried_fouls=1), {"multiplier": 2}, [67, -14, -53]),
    ],
)
def test_what_each_player_nets(loser, terms, expected):
    assert nets(loser, **terms) == expected


@pytest.mark.parametrize(("unseen_maal", "expected"), [("murder", [4, 5]), ("counts", [4, 8]), ("kidnap", [7, 5])])
def test_a_tunnela_paid_on_the_spot_stays_with_an_unseen_player(unseen_maal, expected):
    loser = Player("Om", "unseen", parse_cards("QH QH QH 4C"), shown_tunnelas=parse_cards("QH"))
    rules = Rules(unseen_tunnelas=True, unseen_maal=unseen_maal)
    result = score_round(Round((Player("Mina", "seen", maal=4), loser), "Mina", TIPLU, rules))
    assert [player.counted_maal for player in result.players] == expected
    assert [player.maal for player in result.players] == [4, 8]


def test_the_winner_pays_for_no_foul_and_forfeits_nothing():
    players = (Player("Mina", "seen", maal=4, fouls=1, carried_fouls=1), om("seen"))
    assert score_round(Round(players, "Mina", rules=Rules(foul_forfeits=True))).nets == {"Mina": 5, "Om": -5}


def test_each_point_has_its_item():
    players = (Player("Mina", "dubli", maal=4), om("unseen", fouls=1, carried_fouls=1))
    winner, loser = score_round(Round(players, "Mina", multiplier=3)).players
    assert [(str(item), item.points) for item in (*loser.maal_changes, *loser.items)] == [
        ("murdered while unseen", -2),
        ("the other players' maal", -4),
        ("unseen fee", -10),
        ("dubli bonus", -5),
        ("foul × 1", -15),
        ("extra for a round that counts 3 times", -68),
        ("carried foul × 1", -15),
    ]
    assert (winner.items[1].code, winner.items[1].values) == ("unseen_fee_from", {"name": "Om"})


def test_a_round_built_in_code_is_checked_too():
    players = (Player("Mina", "unseen", parse_cards("4C"), maal=1), om("seen", fouls=-1))
    with pytest.raises(InputError) as caught:
        score_round(Round(players, "Mina", multiplier=-1))
    codes = [fault.code for fault in caught.value.faults]
    assert codes == ["winner_unseen", "tiplu_missing", "negative", "hand_given_twice", "negative"]


def rule_values(rule):
    points = st.integers(0, 40)
    if rule.kind == "choice":
        return st.sampled_from(rule.choices)
    if rule.choices:
        return st.sampled_from(rule.choices).map(int)
    return {"stack": st.lists(points, max_size=3).map(tuple), "points": points, "switch": st.booleans()}[rule.kind]


ANY_RULES = st.builds(Rules, **{key: rule_values(rule) for key, rule in HOUSE_RULES.items()})
RICH_CARDS = st.sampled_from(parse_cards("3C 4C 5C 4S 4H MAN SUPERMAN MASTER QH 9D"))


@st.composite
def players(draw, name, statuses):
    shown = tuple(draw(st.lists(RICH_CARDS, max_size=2)))
    laid = draw(st.integers(0, 2))
    cards = (*draw(st.lists(RICH_CARDS, max_size=8)), *shown * 3, *parse_cards("3C 4C 5C") * laid)
    fouls = st.integers(0, 2)
    status = draw(st.sampled_from(statuses))
    return Player(name, status, cards, None, None, shown, laid, draw(fouls), draw(fouls))


@st.composite
def rounds(draw):
    table = [draw(players("Mina", ["seen", "dubli"])), draw(players("Nabin", ["seen", "unseen", "dubli"]))]
    for name in ["Om", "Puja", "Ravi"][: draw(st.integers(0, 3))]:
        table.append(draw(players(name, ["seen", "unseen", "dubli", "out"])))
    return Round(tuple(table), "Mina", TIPLU, draw(ANY_RULES), draw(st.integers(1, 3)))


@SEEDED
@given(rounds())
def test_every_round_sums_to_zero_and_words_every_item(round_):
    result = score_round(round_)
    assert sum(result.nets.values()) == 0
    assert all(str(item) for one in result.players for item in (*one.maal_items, *one.maal_changes, *one.items))


@SEEDED
@given(rounds(), st.randoms(use_true_random=False))
def test_the_order_of_players_and_cards_changes_nothing(round_, rng):
    def mixed(things):
        return tuple(rng.sample(things, len(things)))

    table = [replace(one, cards=mixed(one.cards), shown_tunnelas=mixed(one.shown_tunnelas)) for one in round_.players]
    before, after = score_round(round_), score_round(replace(round_, players=mixed(table)))
    assert (before.nets, before.payments) == (after.nets, after.payments)
    assert {one.name: one.maal_items for one in before.players} == {one.name: one.maal_items for one in after.players}


@SEEDED
@given(rounds())
def test_a_round_survives_being_stored_as_plain_data(round_):
    assert round_from_dict(round_to_dict(round_)) == round_
