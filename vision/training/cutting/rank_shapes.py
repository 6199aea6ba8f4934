"""Compares the shape of each suit's ranks with the other suits', which finds a wrong order in any script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from vision.arrays import Floats
from vision.classes import RANKS
from vision.training.cutting.faults import Fault, TeachError, Values
from vision.training.cutting.index_places import IndexPlace, place_from_models
from vision.training.cutting.suit_photos import CutOut

_MOST_STRAY = 0.025
_CLEAR_GAIN, _ALIKE = 0.12, 0.75


@dataclass(frozen=True)
class RankShape:
    ink: Floats
    where: Values


def shared_place(cuts: Sequence[CutOut]) -> IndexPlace:
    """Where these cards have their index. Raises `TeachError`."""
    place = place_from_models([index for cut in cuts for index in cut.indices])
    if place is None:
        raise TeachError([Fault("no_indices")])
    return place


def own_place(cut: CutOut, usual: IndexPlace) -> IndexPlace:
    """Each card is cut a little differently, so where its indices are plain to see, they have the last word."""
    own = place_from_models([index for index in cut.indices if index.names.max() > 0.9], 2)
    if own and max(abs(own.x - usual.x), abs(own.top - usual.top), abs(own.bottom - usual.bottom)) < _MOST_STRAY:
        return replace(own, on_right=usual.on_right)
    return usual


def rank_shape(cut: CutOut, usual: IndexPlace) -> RankShape:
    place = own_place(cut, usual)
    ink = cv2.resize(place.ink(cut.face, place.split), (24, 28), interpolation=cv2.INTER_AREA)
    return RankShape(cv2.GaussianBlur(ink, (3, 3), 0), cut.where)


def _likeness(rank: RankShape, other: RankShape) -> float:
    return float(cv2.matchTemplate(np.pad(rank.ink, 4), other.ink, cv2.TM_CCOEFF_NORMED).max())


def odd_ranks(suits: Sequence[Sequence[RankShape]]) -> list[Fault]:
    """Where only two suits disagree, both are named, and only about letters: one suit is a poor judge of digits."""
    faults = []
    for own in suits if len(suits) > 1 else ():
        others = [other for other in suits if other is not own]
        likeness = np.median([[[_likeness(a, b) for b in other] for a in own] for other in others], 0)
        faults += [
            Fault("unlike_other_suits", own[at].where | {"rank": RANKS[at], "seen": RANKS[rank]})
            for at, rank in zip(*linear_sum_assignment(likeness, maximize=True), strict=True)
            if likeness[at, rank] > max(likeness[at, at] + _CLEAR_GAIN, _ALIKE)
            and (len(suits) > 2 or RANKS[at].isalpha() or RANKS[rank].isalpha())
        ][:1]
    return faults
