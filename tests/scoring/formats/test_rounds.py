import random

import pytest

from scoring import (
    PRESETS,
    InputError,
    Rules,
    parse_cards,
    round_from_dict,
    rules_from_dict,
    rules_to_dict,
    score_round,
)


def round_data(mina=(), om=(), **top):
    players = [{"name": "Mina", "status": "seen", **dict(mina)}, {"name": "Om", "status": "unseen", **dict(om)}]
    return {"tiplu": "4C", "winner": "Mina", "players": players, **top}


def faults(data):
    with pytest.raises(InputError) as caught:
        round_from_dict(data)
    assert all(str(fault) for fault in caught.value.faults)
    return [(fault.code, fault.player) for fault in caught.value.faults]


@pytest.mark.parametrize(
    ("data", "code", "player"),
    [
        ([], "not_an_object", None),
        (round_data(venue="home"), "unknown_key", None),
        (round_data(om={"foul": 1}), "misspelt_key", "Om"),
        (round_data(Winner="Om"), "repeated_key", None),
        (round_data(om={"status": "asleep"}), "unknown_choice", "Om"),
        (round_data(om={"status": None}), "missing", "Om"),
        (round_data(om={"name": "O\nm"}), "not_text", "player 2"),
        (round_data(om={"name": "\ud800"}), "not_text", "player 2"),
        (round_data(mina={"name": " "}), "not_text", "player 1"),
        (round_data(om={"name": "MINA "}), "same_name", None),
        (round_data(om={"maal": -1}), "negative", "Om"),
        (round_data(om={"maal": True}), "not_a_number", "Om"),
        (round_data(om={"maal": 2.5}), "not_a_number", "Om"),
        (round_data(om={"fouls": 10**9}), "too_large", "Om"),
        (round_data(om={"maal": 2, "cards": "5C"}), "hand_given_twice", "Om"),
        (round_data(om={"cards": "9D 9D 9X", "shown_tunnelas": ["9D"]}), "unknown_card", "Om"),
        (round_data(om={"cards": ["9D", 9]}), "unknown_card", "Om"),
        (round_data(om={"cards": "3C 4C 5C " * 100}), "too_many_cards", "Om"),
        (round_data(om={"photo": "om.jpg"}), "photo_not_read", "Om"),
        (round_data(om={"status": "out"}), "too_few_players", None),
        (round_data(players=None), "missing", None),
        (round_data(players="Mina, Om"), "not_a_list", None),
        (round_data(winner=None), "missing", None),
        (round_data(winner="Puja"), "winner_unknown", None),
        (round_data(winner="Om"), "winner_unseen", "Om"),
        (round_data(mina={"cards": "5C"}, tiplu=None), "tiplu_missing", None),
        (round_data(mina={"cards": "5C"}, tiplu="4X"), "unknown_card", None),
        (round_data(mina={"cards": "5C", "laid_marriages": 1}, tiplu="MAN"), "tiplu_printed", None),
        (round_data(mina={"cards": "9D 9D", "shown_tunnelas": ["9D"]}), "tunnela_not_held", "Mina"),
        (round_data(mina={"cards": "9D 9D 9D", "shown_tunnelas": ["9D", "9D"]}), "tunnela_not_held", "Mina"),
        (round_data(mina={"maal": 5, "shown_tunnelas": ["9D"]}), "tunnela_not_held", "Mina"),
        (round_data(mina={"cards": "3C 4C", "laid_marriages": 1}), "marriage_not_held", "Mina"),
        (
            round_data(mina={"cards": "3C 4C 5C 5C 5C", "shown_tunnelas": "5C", "laid_marriages": 1}),
            "marriage_not_held",
            "Mina",
        ),
        (round_data(rules="high"), "not_an_object", None),
        (round_data(rules={"preset": "ours"}), "unknown_choice", None),
        (round_data(rules={"unseen_maal": "keep"}), "unknown_choice", None),
        (round_data(rules={"alter": 5}), "not_a_list", None),
        (round_data(rules={"alter": [5, -15]}), "negative", None),
        (round_data(rules={"alter": [None]}), "not_a_number", None),
        (round_data(rules={"foul_forfeits": 1}), "not_a_switch", None),
    ],
)
def test_one_mistake_gives_one_fault(data, code, player):
    assert faults(data) == [(code, player)]


def test_faults_of_form_and_of_substance_come_together():
    data = round_data({"cards": "1C"}, {"status": "out", "fouls": -1}, winner="Om", rules={"preset": "ours"})
    codes = [code for code, _ in faults(data)]
    assert codes == ["unknown_choice", "unknown_card", "negative", "too_few_players", "winner_out"]


def test_a_round_as_people_type_it_equals_the_clean_one():
    mina = {"cards": "9D 9D 9D 10H", "shown_tunnelas": ["9D"]}
    clean = round_data(mina, {"maal": 12}, rules={"preset": "high", "foul_forfeits": True, "unseen_maal": "kidnap"})
    typed = {
        "Tiplu": "४♣",
        "WINNER": " mina",
        "multiplier": None,
        "rules": {"Preset": "High", "foul forfeits": "TRUE", "unseen-maal": "किडन्याप"},
        "players": [
            {"name": "Mina ", "status": "Seen", "cards": ["9♦", "9d, 9d", "th"], "shown_tunnelas": "9d"},
            {"name": "Om", "status": "अनसिन", "maal": "१२", "fouls": 0.0},
        ],
    }
    assert round_from_dict(typed) == round_from_dict(clean)


def test_photos_are_read_through_the_given_function():
    round_ = round_from_dict(round_data({"photo": "5C 5C"}), lambda player: parse_cards(player.photo))
    assert score_round(round_).players[0].maal == 5


def test_junk_anywhere_is_scored_or_refused_but_never_crashes():
    rng = random.Random(5)
    junk = [
        None,
        True,
        -1,
        0,
        2,
        1e300,
        float("nan"),
        "",
        "4C",
        "MAN",
        "Om",
        "out",
        [],
        [[]],
        [None],
        ["4C"],
        {},
        {1: 2},
    ]
    outcomes = set()
    for _ in range(400):
        data = round_data({"cards": "3C 4C 5C", "laid_marriages": 1}, {"maal": 1, "shown_tunnelas": []}, multiplier=1)
        data["rules"] = {"preset": "high", "man": [1], "seen_fee": 1, "foul_paid": "next", "foul_forfeits": True}
        for part in rng.choices([data, data["rules"], *data["players"]], k=2):
            part[rng.choice(list(part))] = rng.choice(junk)
        try:
            outcomes.add(sum(score_round(round_from_dict(data)).nets.values()))
        except InputError as error:
            outcomes.add("refused" if str(error) else "unexplained")
    assert outcomes == {0, "refused"}


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_stored_as_its_name(name):
    assert rules_to_dict(PRESETS[name].rules) == {"preset": name}


def test_overrides_apply_on_top_of_the_preset_even_when_they_switch_something_off():
    rules = rules_from_dict({"marriage": [], "seen_fee": 0, "dubli_loser_pays": False, "preset": "tabletop"})
    assert rules == Rules(marriage=(), seen_fee=0)
