"""The one type that passes through the stages."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vision.arrays import Floats, as_complex, lengths
from vision.classes import JOKER_CLASS
from vision.reader import tuning
from vision.reader.runtime.protocols import Picture

_RANK_AND_SUIT = np.array([(0.73, 0.27), (0.2, 0.8)])


def _unknown() -> Floats:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Detection:
    """A corner index, and at last the card that it is the clearest index of. Each stage fills in more of it.

    Points and vectors are in the pixels of the photo as it was given, mirrored or not.
    """

    # Find
    spine: Floats
    """The index's top point and its bottom point."""
    score: float = field(default=1.0, kw_only=True)
    # Read
    names: Floats = field(default_factory=_unknown)
    """The probability of each of CLASS_CARDS, if it is `real` at all."""
    real: float = 0.0
    legible: float = 0.0
    right: float = 0.0
    """The probability that it stands in the card's top right corner and not its top left, seen upright."""
    across: Floats = field(default_factory=_unknown)
    along: Floats = field(default_factory=_unknown)
    """From a card's left index to its right one, and from this index to the far end of its long edge."""
    foreign: float = 0.0
    """The probability that its rank is a letter the reader does not know, and `names` only a look-alike."""
    # Jokers
    whole_face: bool = False
    """It stands for a card that was seen whole, and so seldom shares that card with another such index."""
    guessed: bool = False
    """Inferred, and not read: a card that has no other index is doubtful."""
    outline: Floats = field(default_factory=_unknown)
    """The card's corners, from its top left to its top right and on round."""
    # Assemble
    indices: tuple["Detection", ...] = ()
    """All that were read on the card, the clearest first."""
    whole: float = 0.0
    """The probability that they are exactly one card: not none, not two, and not part of another."""
    counted: bool = False
    """False for a half-seen card."""
    filler: bool = False
    """Counted only because a card was missing."""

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


def spines_of(detections: Sequence[Detection]) -> Floats:
    return np.reshape([each.spine for each in detections], (-1, 2, 2))


def outlines_of(detections: Sequence[Detection]) -> Floats:
    return np.reshape([each.outline for each in detections], (-1, 4, 2))


def places_on(outlines: Floats, points: Floats) -> Floats:
    """Rows of points in the frame of a card, which covers 0 to 1 both ways. Takes one outline or many."""
    corners = outlines[..., :1, :]
    return np.asarray((points - corners) @ np.linalg.inv(outlines[..., 1::2, :] - corners + np.eye(2) * 1e-6))


def covers(outlines: Floats, points: Floats, margin: float = 0) -> Floats:
    """For each card and each point."""
    return np.asarray((np.abs(places_on(outlines, points) - 0.5) < 0.5 + margin).all(-1))


async def cut_out(picture: Picture, outlines: Floats, side: int) -> Floats:
    """The red, green and blue of each card, stretched to a square."""
    axes = (outlines[:, 1::2] - outlines[:, :1]).swapaxes(1, 2) / side
    pixels = await picture.crops(np.concatenate([axes, outlines[:, 0, :, None]], 2), side)
    return pixels[..., :3].astype(np.float32)


def without_repeats(indices: Iterable[Detection]) -> list[Detection]:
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
