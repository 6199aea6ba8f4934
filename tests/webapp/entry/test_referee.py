"""The verdict on a show, and its melds as they lie."""

import math

import pytest

from scoring import parse_card
from vision import ReadCard, Reading
from webapp.entry.hand import Hand
from webapp.entry.referee import judge

MELDS = "AS 2S 3S/4D 5D 6D/9C 10C JC/QS QH QD/KS KD KC"


def in_groups(meld, card, _at):
    return meld % 3 * 0.3 + card * 0.03, meld // 3 * 0.3


def in_columns(meld, card, _at):
    return meld * 0.13, card * 0.08


def in_a_row(_meld, _card, at):
    return at * 0.04 + at % 2 * 0.012, 0.5


def in_a_fan(_meld, _card, at):
    return 0.5 - 0.3 * math.cos(at / 7), 0.8 - 0.3 * math.sin(at / 7)


def shown(melds, layout=in_groups, **options):
    places = [(meld, card, name) for meld, own in enumerate(melds.split("/")) for card, name in enumerate(own.split())]
    cards = [ReadCard(name, 1, False, (), (layout(*place, at),) * 4, ()) for at, (*place, name) in enumerate(places)]
    hand = Hand.photographed(1, 1000, 1000, Reading(tuple(sorted(cards, key=lambda read: read.card))))
    show = judge(hand, parse_card("7H"), **{"dubli": False} | options)
    return show, {" ".join(sorted(str(held.card) for held in group.cards)) for group in show.groups}


@pytest.mark.parametrize("layout", [in_groups, in_columns, in_a_row, in_a_fan])
@pytest.mark.parametrize(
    "melds",
    [
        f"{MELDS}/6H 7H 8H/9D 7S JD",
        f"{MELDS}/7D 8C 8H/6H 7H 8H",
        "AS 2S 3S 4S/4D 5D 6D 7D 8D/9C 10C JC/QS QH QD/KS 7C KC/2H 7S 4H",
    ],
)
def test_valid_melds_are_shown_as_they_lie(melds, layout):
    show, groups = shown(melds, layout)
    assert (show.faults, show.rearranged) == ({}, False)
    if layout in (in_groups, in_columns) or "7D 8D" not in melds:  # with no gaps, long melds can be cut elsewhere
        assert groups == {" ".join(sorted(meld.split())) for meld in melds.split("/")}


def test_melds_that_fail_as_they_lie_are_rearranged():
    show, groups = shown("AS 2S 9C/4D 5D 6D/2H 3H 4H/QS QH QD/KS KD KC/5S 5H 5C/3S 10C JC")
    assert (show.faults, show.rearranged, "2S 3S AS" in groups) == ({}, True, True)


@pytest.mark.parametrize(
    ("melds", "dubli", "faults", "marked"),
    [
        (f"{MELDS}/2H 3H 4H/5S 9H JD", False, {"left_over": 3}, "5S 9H JD"),
        ("AS 2S 3S/4D 5D 6D/9C 7S JC/QS QH QD/KS KD KC/2H 2D 2C/9S 9H 9D", False, {"pure": 2}, None),
        (f"{MELDS}/2H 3H 4H", False, {"size": 18}, ""),
        ("AS AS/3S 3S/5D 5D/9C 9C/JC JC/QH QH/2H 2H/8H 9H", True, {"dublis": 7}, "8H 9H"),
        (f"{MELDS}/2H 3H 4H/5S 5H 5C/JD", False, {}, ""),
    ],
)
def test_what_is_wrong_is_named_and_marked(melds, dubli, faults, marked):
    show, _groups = shown(melds, dubli=dubli)
    assert show.faults == faults
    assert marked is None or " ".join(sorted(str(held.card) for held in show.marked)) == marked
