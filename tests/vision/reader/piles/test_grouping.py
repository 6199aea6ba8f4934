"""The grouping on its own: outlines in, piles out."""

import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.carpet_layouts import STYLES
from benchmarks.grouping import hands_of, outlines_and_seats
from tests.carpet_photos import hand_places
from vision.reader.piles.grouping import group
from vision.reader.piles.plan import plan_of
from vision.reader.piles.table import with_piles
from vision.results import Notice, ReadCard, Reading
from vision.training.scenes.camera import move, project

CARD = np.array([(0, 0), (0.69, 0), (0.69, 1), (0, 1)])
INDEX = np.array([(0.02, 0.03), (0.14, 0.03), (0.14, 0.25), (0.02, 0.25)])
FROM_ABOVE = move(1500, 1500, zoom=200)
STEEP = FROM_ABOVE @ np.array([[1, 0, 0], [0, math.cos(0.9), 0], [0, -math.sin(0.9) / 13, 1]])
HEAP = [move(0.1 * at, -0.05 * at, 0.9 * at) @ move(-0.35, -0.5) for at in range(3)]


def seen(places, view=FROM_ABOVE, shape=CARD):
    return np.array([project(view @ place, shape) for place in places])


def ring(*counts):
    return [place for seat, count in enumerate(counts) for place in hand_places(count, 360 * seat / len(counts))]


@pytest.mark.parametrize("view", [FROM_ABOVE, STEEP])
def test_hands_are_numbered_anticlockwise_from_the_bottom_and_the_discards_left_out(view):
    grouping = group(seen(ring(21, 1, 11, 3) + HEAP, view))
    assert grouping.piles == [1] * 21 + [2] + [3] * 11 + [4] * 3 + [None] * 3
    assert [(bearing + 20) % 360 - 20 for bearing in grouping.bearings] == pytest.approx([0, 90, 180, 270], abs=15)
    assert not grouping.doubts


def columns(lengths, step=0.85):
    return [move((at - 2) * step, 0.28 * row - 1) for at, length in enumerate(lengths) for row in range(length)]


@pytest.mark.parametrize("lengths", [(6, 6, 6, 6, 6), (7, 5, 8, 6, 4), (10, 11, 10, 10, 11)])
def test_evenly_spaced_columns_that_cannot_be_one_hand_are_a_pile_each(lengths):
    piles = group(seen(columns(lengths))).piles
    assert sorted(map(piles.count, set(piles))) == sorted(lengths)


def test_a_hand_laid_in_columns_is_one_pile():
    assert set(group(seen(columns([3] * 7))).piles) == {1}


def test_a_mirrored_photo_keeps_the_order_of_the_seats():
    mirrored = seen(ring(21, 3, 12)) * (-1, 1)
    assert group(mirrored).piles == [1] * 21 + [2] * 3 + [3] * 12


def test_a_steep_view_is_put_right():
    places = ring(21, 12, 21, 6)
    true, found = (plan_of(seen(places, view)).gaps() for view in (FROM_ABOVE, STEEP))
    assert np.abs(found - true)[true < 2].max() < 0.1


def test_one_squared_discard_is_left_out_though_it_faces_a_hand():
    assert group(seen([*ring(12, 21, 6), move(-0.35, -0.5)])).piles[-1] is None


@pytest.mark.parametrize("count", [0, 1, 3, 21])
def test_a_hand_alone_is_one_pile(count):
    assert group(seen(hand_places(count, 0))).piles == [1] * count


def test_widely_fanned_melds_are_not_taken_for_a_heap():
    fans = [move(x * 1.6 - 2.4, 4, step * 0.5) @ move(-0.2, -1) for x in range(4) for step in (-1, 0, 1)]
    assert group(seen(fans + hand_places(21, 120) + hand_places(9, 240) + HEAP)).piles[:12] == [1] * 12


def test_two_fans_that_overlap_at_a_corner_are_two_hands():
    fan = [move(0, 0, (step - 6) * 0.12) @ move(-0.1, -1.1) for step in range(13)]
    piles = group(seen([*fan, *(move(1.2, -0.75) @ place for place in fan)])).piles
    assert hands_of(piles) == {frozenset(range(13)), frozenset(range(13, 26))}


def test_a_hand_tossed_down_at_its_seat_is_not_taken_for_the_discards():
    tossed = [move(4.5 + at % 3 * 0.45, at // 3 * 0.45 - 0.7, at * 0.9) @ move(-0.35, -0.5) for at in range(12)]
    assert group(seen(ring(21, 0, 9, 6) + tossed + HEAP)).piles[36:] == [2] * 12 + [None] * 3


def test_two_whole_hands_side_by_side_are_parted():
    pair = [move(x) @ place for x in (-2.9, 2.9) for place in hand_places(21, 0)]
    piles = group(seen(pair + hand_places(9, 180) + HEAP)).piles
    assert hands_of(piles) == {frozenset(range(21)), frozenset(range(21, 42)), frozenset(range(42, 51))}


def test_a_meld_set_well_apart_from_its_hand_is_a_doubt():
    places = [*hand_places(9, 0), *hand_places(9, 120), *hand_places(21, 240)]
    places += [move(5) @ place for place in hand_places(3, 0)]
    doubts = group(seen(places + HEAP)).doubts
    assert doubts[0].cards == (39, 40, 41)
    assert 0.05 < doubts[0].confidence < 0.5


@pytest.mark.parametrize("style", STYLES)
def test_drawn_layouts_are_mostly_right_and_seldom_quietly_wrong(style):
    right = quietly_wrong = 0
    for number in range(12):
        outlines, seats = outlines_and_seats(f"test/{style}/{number}", STYLES[style])
        grouping = group(outlines)
        right += (exact := hands_of(grouping.piles) == hands_of(seats))
        quietly_wrong += not exact and not grouping.doubts
    assert right >= (9 if style == "mat" else 11)
    assert quietly_wrong <= 1


def test_outlines_of_no_size_or_all_in_one_place_are_still_grouped():
    assert len(group(np.zeros((4, 4, 2))).piles) == 4
    assert len(set(group(seen([move()] * 5)).piles)) == 1


def read(places, doubtful=False, zoom=1):
    quads = (seen(places, shape=shape) / 3000 for shape in (CARD, INDEX * zoom))
    return tuple(
        ReadCard("AS", 0.9 if doubtful else 1, doubtful, (), outline, (index,))
        for outline, index in zip(*quads, strict=True)
    )


def test_half_seen_cards_are_offered_to_the_hand_they_lie_in_and_doubtful_discards_are_not_counted():
    places = ring(21, 12, 6)
    cards = read(HEAP[:1], doubtful=True) + read(places[:-1] + HEAP[1:])
    reading = with_piles(Reading(cards, read(places[-1:], doubtful=True)), (3000, 3000))
    assert [card.pile for card in reading.cards] == [1] * 21 + [2] * 12 + [3] * 5 + [None] * 2
    assert [card.pile for card in reading.possible] == [3, None]
    assert not reading.warnings


def test_a_discard_that_lies_square_under_a_clearer_one_is_not_counted():
    [under] = read(HEAP[:1])
    top = replace(under, indices=under.indices * 4)
    reading = with_piles(Reading((*read(ring(21, 12, 6)), under, top)), (3000, 3000))
    assert [len(card.indices) for card in reading.cards if not card.pile] == [4]
    assert [len(card.indices) for card in reading.possible] == [1]


def test_one_far_hand_is_enough_for_a_warning():
    places = ring(21, 21, 6)
    reading = with_piles(Reading(read(places[:42]) + read(places[42:], zoom=0.4)), (3000, 3000))
    assert reading.warnings == (Notice("too_far"),)


def test_a_lone_doubtful_card_takes_no_seat_but_is_asked_about():
    places = ring(21, 1, 12, 6)
    cards = read(places[:21]) + read(places[21:22], doubtful=True) + read(places[22:])
    reading = with_piles(Reading(cards), (3000, 3000))
    assert [len(pile) for pile in reading.piles.values()] == [21, 12, 6]
    assert [(doubt.cards, doubt.pile) for doubt in reading.regroupings] == [((21,), 4)]


@pytest.mark.parametrize(("doubtful", "warnings"), [(1, ()), (4, (Notice("blurred"),))])
def test_blur_is_warned_of_only_where_it_has_left_doubts(doubtful, warnings):
    places = ring(21, 12, 6)
    cards = read(places[:doubtful], doubtful=True) + read(places[doubtful:])
    assert with_piles(Reading(cards, (), (Notice("blurred"),)), (3000, 3000)).warnings == warnings
