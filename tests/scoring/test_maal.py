import pytest

from scoring import Player, maal_items, parse_card, parse_cards, rules_from_dict

TIPLU = parse_card("4C")


def items(cards, status="seen", shown="", laid=0, **rules):
    player = Player("Mina", status, parse_cards(cards), shown_tunnelas=parse_cards(shown), laid_marriages=laid)
    return maal_items(player, TIPLU, rules_from_dict(rules))


def points(*hand, **rules):
    return [(item.code, item.points) for item in items(*hand, **rules)]


@pytest.mark.parametrize(
    ("cards", "rules", "expected"),
    [
        ("4H 4D 9S MAN", {}, []),
        ("4C 4C 5C 4S", {}, [("alter", 5), ("tiplu", 8), ("poplu", 2)]),
        ("3C 3C 3C", {}, [("jhiplu", 10)]),
        ("4C 4C 4C", {"tiplu": [3, 7]}, [("tiplu", 10)]),
        ("4C 4C", {"tiplu": [3, 4]}, [("tiplu", 4)]),
        ("4S 4S 4S", {"alter": [4]}, [("alter", 12)]),
        ("4S", {"alter": []}, []),
        ("MAN MAN MASTER SUPERMAN", {"man": [1, 6], "master": [9]}, [("man", 6), ("master", 9)]),
        ("3C 4C 5C 5C", {}, [("marriage", 10), ("poplu", 2)]),
        ("3C 4C 5C " * 2, {}, [("marriage", 30)]),
        ("3C 4C 5C " * 3, {}, [("marriage", 40)]),
        ("3C 4C 5C", {"marriage": [7]}, [("marriage", 7)]),
        ("3C 4C 5C", {"marriage": []}, [("jhiplu", 2), ("tiplu", 3), ("poplu", 2)]),
        ("3C 3C 3C 4C 5C 5C 5C", {}, [("jhiplu", 10), ("tiplu", 3), ("poplu", 10)]),
    ],
)
def test_stacks_marriages_and_the_best_split(cards, rules, expected):
    assert points(cards, **rules) == expected


def test_each_item_holds_the_cards_that_earn_it():
    found = items("9D 5C 9D 3C 4C 9D 5C KH", shown="9D")
    assert [item.cards for item in found] == [parse_cards(cards) for cards in ("9D 9D 9D", "3C 4C 5C", "5C")]


def test_a_laid_marriage_earns_only_its_own_value_even_if_that_is_less():
    assert points("3C 4C 5C " * 2, laid=1, laid_marriage=[4]) == [("laid_marriage", 4), ("marriage", 10)]


def test_without_the_rule_a_laid_marriage_is_an_ordinary_one():
    assert points("3C 4C 5C " * 2, laid=1) == [("marriage", 30)]


@pytest.mark.parametrize(
    ("card", "rules", "expected"),
    [
        ("QH", {}, ("tunnela_plain", 5)),
        ("4H", {}, ("tunnela_joker", 10)),
        ("5C", {}, ("tunnela_maal", 20)),
        ("4C", {"tiplu": []}, ("tunnela_maal", 20)),
        ("4S", {}, ("tunnela_alter", 35)),
        ("4S", {"alter": []}, ("tunnela_joker", 10)),
        ("MAN", {}, ("tunnela_joker", 10)),
        ("MAN", {"man": [1], "tunnela_man": 33}, ("tunnela_man", 33)),
        ("MASTER", {"man": [1]}, ("tunnela_joker", 10)),
        ("MASTER", {"master": [1]}, ("tunnela_man", 35)),
    ],
)
def test_each_kind_of_shown_tunnela_earns_its_bonus_and_nothing_else(card, rules, expected):
    assert points(f"{card} " * 3, shown=card, **rules) == [expected]


@pytest.mark.parametrize(
    ("shown", "stack", "expected"),
    [("QH 5C", [1, 3, 5], 60), ("QH 2D 9S KS", [1, 3, 5], 30), ("QH 5C", [], 25), ("QH", [2], 10)],
)
def test_shown_tunnelas_stack(shown, stack, expected):
    assert sum(item.points for item in items(f"{shown} " * 3, shown=shown, tunnela_stack=stack)) == expected


@pytest.mark.parametrize(
    ("status", "unseen_tunnelas", "expected"),
    [
        ("unseen", False, [("poplu", 10)]),
        ("unseen", True, [("tunnela_maal", 20)]),
        ("dubli", True, [("poplu", 10)]),
        ("out", True, []),
    ],
)
def test_a_tunnela_that_does_not_count_is_three_ordinary_cards(status, unseen_tunnelas, expected):
    assert points("5C 5C 5C", status, "5C", unseen_tunnelas=unseen_tunnelas) == expected
