"""Compares the shape of each suit's ranks with the other suits', which finds a wrong order in any script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2

from vision.arrays import Floats
from vision.classes import RANKS
from vision.training.cutting.faults import Fault, TeachError
from vision.training.cutting.index_places import IndexPlace, place_from_ink, place_from_models
from vision.training.cutting.order import unlike_the_rest
from vision.training.cutting.suit_photos import CutOut, located

_MOST_STRAY = 0.025


@dataclass(frozen=True)
class RankShape:
    ink: Floats
    where: dict[str, int | str]


def shared_place(cuts: Sequence[CutOut]) -> IndexPlace:
    """Where these cards have their index. Raises `TeachError`."""
    place = place_from_models([index for cut in cuts for index in cut.indices])
    place = place or place_from_ink([cut.face for cut in cuts if cut.card[:-1] in RANKS[:3]])
    if place is None:
        raise TeachError([Fault("no_indices")])
    return place


def own_place(cut: CutOut, usual: IndexPlace) -> IndexPlace:
    """Each card is cut a little differently, so where its indices are plain to see, they have the last word."""
    own = place_from_models([index for index in cut.indices if index.names.max() > 0.9], 2)
    if own and max(abs(own.x - usual.x), abs(own.top - usual.top), abs(own.bottom - usual.bottom)) < _MOST_STRAY:
        return replace(own, on_right=usual.on_right)
    return usual


def _rank_ink(cut: CutOut, place: IndexPlace) -> Floats:
    ink = cv2.resize(place.ink(cut.face, place.split), (24, 28), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(ink, (3, 3), 0)


def rank_shapes(cuts: Sequence[CutOut], suit: str, photo: str, usual: IndexPlace) -> list[RankShape]:
    return [RankShape(_rank_ink(cut, own_place(cut, usual)), located(cut, suit, photo)) for cut in cuts]


def odd_ranks(suits: Sequence[Sequence[RankShape]]) -> list[Fault]:
    """Where only two suits disagree, both are named, and only about letters: one suit is a poor judge of digits."""
    if len(suits) < 2:
        return []
    return [
        Fault("unlike_other_suits", suits[suit][at].where | {"rank": RANKS[at], "seen": RANKS[rank]})
        for suit, at, rank in unlike_the_rest([[shape.ink for shape in suit] for suit in suits])
        if len(suits) > 2 or RANKS[at].isalpha() or RANKS[rank].isalpha()
    ]
