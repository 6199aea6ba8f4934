"""Assembly and naming on indices placed by arithmetic, with no model involved."""

import random
from dataclasses import replace

import numpy as np
import pytest

from vision.assemble.assignment import assemble
from vision.assemble.voting import name_cards
from vision.assemble.warnings import count_warnings
from vision.classes import CARDS
from vision.options import ReadOptions
from vision.read.index import Index
from vision.scenes.camera import move

SPINE, ACROSS, ALONG = 50, 140, 190
CORNERS = {"TL": (-1, -1), "TR": (1, -1), "BL": (-1, 1), "BR": (1, 1)}
ALL = "TL TR BL BR"


def beliefs(**shares):
    names = np.full(len(CARDS), 1e-9)
    for card, share in shares.items():
        names[CARDS.index(card)] = share
    return names / names.sum()


def card(name, corners, x=0, y=0, turn=0):
    """The indices that show on a card whose middle is at x, y."""
    place, indices = move(x, y, turn), []
    for side, end in map(CORNERS.get, corners.split()):
        centre = (place @ (side * ACROSS / 2, end * ALONG / 2, 1))[:2]
        rightward, down = place[:2, :2].T * -end
        spine = np.array([centre - down * SPINE / 2, centre + down * SPINE / 2])
        right = 0.99 if side != end else 0.01
        indices.append(Index(spine, beliefs(**{name: 1}), 0.9999, 0.9999, right, rightward * ACROSS, down * ALONG))
    return indices


def read(indices, expect=None):
    return name_cards([each for each in assemble(indices, expect) if each.counted], ReadOptions(expect))


def names(indices, expect=None):
    return sorted(str(each.card) for each in read(indices, expect))


@pytest.mark.parametrize("corners", ["TL", "TL BR", "TL TR", "TL BL", "TR BL", "TL TR BR", ALL])
@pytest.mark.parametrize("turn", [0, 1, 3])
def test_a_card_counts_once_however_many_corners_show(corners, turn):
    [only] = read(card("9S", corners, turn=turn))
    assert (str(only.card), only.doubtful, len(only.assembled.indices)) == ("9S", False, len(corners.split()))


@pytest.mark.parametrize(("covered", "top"), [("TL", "TL BR"), ("TL BL", ALL)])
@pytest.mark.parametrize("step", [28, 50, ACROSS / 2, ACROSS])
def test_an_overlapped_tunnela_is_three_cards(covered, top, step):
    assert names(card("9S", covered) + card("9S", covered, step) + card("9S", top, 2 * step)) == ["9S"] * 3


@pytest.mark.parametrize("corners", ["TL BR", ALL])
@pytest.mark.parametrize("step", [(185, 0), (0, 270)])
def test_identical_cards_side_by_side_are_two(corners, step):
    assert names(card("KD", corners) + card("KD", corners, *step)) == ["KD", "KD"]


def test_a_column_of_identical_four_index_cards():
    assert names(card("2C", "TL TR") + card("2C", "TL TR", y=65) + card("2C", ALL, y=130)) == ["2C"] * 3


def test_the_order_of_the_indices_changes_nothing():
    indices = card("9S", "TL BL") + card("9S", ALL, 50) + card("4H", "TL BR", 400, 30, 2)
    for seed in range(5):
        assert names(random.Random(seed).sample(indices, len(indices))) == ["4H", "9S", "9S"]


def test_different_cards_are_not_joined_by_place_alone():
    assert names(card("9S", "TL") + card("4H", "BR", 25)) == ["4H", "9S"]


def test_a_clear_corner_outvotes_a_smudged_one():
    clear, smudged = card("8H", "TL BR")
    assert names([clear, replace(smudged, names=beliefs(**{"6H": 0.6, "8H": 0.4}))]) == ["8H"]


def test_one_corner_read_as_the_other_black_suit_is_not_a_second_card():
    assert names(card("7C", "TL", 25) + card("7S", "TR BL BR")) == ["7S"]


@pytest.mark.parametrize(("covered", "top"), [("TL", "TL BR"), ("TL BL", ALL)])
@pytest.mark.parametrize("step", [28, 50, ACROSS])
def test_an_overlapped_trial_keeps_both_suits_of_a_colour(covered, top, step):
    cards = read(card("7H", covered) + card("7C", covered, step) + card("7S", top, 2 * step))
    assert sorted((str(each.card), each.doubtful) for each in cards) == [("7C", False), ("7H", False), ("7S", False)]


def test_the_outline_surrounds_the_card():
    [only] = assemble(card("9S", "TL BR", 300, 400))
    assert only.outline.mean(0) == pytest.approx((300, 400), abs=1)
    assert np.ptp(only.outline, axis=0) == pytest.approx((ACROSS + 36, ALONG + 72), abs=8)


def test_a_close_call_is_doubtful_and_has_its_runner_up():
    [only] = read([replace(card("3C", "TL")[0], names=beliefs(**{"3C": 0.7, "5C": 0.3}))])
    assert (str(only.card), only.doubtful, str(only.runners_up[0][0])) == ("3C", True, "5C")


def test_a_half_seen_index_counts_only_when_the_hand_is_short_and_then_with_doubt():
    indices = [*card("9S", "TL BR"), replace(card("4H", "TL", 500)[0], legible=0.02)]
    assert sorted(each.counted for each in assemble(indices)) == [False, True]
    assert {str(each.card): each.doubtful for each in read(indices, expect=2)} == {"9S": False, "4H": True}


def test_a_lone_index_that_is_only_half_believed_is_offered_but_not_counted():
    print_like = replace(card("4H", "TL", 500)[0], real=0.8, names=beliefs(**{"4H": 0.55, "AD": 0.45}))
    assert sorted(each.counted for each in assemble([*card("9S", "TL BR"), print_like])) == [False, True]


@pytest.mark.parametrize(("expect", "code"), [(1, "too_many"), (3, "too_few")])
def test_the_expected_count_neither_invents_nor_drops_a_clear_card(expect, code):
    cards = read(card("9S", "TL BR") + card("4H", "TL BR", 500), expect)
    assert sorted(str(each.card) for each in cards) == ["4H", "9S"]
    assert [notice.code for notice in count_warnings(cards, ReadOptions(expect))] == [code]


def lettered(name, foreign, x):
    return [replace(index, foreign=foreign) for index in card(name, "TL BR", x)]


def test_a_foreign_letter_counts_as_a_card_but_is_doubted_whatever_it_looks_like():
    cards = read(lettered("8S", 0.999, 0) + lettered("4H", 1e-5, 400), expect=2)
    assert {str(each.card): each.doubtful for each in cards} == {"8S": True, "4H": False}


def test_a_slightly_odd_letter_is_doubted_only_beside_a_foreign_one():
    odd = lettered("10D", 0.02, 400)
    assert [each.doubtful for each in read(odd)] == [False]
    assert [each.doubtful for each in read(odd + lettered("8S", 0.999, 0))] == [True, True]


def three_nines():
    return [index for x in (0, 400, 800) for index in card("9S", "TL", x)]


def test_a_fourth_copy_takes_a_plausible_runner_up_with_doubt():
    fourth = replace(card("9S", "TL", 0, 600)[0], names=beliefs(**{"9S": 0.8, "9C": 0.2}))
    assert sorted((str(each.card), each.doubtful) for each in read([fourth, *three_nines()])) == [
        ("9C", True),
        *[("9S", False)] * 3,
    ]


def test_four_clear_copies_stand_with_doubt_and_a_warning():
    cards = read(three_nines() + card("9S", "TL", 0, 600))
    assert [(str(each.card), each.doubtful) for each in cards] == [("9S", True)] * 4
    assert [notice.values for notice in count_warnings(cards, ReadOptions())] == [{"card": "9S", "found": 4}]


def test_a_joker_whose_word_misleads_about_its_size_is_still_one_card():
    others = [index for at, name in enumerate(("2S", "3S", "4S")) for index in card(name, "TL BR", 300 * at, 400)]
    joker = [replace(each, across=each.across * 2.4, along=each.along * 2.4) for each in card("MAN", "TL BR")]
    assert names(others + joker, 5) == ["2S", "3S", "4S", "MAN"]


@pytest.mark.parametrize("turned", [[0], [1], [0, 1]])
def test_a_joker_whose_stars_are_taken_a_quarter_turn_out_is_one_card(turned):
    stars = card("MAN", "TL BR")
    for at in turned:
        way = 1 - 2 * at
        star = stars[at].centre - (0, way * SPINE / 4)
        spine = star + np.outer([-0.25, 0.75], (way * SPINE, 0))
        axes = {"across": np.array([0, -way * ACROSS]), "along": np.array([way * ALONG, 0])}
        stars[at] = replace(stars[at], spine=spine, right=0.99, **axes)
    assert names(stars) == ["MAN"]


def test_overlapped_jokers_are_counted_each():
    assert names(card("MAN", "TL") + card("MAN", "TL", 50) + card("MAN", "TL BR", 100)) == ["MAN"] * 3
