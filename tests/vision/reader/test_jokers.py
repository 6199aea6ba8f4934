"""Faces placed by arithmetic, among indices placed the same way."""

from dataclasses import replace

import numpy as np
import pytest

from tests.vision.placed import ACROSS, ALL, ALONG, SPINE, card, doubts, names, read
from vision.arrays import sigmoid
from vision.reader import tuning
from vision.reader.assemble.assignment import assemble
from vision.reader.jokers import KnownCards, edges_of, face_at, with_faces
from vision.training.scenes.camera import move

WIDTH, LENGTH = ACROSS + 0.72 * SPINE, ALONG + 1.44 * SPINE
STEP = WIDTH / 3


def face(x=0, y=0, turn=0, odds=4):
    """A joker whose middle is at x, y."""
    place = move(x, y, turn)
    return face_at(
        (place @ (-WIDTH / 2, -LENGTH / 2, 1))[:2], np.diag([WIDTH, LENGTH]) @ place[:2, :2].T, sigmoid(odds)
    )


def test_a_face_with_no_index_is_one_doubtful_joker_where_it_lies():
    (joker,) = read(with_faces([], [face(300, 200), face(300, 200, np.pi)]))
    assert (str(joker.card), joker.doubtful) == ("MAN", True)
    assert np.allclose(joker.outline[0], face(300, 200).outline[0], atol=5)


def test_a_word_in_its_corner_makes_it_sure():
    assert doubts(read(with_faces(card("MAN", "TL"), [face()]))) == [("MAN", False)]


def test_overlapped_jokers_are_counted_apart():
    assert names(with_faces([], [face(n * STEP) for n in range(3)] + [face(2 * STEP, turn=np.pi)])) == ["MAN"] * 3


def test_faces_a_step_apart_and_seen_from_opposite_ends_are_two_jokers_unless_the_count_says_one():
    indices = with_faces([], [face(), face(STEP, turn=np.pi)])
    assert (names(indices), names(indices, 1)) == (["MAN"] * 2, ["MAN"])


def test_a_joker_known_only_by_its_word_is_not_swallowed_by_the_one_beneath():
    assert names(with_faces(card("MAN", "TL", STEP), [face()])) == ["MAN"] * 2


def test_marks_in_every_corner_and_a_title_are_one_card():
    title = card("MAN", "TL", turn=-np.pi / 2)[0]
    title = replace(title, spine=title.spine - title.centre + (0, -100))
    assert names([*card("MAN", "TL"), title]) == ["MAN"] * 2
    assert names(with_faces([*card("MAN", ALL), title], [face()])) == ["MAN"]


def test_a_monogram_that_half_passes_for_a_rank_gives_way_but_a_clear_rank_stays():
    assert names(with_faces([replace(card("3C", "TL")[0], real=0.8)], [face()])) == ["MAN"]
    assert "3C" in names(with_faces(card("3C", "TL"), [face()]))


def test_a_faint_face_is_not_counted_even_to_fill_a_gap():
    assert names(with_faces(card("5H", ALL, 500), [face(odds=-1.9)]), expect=2) == ["5H"]


@pytest.mark.parametrize(
    ("corners", "candidate", "ruled_out"),
    [
        pytest.param("TL BR", face(), True, id="its own corner"),
        pytest.param("TL", face(turn=np.pi), True, id="its far end"),
        pytest.param("TL BR", face((WIDTH - LENGTH) / 2, (WIDTH - LENGTH) / 2, np.pi / 2), True, id="its blank corner"),
        pytest.param("TL BR", face(STEP), True, id="a corner that it would cover"),
        pytest.param("TL", face(STEP), False, id="a joker laid over it"),
        pytest.param("TL BR", face(-STEP), False, id="a joker beneath it"),
        pytest.param("TL BR", face(2 * WIDTH), False, id="a joker apart"),
    ],
)
def test_what_a_known_card_rules_out(corners, candidate, ruled_out):
    known = KnownCards(assemble(card("5H", corners)), mirrored=False)
    assert known.rule_out(edges_of([candidate])).tolist() == [ruled_out]


def test_less_is_asked_of_a_face_near_a_card_that_lies_the_same_way():
    known = KnownCards(assemble(card("5H", ALL)), mirrored=False)
    faces = [face(-STEP), face(1.1 * WIDTH), face(-STEP, turn=1.2), face(4 * WIDTH)]
    assert known.costs(edges_of(faces)).tolist() == [tuning.JOKER_FACE_COST] * 2 + [tuning.LONE_FACE_COST] * 2


@pytest.mark.parametrize(("odds", "filler"), [(1.2, True), (4, False)])
def test_a_face_that_may_be_a_back_leaves_the_hand_short(odds, filler):
    [joker] = assemble(with_faces([], [face(odds=odds)]), 1)
    assert (joker.counted, joker.filler) == (True, filler)
