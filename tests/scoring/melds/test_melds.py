import random
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from scoring import (
    ALL_CARDS,
    RANKS,
    SUITS,
    Card,
    Meld,
    Swap,
    arrange,
    is_wild,
    meld_kind,
    parse_card,
    parse_cards,
    winning_swaps,
)

TIPLU = parse_card("4C")
OPENING = "AH 2H 3H 9D 9D 9D QS KS AS "
WINNER = OPENING + "6S 7S 8S 9S 10S JH JD JC JS 7D 4H 5D"


@pytest.mark.parametrize(
    ("cards", "kind"),
    [
        ("3D AD 2D", "pure_sequence"),
        ("AD JD KD QD", "pure_sequence"),
        ("3C 4C 5C", "pure_sequence"),
        ("KD AD 2D", None),
        ("KD 2D MAN", None),
        ("KD AD MAN", "sequence"),
        ("6D 10D 4H 3C MAN", "sequence"),
        ("6D 9D 4H", None),
        ("8H 8H 8H", "tunnela"),
        ("MAN MAN MAN", "tunnela"),
        ("8H 8H 8H 8H", None),
        ("8H 8H MAN", None),
        ("8H 8H 8S", None),
        ("8H 8S 4D", "trial"),
        ("8H 8S 8D 8C", "trial"),
        ("8H 8S 8D 8C MAN", None),
        ("8H 4S 4S", "sequence"),
        ("MAN 4S 4S", "sequence"),
        ("8H 9H", None),
    ],
)
def test_kinds_of_meld(cards, kind):
    assert meld_kind(parse_cards(cards), TIPLU) == kind


@pytest.mark.parametrize(
    ("cards", "wins", "shows", "left_over"),
    [
        (WINNER, True, True, ""),
        (WINNER + " KH", True, True, "KH"),
        (WINNER + " KH 2S", False, True, "2S KH"),
        (WINNER.replace("JC", "KH"), False, True, "KH"),
        (OPENING, False, True, ""),
        (OPENING.replace("KS", "MAN") + "6S 6H 6D 8S 8H 8D 10S 10H 10D KH KD KC", False, False, ""),
        ("5H 6H 7H 8H 9H 10H JH QH KH", False, True, ""),
        ("AH 2H 3H QS KS AS 5D 6D 7D MAN", False, True, "MAN"),
        ("AH 2H 3H QS KS AS 3C 4C 5C", False, True, ""),
        ("", False, False, ""),
    ],
)
def test_whole_hands(cards, wins, shows, left_over):
    hand = arrange(parse_cards(cards), TIPLU)
    assert (hand.wins, hand.shows, hand.left_over) == (wins, shows, parse_cards(left_over))


def test_a_wild_card_is_laid_in_the_place_that_it_fills():
    (meld,) = arrange(parse_cards("AS MAN JS KS"), TIPLU).melds
    assert meld.cards == parse_cards("JS MAN KS AS")


def test_a_heap_far_bigger_than_a_hand_is_not_searched():
    assert arrange(ALL_CARDS * 3, TIPLU).left_over == tuple(sorted(ALL_CARDS * 3))


@pytest.mark.parametrize(
    ("extra", "shows", "wins"), [("", False, False), ("KS KS KS MAN", True, False), ("KS KS MAN MAN", True, True)]
)
def test_dublis_are_identical_pairs_with_no_stand_ins(extra, shows, wins):
    hand = arrange(parse_cards("2H 5H 7D 9C JC AS " * 2 + extra), TIPLU, dubli=True)
    assert (hand.shows, hand.wins) == (shows, wins)


def test_only_swaps_that_win_are_offered_and_only_for_a_losing_hand():
    misread = parse_cards(WINNER.replace("2H", "2D"))
    runners_up = [parse_cards("2H 2S") if str(card) == "2D" else parse_cards("KH") for card in misread]
    assert winning_swaps(misread, TIPLU, runners_up) == [Swap(1, parse_card("2D"), parse_card("2H"))]
    assert winning_swaps(parse_cards(WINNER), TIPLU, [parse_cards("MAN")] * 21) == []


def test_a_swap_can_complete_the_eighth_dubli():
    misread = parse_cards("2H 5H 7D 9C JC AS KS " * 2 + "3D 5D")
    runners_up = [()] * 15 + [parse_cards("3D")]
    assert [swap.index for swap in winning_swaps(misread, TIPLU, runners_up, dubli=True)] == [15]


def best_by_brute_force(cards):
    """(pure sequences up to three, cards melded), over every way to group the cards into melds of any length."""

    @cache
    def outcomes(rest):
        if not rest:
            return {(0, 0)}
        found = set(outcomes(rest[1:]))
        for size in range(2, len(rest)):
            for others in set(combinations(rest[1:], size)):
                if kind := kind_of((rest[0], *others)):
                    remaining = tuple((Counter(rest[1:]) - Counter(others)).elements())
                    pure = kind in ("tunnela", "pure_sequence")
                    found |= {(min(3, count + pure), melded + size + 1) for count, melded in outcomes(remaining)}
        return found

    kind_of = cache(lambda group: meld_kind(group, TIPLU))
    return max(outcomes(tuple(sorted(cards))))


def crowded_hand(rng, size):
    start = rng.randrange(len(RANKS))
    ranks = (RANKS * 2)[start : start + rng.randint(2, 7)]
    block = [Card(rank, suit) for suit in rng.sample(SUITS, rng.randint(2, 4)) for rank in ranks]
    wilds = rng.sample(
        [card for card in ALL_CARDS if is_wild(card, TIPLU)] * 3, min(size, rng.choice([0, 1, 1, 2, 2, 4]))
    )
    return wilds + rng.sample(block * 3, size - len(wilds))


def test_the_search_agrees_with_brute_force_on_small_hands():
    rng = random.Random(3)
    for _ in range(120):
        cards = crowded_hand(rng, rng.randint(3, 10))
        hand = arrange(cards, TIPLU)
        assert (min(3, hand.pure_sequences), len(cards) - len(hand.left_over)) == best_by_brute_force(cards), cards


def test_an_arrangement_is_made_of_the_hand_whatever_its_order():
    rng = random.Random(4)
    for _ in range(40):
        cards = crowded_hand(rng, 11) + crowded_hand(rng, 11)
        hand = arrange(cards, TIPLU)
        assert all(meld_kind(meld.cards, TIPLU) == meld.kind for meld in hand.melds)
        assert sorted([*hand.left_over, *(card for meld in hand.melds for card in meld.cards)]) == sorted(cards)
        assert arrange(cards[::-1], TIPLU) == hand


def test_a_shown_tunnela_stays_together_and_is_one_of_the_three_pure_sequences():
    hand, tiplu = parse_cards("8S 9S 10S " * 2 + "7S 8S 9S JS QS 2H 3H 4H 2D 2S 2H KH KD KC MAN"), parse_card("5C")
    assert Meld("tunnela", parse_cards("9S 9S 9S")) not in arrange(hand, tiplu).melds
    kept = arrange(hand, tiplu, shown=parse_cards("9S KD"))
    assert (kept.melds[0], kept.shows) == (Meld("tunnela", parse_cards("9S 9S 9S")), True)
    assert sorted([*kept.left_over, *(card for meld in kept.melds for card in meld.cards)]) == sorted(hand)
    assert arrange(parse_cards("9S 9S 9S"), tiplu, shown=parse_cards("9S 9S")).pure_sequences == 1
