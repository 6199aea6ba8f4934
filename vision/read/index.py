"""A corner index, as it passes from the second stage to the third."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Floats, lengths
from vision.classes import JOKER_CLASS

_LEAST_REAL = 0.08
_RANK_AND_SUIT = np.array([(0.73, 0.27), (0.2, 0.8)])
_SAME_INK = 0.17


@dataclass(frozen=True, eq=False)
class Index:
    """One corner index. Points and vectors are in the pixels of the photo as it was given, mirrored or not."""

    spine: Floats
    """Its top point and its bottom point."""
    names: Floats
    """The probability of each of CLASS_CARDS, if this is an index at all."""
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
    features: Floats | None = None
    """The reader model's output of that name, where it has one."""
    guessed: bool = False
    """Inferred, and not read: a card that has no other index is doubtful."""

    @cached_property
    def centre(self) -> Floats:
        return np.asarray((self.spine[0] + self.spine[1]) / 2)

    @cached_property
    def length(self) -> float:
        return math.dist(*self.spine.tolist())

    @cached_property
    def sureness(self) -> float:
        """The probability of its likeliest name."""
        return float(self.names.max())

    @cached_property
    def is_joker(self) -> bool:
        return bool(self.names.argmax() == JOKER_CLASS)


def spines_of(indices: Sequence[Index]) -> Floats:
    return np.reshape([index.spine for index in indices], (-1, 2, 2))


def without_repeats(indices: Iterable[Index]) -> list[Index]:
    """Where two indices claim the same ink, as rank or as suit, keep the better one."""
    ranked = [index for index in indices if index.real >= _LEAST_REAL]
    ranked.sort(key=lambda index: -index.real * index.sureness * (1 + index.legible) * (1 + index.score))
    spines = spines_of(ranked)
    marks, sizes = (_RANK_AND_SUIT @ spines @ np.array([1, 1j])).T, lengths(spines)
    gaps = np.abs(marks[:, None, :, None] - marks[None, :, None, :]).min((0, 1))
    beaten = np.zeros(len(ranked), bool)
    for better, worse in np.argwhere(np.triu(gaps <= _SAME_INK * np.maximum(sizes, sizes[:, None]), 1)).tolist():
        beaten[worse] |= not beaten[better]
    return [index for index, lost in zip(ranked, beaten, strict=True) if not lost]
