"""The geometry of a card: how well two indices fit as its corners, and where its edges lie."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, as_complex, median
from vision.reader import tuning
from vision.reader.detection import Detection

_FURTHEST = 2.2
"""In diagonals of the card: indices further apart are not compared."""
_FROM_RIGHT, _TO_RIGHT = np.array([[False], [False], [True], [True]]), np.array([[False], [True], [False], [True]])
SIDES = ((False, False), (False, True), (True, False), (True, True))
"""Whether the first and the second of a pair are right corners, for each row of `Pairs.misfit`."""


class Corner(NamedTuple):
    """An index, by its place in the photo's list, taken as a card's left or right one."""

    place: int
    right: bool


def _cross(first: Floats, second: Floats) -> Floats:
    return np.asarray((first.conj() * second).imag)


class Pairs:
    """The pairs of indices that are near enough to share a card. `first` and `second` are their places in the list."""

    def __init__(self, indices: Sequence[Detection]) -> None:
        tops, bottoms, across, along = as_complex([(*index.spine, index.across, index.along) for index in indices]).T
        centres, downs = (tops + bottoms) / 2, bottoms - tops
        # A steep view makes one diagonal much the longer.
        reach = np.maximum(np.abs(across + along), np.abs(across - along)) * _FURTHEST / 2
        first, second = np.nonzero(np.triu(np.abs(centres - centres[:, None]) < reach + reach[:, None], 1))
        self.first, self.second = first, second
        turns = downs[second] / downs[first]
        self.opposed = turns.real < 0
        signs = np.where(self.opposed, -1, 1)
        wide, long = ((axis[first] + axis[second] * signs) / 2 for axis in (across, along))
        offsets = centres[second] - centres[first]
        self._steps = np.array([_cross(offsets, long), _cross(wide, offsets)]) / (_cross(wide, long) + 1e-6)
        turn, size = np.angle(turns * signs) / tuning.TURN_SPREAD, np.log(np.abs(turns)) / tuning.SIZE_SPREAD
        self._unlikeness = turn**2 + size**2
        self._crosses = self.opposed == (_FROM_RIGHT == _TO_RIGHT)

    def misfit(self, proportions: Floats | None) -> Floats:
        """The cost of each pair being two corners of one card, with a row for each of SIDES.

        `proportions` corrects the reader's across and along. Until they are known, spans are judged loosely.
        """
        span_spread = tuning.SPAN_SPREAD * (3 if proportions is None else 1)
        across, along = self._steps if proportions is None else self._steps / proportions[:, None]
        wide, long = (
            np.where(spans, np.log(np.maximum(step, 1e-3)) / span_spread, step / tuning.SIDEWAYS_SPREAD)
            for step, spans in ((np.where(_FROM_RIGHT, -across, across), self._crosses), (along, self.opposed))
        )
        shared, freedom = tuning.SPAN_CORRELATION * (self._crosses & self.opposed), tuning.DEGREES_OF_FREEDOM
        strain = self._unlikeness + (wide**2 + long**2 - 2 * shared * wide * long) / (1 - shared**2)
        return np.where(self._crosses | self.opposed, (freedom + 4) / 2 * np.log1p(strain / freedom), np.inf)

    def proportions(self, scores: Floats) -> Floats:
        """How much wider and longer the cards are than the reader guessed, leaning to no correction.

        `scores` are laid out as `misfit`. The best pairs are believed, while no index has two partners in one corner.
        """
        sides, best = scores.argmax(0), scores.max(0)
        order = np.argsort(-best)[: (best > 0).sum()]
        columns = self.first, self.second, self._crosses[sides, np.arange(len(sides))], self.opposed, *abs(self._steps)
        widths, lengths, taken = [1.0], [1.0], set[tuple[int, bool, bool]]()
        for first, second, crosses, opposed, width, length in zip(*(c[order].tolist() for c in columns), strict=True):
            if taken.isdisjoint(ends := ((first, crosses, opposed), (second, crosses, opposed))):
                taken.update(ends)
                widths += [width] * crosses
                lengths += [length] * opposed
        return np.array([median(widths), median(lengths)])


def outlines(indices: Sequence[Detection], cards: Sequence[Sequence[Corner]], proportions: Floats) -> Floats:
    """Each card's four corners: fitted to the indices that show, and guessed from their own axes for the rest."""
    counts = [len(corners) for corners in cards]
    starts = np.cumsum([0, *counts[:-1]])
    places, right = np.array([corner for corners in cards for corner in corners]).T
    seen = np.array([(index.centre, index.across, index.along) for index in indices])[places]
    way = np.where((seen[:, 2] * np.repeat(seen[starts, 2], counts, 0)).sum(1) < 0, -1, 1)
    # Least squares for each card's middle and its two spans, in which the indices' own axes count for little.
    weak, terms = 0.05**2, np.column_stack([np.ones(len(way)), way * (right - 0.5), -way / 2])[:, :, None]
    values = terms * seen[:, :1]
    values[:, 1:] += seen[:, 1:] * proportions[:, None] * way[:, None, None] * weak
    normal = terms * terms.swapaxes(1, 2) + np.diag([0, weak, weak])
    fitted = np.linalg.solve(np.add.reduceat(normal, starts), np.add.reduceat(values, starts))
    spans, sizes = fitted[:, 1:], np.array([indices[corners[0].place].length for corners in cards])[:, None, None]
    directions = spans / (np.linalg.norm(spans, axis=2, keepdims=True) + 1e-6)
    halves = spans / 2 + directions * np.array(tuning.INDEX_MARGINS)[:, None] * sizes
    return np.asarray(fitted[:, :1] + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ halves)
