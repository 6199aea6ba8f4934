"""A corner index, as it passes from the second stage to the third."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Floats, as_complex, lengths
from vision.classes import JOKER_CLASS
from vision.reader import tuning

_RANK_AND_SUIT = np.array([(0.73, 0.27), (0.2, 0.8)])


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
    guessed: bool = False
    """Inferred, and not read: a card that has no other index is doubtful."""
    whole_face: bool = False
    """It stands for a card that was seen whole, and so seldom shares that card with another such index."""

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
    ranked = [index for index in indices if index.real >= tuning.LEAST_REAL]
    ranked.sort(key=lambda index: -index.real * index.sureness * (1 + index.legible) * (1 + index.score))
    spines = spines_of(ranked)
    marks, sizes = as_complex(_RANK_AND_SUIT @ spines), lengths(spines)
    # Marks lie on their spines, so only indices whose middles are close can share one.
    middles = marks.mean(1)
    better, worse = np.nonzero(np.triu(np.abs(middles - middles[:, None]) < sizes + sizes[:, None], 1))
    gaps = np.abs(marks[better, :, None] - marks[worse, None]).min((1, 2))
    same = gaps <= tuning.SAME_INK_DISTANCE * np.maximum(sizes[better], sizes[worse])
    beaten = np.zeros(len(ranked), bool)
    for winner, loser in zip(better[same].tolist(), worse[same].tolist(), strict=True):
        beaten[loser] |= not beaten[winner]
    return [index for index, lost in zip(ranked, beaten, strict=True) if not lost]
