"""Which indices make one card, and what a known count may change."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tests.vision.placed import ACROSS, ALL, ALONG, beliefs, card, doubts, names, read, warnings
from vision.reader.assemble.assignment import assemble


@pytest.mark.parametrize("corners", ["TL", "TL BR", "TL TR", "TL BL", "TR BL", "TL TR BR", ALL])
@pytest.mark.parametrize("turn", [0, 1, 3])
def test_a_card_counts_once_however_many_corners_show(corners, turn):
    [only] = read(card("9S", corners, turn=turn))
    assert (str(only.card), only.doubtful, len(only.indices)) == ("9S", False, len(corners.split()))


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


def test_a_half_seen_index_counts_only_when_the_hand_is_short_and_then_with_doubt():
    indices = [*card("9S", "TL BR"), replace(card("4H", "TL", 500)[0], legible=0.02)]
    assert sorted(each.counted for each in assemble(indices)) == [False, True]
    assert {str(each.card): each.doubtful for each in read(indices, expect=2)} == {"9S": False, "4H": True}


def test_a_lone_index_that_is_only_half_believed_is_offered_but_not_counted():
    print_like = replace(card("4H", "TL", 500)[0], real=0.8, names=beliefs(**{"4H": 0.55, "AD": 0.45}))
    assert sorted(each.counted for each in assemble([*card("9S", "TL BR"), print_like])) == [False, True]


@pytest.mark.parametrize(("expect", "code"), [(1, "too_many"), (3, "too_few")])
def test_the_expected_count_neither_invents_nor_drops_a_clear_card(expect, code):
    indices = card("9S", "TL BR") + card("4H", "TL BR", 500)
    assert (names(indices, expect), warnings(indices, expect)) == (["4H", "9S"], [(code, 2, expect)])


def test_overlapped_jokers_are_counted_each():
    assert names(card("MAN", "TL") + card("MAN", "TL", 50) + card("MAN", "TL BR", 100)) == ["MAN"] * 3


def faint(name, real, x):
    return replace(card(name, "TL", x)[0], real=real)


def test_the_right_count_leaves_a_hard_index_in_doubt():
    indices = [*card("9S", "TL BR"), faint("KH", 0.95, 500)]
    assert doubts(read(indices)) == doubts(read(indices, 2)) == [("9S", False), ("KH", True)]


def test_the_right_count_speaks_for_how_indices_are_shared():
    loosely_placed = card("9S", "TL") + card("9S", "BR", 75, 0, 0.15)
    [unaided], [counted] = read(loosely_placed), read(loosely_placed, 1)
    assert 0.5 < unaided.confidence < counted.confidence


@pytest.mark.parametrize("real", [0.1, 0.25])
def test_a_very_faint_find_fills_no_gap(real):
    assert names([*card("9S", "TL BR"), faint("4H", real, 500)], 2) == ["9S"]


@pytest.mark.parametrize(
    ("real", "sizes", "count"), [(0.6, (2,), 2), (0.33, (2,), 1), (0.6, (1, 2), 1), (0.6, (9,), 1)]
)
def test_a_usual_size_settles_only_close_calls_in_a_near_miss(real, sizes, count):
    assert len(read([*card("9S", "TL BR"), faint("4H", real, 500)], sizes=sizes)) == count


def test_a_tight_grid_of_one_card_is_solved():
    grid = [index for x in range(4) for y in range(3) for index in card("9S", ALL, x * 190, y * 270)]
    assert names(grid) == names(grid, 13) == ["9S"] * 12


def among_others(indices):
    others = [index for at, name in enumerate(("2S", "3S", "4S")) for index in card(name, "TL BR", 300 * at, 400)]
    return [name for name in names(others + indices) if name[1] != "S"]


def juggled(name, x, y, turn, size):
    [index] = card(name, "TL", turn=turn)
    return replace(index, spine=(index.spine - index.centre) * size + (x, y), along=index.along * size)


@pytest.mark.parametrize(("turn", "size"), [(0, 0.7), (0.8, 1)])
@pytest.mark.parametrize("corners", ["TL", "TR", "TL BR"])
def test_little_cards_in_a_jokers_picture_are_not_cards(corners, turn, size):
    aces = [juggled("AH", -20, 0, turn, size), juggled("AD", 25, 10, -turn, size)]
    assert among_others(card("MAN", corners) + aces) == ["MAN"]
    assert among_others(aces) == ["AD", "AH"]


@pytest.mark.parametrize("place", [(50, 0, 0), (0, 70, 0), (50, 60, 0.2), (-20, 130, 1)])
def test_a_card_laid_over_a_joker_is_still_a_card(place):
    assert among_others(card("MAN", "TL") + card("AH", "TL BR", *place)) == ["AH", "MAN"]


def test_a_card_that_only_just_beat_one_too_many_is_doubtful():
    kept = [*card("9S", "TL BR"), faint("4H", 0.99, 500)]
    assert doubts(read(kept, 2)) == [("4H", False), ("9S", False)]
    assert doubts(read([*kept, faint("5H", 0.97, 1000)], 2)) == [("4H", True), ("9S", False)]


def test_a_card_that_only_the_count_makes_out_of_anothers_index_is_doubtful():
    whole = card("9C", ALL)
    sliver = replace(whole[2], spine=whole[2].spine - (12, 0), legible=0.001)
    assert names([*whole, sliver]) == ["9C"]
    assert doubts(read([*whole, sliver], 2)) == [("9C", True)] * 2


def test_a_clear_foreign_letter_is_a_card_though_it_is_like_no_one_rank():
    strange = replace(card("KS", "TL")[0], names=beliefs(KS=0.4, QS=0.3, JS=0.3), foreign=0.999)
    assert doubts(read([strange])) == [("KS", True)]
