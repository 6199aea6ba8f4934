"""The geometry of a card: how well two indices fit as its corners, and where its edges lie."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats
from vision.read.index import Index

# How far two indices of one card stray from where each puts the other.
_SPAN_SPREAD = 0.12
_SIDEWAYS_SPREAD = 0.09
_TURN_SPREAD = 0.09
_SIZE_SPREAD = 0.17
_FREEDOM = 5
_STEADYING = 0.5
_SHARED_ERROR = 0.4
"""The correlation of the errors in a card's width and length: a jumbo index misleads about both alike."""
_MARGINS = np.array([[0.36], [0.72]])
"""From the middle of an index to the card's side and to its end, in index lengths."""


def steadied(indices: Sequence[Index]) -> list[Index]:
    """One crop says little about the size of its card, so each guess is pulled towards the photo's usual one.

    A joker's word may be of any length, so its card is taken to be as large as its neighbour's.
    """
    ranked = [index for index in indices if index.real > 0.9 and not index.is_joker]
    if len(ranked) < 3:
        return list(indices)
    usual = np.median([np.linalg.norm(index.along) / index.length for index in ranked])

    def card_length(index: Index) -> float:
        if index.is_joker:
            return card_length(min(ranked, key=lambda other: np.linalg.norm(other.centre - index.centre)))
        return float(np.linalg.norm(index.along) ** (1 - _STEADYING) * (usual * index.length) ** _STEADYING)

    factors = (card_length(index) / (np.linalg.norm(index.along) + 1e-6) for index in indices)
    return [replace(i, across=i.across * by, along=i.along * by) for i, by in zip(indices, factors, strict=True)]


@dataclass(frozen=True)
class Corner:
    """An index, by its place in the photo's list, taken as a card's left or right one."""

    index: int
    right: bool


class Pairs:
    """Every index seen from every other one. Tables are indexed [from, to]."""

    def __init__(self, indices: Sequence[Index]) -> None:
        centres = np.array([index.centre for index in indices])
        axes = np.array([(index.across, index.along) for index in indices])
        downs = np.array([complex(*index.spine[1] - index.spine[0]) for index in indices])
        turns = downs[None] / downs[:, None]
        self.opposed = turns.real < 0
        signs = np.where(self.opposed, -1, 1)
        shared_axes = (axes[:, None] + axes[None] * signs[..., None, None]) / 2 + np.eye(2) * 1e-6
        offsets = centres[None] - centres[:, None]
        self._steps = np.linalg.solve(shared_axes.swapaxes(2, 3), offsets[..., None])[..., 0]
        self._unlikeness = (np.angle(turns * signs) / _TURN_SPREAD) ** 2 + (np.log(np.abs(turns)) / _SIZE_SPREAD) ** 2

    def misfit(self, from_right: bool, to_right: bool, proportions: Floats | None) -> Floats:
        """The cost of being these two corners of one card.

        `proportions` corrects the reader's across and along. Until they are known, spans are judged loosely.
        """
        span_spread = _SPAN_SPREAD * (3 if proportions is None else 1)
        crosses = self.opposed == (from_right == to_right)
        across, along = np.moveaxis(self._steps / (1 if proportions is None else proportions), 2, 0)
        wide, long = (
            np.where(spans, np.log(np.maximum(step, 1e-3)) / span_spread, step / _SIDEWAYS_SPREAD)
            for step, spans in ((-across if from_right else across, crosses), (along, self.opposed))
        )
        shared = _SHARED_ERROR * (crosses & self.opposed)
        strain = self._unlikeness + (wide**2 + long**2 - 2 * shared * wide * long) / (1 - shared**2)
        # Student's t in four dimensions: a bent card or a steep view throws all four measures out together.
        cost = (_FREEDOM + 4) / 2 * np.log1p(strain / _FREEDOM)
        return np.where(crosses | self.opposed, cost, np.inf)

    def proportions(self, cards: Sequence[Sequence[Corner]]) -> Floats:
        """How much wider and longer these cards are than the reader guessed, leaning to no correction."""
        widths, lengths = [1.0], [1.0]
        for first, *others in cards:
            for other in others:
                across, along = np.abs(self._steps[first.index, other.index])
                opposed = self.opposed[first.index, other.index]
                widths += [across] * int(opposed == (first.right == other.right))
                lengths += [along] * int(opposed)
        return np.array([np.median(widths), np.median(lengths)])


def outline(indices: Sequence[Index], corners: Sequence[Corner], proportions: Floats) -> Floats:
    """The card's four corners: fitted to the indices that show, and guessed from their own axes for the rest."""
    lead = indices[corners[0].index]
    weak, terms, values = 0.05, [], []
    for corner in corners:
        index = indices[corner.index]
        way = np.sign(index.along @ lead.along) or 1
        terms += [(1, way * (0.5 if corner.right else -0.5), -way / 2), (0, weak, 0), (0, 0, weak)]
        values += [index.centre, *(np.array([index.across, index.along]) * proportions[:, None] * way * weak)]
    fitted = np.linalg.lstsq(np.array(terms), np.array(values), rcond=None)[0]
    spans = fitted[1:]
    halves = spans / 2 + spans / (np.linalg.norm(spans, axis=1, keepdims=True) + 1e-6) * _MARGINS * lead.length
    return np.asarray(fitted[0] + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ halves)
