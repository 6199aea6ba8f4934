"""Scores each set of indices that could be one card, as a log-likelihood."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats
from vision.classes import SUITS
from vision.reader import tuning
from vision.reader.assemble.pairing import SIDES, Corner, Pairs
from vision.reader.detection import Detection

_SAME_COLOUR = [SUITS.index(suit) for suit in "CDHS"]
_MOST_PARTNERS = 10
_WEAKEST_WITH_SIDES = -8.0
"""No gain from a card's other joins makes up for a join whose sides are this unlikely."""


class Group(NamedTuple):
    corners: tuple[Corner, ...]
    members: frozenset[int]
    fit: float
    exists: float

    def score(self, counted: bool) -> float:
        return self.fit + math.log(self.exists if counted else 1 - self.exists)


Groups = dict[frozenset[int], Group]
_Joins = dict[Corner, dict[Corner, float]]


def clarity(index: Detection) -> float:
    """How far this index alone shows that there is a card."""
    plain = max(index.sureness, index.foreign * index.legible)  # a foreign letter has no name to be sure of
    shown = index.real * math.sqrt(plain) * (index.legible + (1 - index.legible) * 0.4 * plain)
    return math.pow(shown, tuning.CLARITY_EXPONENT)


def _agreement(indices: Sequence[Detection], pairs: Pairs) -> Floats:
    """What each pair's names say for their being one card."""
    names = np.array([index.names for index in indices])
    twins = np.column_stack([names[:, :-1].reshape(-1, 4)[:, _SAME_COLOUR].reshape(len(names), -1), names[:, -1]])
    alike = (names @ (names + tuning.SUIT_MISREAD_RATE * twins).T)[pairs.first, pairs.second] + tuning.MISREAD_RATE
    real = np.log([index.real for index in indices]) / 2
    return np.asarray(tuning.JOIN_REWARD + tuning.NAME_WEIGHT * np.log(alike) + real[pairs.first] + real[pairs.second])


def _side_scores(indices: Sequence[Detection], clear: Sequence[float]) -> Floats:
    """For taking each index as a left one and as a right one: nothing for the likelier, and less for the other.

    This is all that tells the two ends of an overlapped tunnela from the two top corners of one card, so it weighs
    heavily, and more so where nothing in the photo suggests a four-index deck.
    """
    odds = np.array([(1 - index.right, index.right) for index in indices]) + tuning.WRONG_SIDE_RATE
    scores = np.log(odds) * tuning.SIDE_WEIGHT
    scores[:, 1] += math.log(min(2 * np.average(odds[:, 1], weights=np.add(clear, 1e-6)), 1))
    return np.asarray(scores - scores.max(1, keepdims=True))


def _joins(pairs: Pairs, scores: Floats, possible: Floats) -> _Joins:
    """For each corner, the later corners that could share its card, and the score of that."""
    rows, columns = np.nonzero(possible)
    found = scores[rows, columns], rows, pairs.first[columns], pairs.second[columns]
    joins: _Joins = defaultdict(dict)
    for score, row, first, second in sorted(zip(*(each.tolist() for each in found), strict=True), reverse=True):
        if len(partners := joins[Corner(first, SIDES[row][0])]) < _MOST_PARTNERS:
            partners[Corner(second, SIDES[row][1])] = score
    return joins


def _cliques(joins: _Joins, sides: list[list[float]], clear: Sequence[float]) -> Groups:
    best: Groups = {}

    def grow(corners: tuple[Corner, ...], links: list[float], side: float, unseen: float, open_: list[Corner]) -> None:
        # The best n - 1 joins count in full. They link the corners unless they form a triangle, which is near enough.
        count = len(corners)
        fit = side + sum(links[: count - 1]) + sum(links[count - 1 :]) * tuning.FURTHER_JOIN_WEIGHT
        members = frozenset([corner.place for corner in corners])
        if members not in best or fit > best[members].fit:
            best[members] = Group(corners, members, fit, min(max(1 - unseen, 1e-3), 1 - 1e-4))
        for added in open_ if count < 4 else ():
            more = sorted(links + [joins[corner][added] for corner in corners], reverse=True)
            left = [other for other in open_ if other in joins[added]]
            place, right = added
            grow((*corners, added), more, side + sides[place][right], unseen * (1 - clear[place]), left)

    for place, (left, right) in enumerate(sides):
        for corner in Corner(place, right > left), Corner(place, right <= left):
            grow((corner,), [], sides[place][corner.right], 1 - clear[place], list(joins[corner]))
    return best


def score_groups(indices: Sequence[Detection]) -> tuple[Groups, Floats]:
    """Each set that could be one card, with the sides that suit it best; and the cards' `Pairs.proportions`."""
    pairs, clear = Pairs(indices), [clarity(index) for index in indices]
    agreement, sides = _agreement(indices, pairs), _side_scores(indices, clear)
    both_sides = np.array([sides[pairs.first, int(one)] + sides[pairs.second, int(other)] for one, other in SIDES])
    proportions = pairs.proportions(agreement - pairs.misfit(None) + both_sides)
    faces = np.array([index.whole_face * (1 if index.guessed else 2) for index in indices])
    surety = np.minimum(faces[pairs.first], faces[pairs.second])
    best = np.where(surety, -tuning.TWO_FACES_COST * surety, np.inf)
    scores = np.minimum(agreement - pairs.misfit(proportions), best)
    joins = _joins(pairs, scores, (scores > tuning.WEAKEST_JOIN) & (scores + both_sides > _WEAKEST_WITH_SIDES))
    return _cliques(joins, sides.tolist(), clear), proportions
