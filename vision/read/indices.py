"""Reads each candidate index from the full photo."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit, logit, softmax

from vision.arrays import Floats, Pixels
from vision.classes import CARDS, JOKER
from vision.find.spines import lengths
from vision.read import crops
from vision.runtime.networks import Network

_LEAST_REAL = 0.08
_SURE = 0.98
_FIRMEST, _FAIR_SCORE, _FINDER_WEIGHT = 6.0, 0.3, 1.5
_JOKER_DOUBT = 2.5
"""Print and ornament pass for a joker far more often than for a rank above a suit."""
_RANK_AND_SUIT = np.array([(0.73, 0.27), (0.2, 0.8)])
_SAME_INK = 0.17
_BATCH = 32
_NUDGES = np.array([[(0.04, 0), (-0.04, 0)], [(-0.04, 0), (0.04, 0)], [(0, -0.05), (0, 0.05)], [(0, 0.04), (0, -0.04)]])


@dataclass(frozen=True)
class Index:
    """One corner index. Points and vectors are in the photo's pixels."""

    spine: Floats
    names: Floats
    """The probability of each of CARDS, if this is an index at all."""
    real: float
    legible: float
    right: float
    """The probability that it stands in the card's top right corner and not its top left, seen upright."""
    across: Floats
    along: Floats
    """From a card's left index to its right one, and from this index to the far end of its long edge."""
    score: float = 1.0
    """The finder's."""
    foreign: float = 0.0
    """The probability that its rank is a letter the reader does not know, and `names` only a look-alike."""

    @property
    def centre(self) -> Floats:
        return np.asarray(self.spine.mean(0))

    @property
    def is_joker(self) -> bool:
        return CARDS[self.names.argmax()] == JOKER

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.spine[1] - self.spine[0]))


class Pyramid:
    """The photo at halving sizes, so that nothing is ever shrunk by more than half in one step."""

    def __init__(self, pixels: Pixels) -> None:
        self._levels = [pixels]

    def near(self, zoom: float) -> tuple[Pixels, int]:
        """The smallest copy that is at least `zoom` times the photo, and how many times smaller it is."""
        level = max(int(np.log2(1 / zoom)), 0)
        while len(self._levels) <= level and min(self._levels[-1].shape[:2]) >= 4:
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        level = min(level, len(self._levels) - 1)
        return self._levels[level], 2**level

    def cut(self, spine: Floats) -> Pixels:
        picture, shrunk = self.near(36 / max(lengths(spine[None])[0], 1))
        return crops.cut(picture, (spine.mean(0) + 0.5) / shrunk - 0.5, crops.frame(spine) / shrunk)


def _outputs(network: Network, pyramid: Pyramid, spines: Floats) -> Floats:
    batches = (spines[at : at + _BATCH] for at in range(0, len(spines), _BATCH))
    outputs = [network(crops.standardised([pyramid.cut(spine) for spine in batch])) for batch in batches]
    return np.concatenate([np.empty((0, crops.OUTPUTS)), *outputs])


def _index(spine: Floats, score: float, output: Floats) -> Index:
    kinds, suits = softmax(output[crops.KIND]), softmax(output[crops.SUIT])
    names = np.append(np.outer(kinds[:-2], suits), kinds[-2]) + 1e-12
    top, bottom, across, along = (
        output[crops.SHAPE].reshape(4, 2) * crops.SHAPE_UNITS + crops.USUAL_SHAPE
    ) @ crops.frame(spine)
    # The two models make different mistakes, so a faint find needs a firm reading.
    odds = min(-logit(kinds[-1]), _FIRMEST) + _FINDER_WEIGHT * (logit(min(score, 0.6)) - logit(_FAIR_SCORE))
    real = expit(odds - _JOKER_DOUBT * names[-1] / names.sum())
    return Index(
        spine=spine.mean(0) + np.array([top, bottom]),
        names=names / names.sum(),
        real=float(real),
        legible=float(expit(output[crops.LEGIBLE])),
        right=float(expit(output[crops.RIGHT])),
        across=across,
        along=along,
        score=score,
        foreign=float(expit(output[crops.FOREIGN])),
    )


def _read(network: Network, pyramid: Pyramid, spines: Floats, scores: Iterable[float]) -> list[Index]:
    return [_index(*each) for each in zip(spines, scores, _outputs(network, pyramid, spines), strict=True)]


def _second_opinion(network: Network, pyramid: Pyramid, index: Index) -> Index:
    if min(index.real, index.names.max(), max(index.right, 1 - index.right)) >= _SURE:
        return index
    nudged = index.spine + _NUDGES @ crops.frame(index.spine)
    return _index(index.spine, index.score, _outputs(network, pyramid, nudged).mean(0))


def spines_of(indices: list[Index]) -> Floats:
    return np.reshape([index.spine for index in indices], (-1, 2, 2))


def without_repeats(indices: list[Index]) -> list[Index]:
    """Where two indices claim the same ink, as rank or as suit, keep the better one."""
    indices = [index for index in indices if index.real >= _LEAST_REAL]
    indices.sort(key=lambda index: -index.real * index.names.max() * (1 + index.legible) * (1 + index.score))
    marks, sizes = _RANK_AND_SUIT @ spines_of(indices), lengths(spines_of(indices))
    kept: list[int] = []
    for at in range(len(indices)):
        gaps = np.linalg.norm(marks[kept, :, None] - marks[at], axis=3).min((1, 2))
        if (gaps > _SAME_INK * np.maximum(sizes[kept], sizes[at])).all():
            kept.append(at)
    return [indices[at] for at in kept]


def read_indices(network: Network, pyramid: Pyramid, spines: Floats, scores: Floats) -> list[Index]:
    """A first look straightens each crop, and a second one reads it."""
    first = _read(network, pyramid, spines, scores)
    upside_down = np.array([index.real < 0.5 and index.score > 0.2 for index in first], bool)
    first = without_repeats(first + _read(network, pyramid, spines[upside_down, ::-1], scores[upside_down]))
    second = without_repeats(_read(network, pyramid, spines_of(first), [index.score for index in first]))
    return without_repeats([_second_opinion(network, pyramid, index) for index in second])
