from dataclasses import replace

import numpy as np
import pytest

from tests.vision.placed import ACROSS, ALL, card
from vision.reader.assemble.pairing import SIDES, Corner, Pairs, outlines


def misfits(indices, proportions=(1, 1)):
    """For each way of taking two indices as left and right ones."""
    return dict(zip(SIDES, Pairs(indices).misfit(np.array(proportions))[:, 0], strict=True))


@pytest.mark.parametrize("turn", [0, 2])
@pytest.mark.parametrize(
    ("corners", "sides"),
    [("TL TR", (False, True)), ("TR TL", (True, False)), ("TL BR", (False, False)), ("TL BL", (False, True))],
)
def test_two_corners_fit_perfectly_as_what_they_are(corners, sides, turn):
    costs = misfits(card("9S", corners, turn=turn))
    assert costs[sides] == pytest.approx(0, abs=1e-6)
    assert costs[sides[0], not sides[1]] > 10


def test_two_left_corners_the_same_way_up_are_never_one_card():
    assert misfits(card("9S", "TL") + card("9S", "TL", ACROSS))[False, False] == np.inf


@pytest.mark.parametrize("slip", [(1, 0, 0), (0, 1, 0), (0, 0, 0.005)])
def test_the_misfit_grows_with_the_slip(slip):
    costs = [misfits(card("9S", "TL") + card("9S", "BR", *np.multiply(slip, by)))[False, False] for by in (10, 30, 60)]
    assert 0 < costs[0] < costs[1] < costs[2]


def test_distant_indices_are_not_compared():
    assert len(Pairs(card("9S", "TL") + card("9S", "BR", 1000)).first) == 0


def test_the_ends_of_a_steeply_seen_cards_long_diagonal_are_compared():
    across, along = np.array([200.0, 30]), np.array([-200.0, 150])
    [near] = card("9S", "TR")
    near = replace(near, across=across, along=along)
    far = replace(near, spine=near.spine[::-1] - across + along, across=-across, along=-along)
    assert misfits([near, far])[True, True] == pytest.approx(0, abs=1e-6)


def test_the_decks_proportions_are_taken_from_its_cards():
    indices = [replace(i, across=i.across / 1.2) for x in (0, 600, 1200) for i in card("9S", "TL BR", x)]
    pairs = Pairs(indices)
    proportions = pairs.proportions(10 - pairs.misfit(None))
    assert proportions == pytest.approx((1.2, 1))
    assert misfits(indices[:2], proportions)[False, False] < 1e-6 < 1 < misfits(indices[:2])[False, False]


@pytest.mark.parametrize("corners", ["TL", "TR", "TL BR", "TR BL", ALL])
def test_the_outline_is_the_same_whichever_corners_show(corners):
    shown = [Corner(place, corner in ("TR", "BL")) for place, corner in enumerate(corners.split())]
    [outline] = outlines(card("9S", corners, 300, 400), [shown], np.ones(2))
    assert outline == pytest.approx(np.array([(212, 269), (388, 269), (388, 531), (212, 531)]), abs=0.01)
