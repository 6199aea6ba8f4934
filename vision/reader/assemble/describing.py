"""Puts named cards as the public results have them: strings, and fractions of the photo."""

from collections.abc import Iterator, Sequence

import numpy as np

from vision.arrays import Floats
from vision.reader.assemble.voting import NamedCard
from vision.reader.read import crops
from vision.reader.read.index import spines_of
from vision.results import Guess, Quad, ReadCard

_INDEX_BOX = np.array([(-0.32, -0.6), (0.32, -0.6), (0.32, 0.6), (-0.32, 0.6)])


def _quads(points: Floats, size: tuple[int, int]) -> Iterator[Quad]:
    for a, b, c, d in (points.reshape(-1, 4, 2) / size).round(4).tolist():
        yield tuple(a), tuple(b), tuple(c), tuple(d)


def described(cards: Sequence[NamedCard], size: tuple[int, int], mirrored: bool = False) -> tuple[ReadCard, ...]:
    spines = spines_of([index for card in cards for index in card.assembled.indices])
    boxes = _quads(spines.mean(1, keepdims=True) + _INDEX_BOX @ crops.frame(spines, mirrored), size)
    return tuple(
        ReadCard(
            card=str(card.card),
            confidence=round(card.confidence, 4),
            doubtful=card.doubtful,
            runners_up=tuple(Guess(str(other), round(belief, 4)) for other, belief in card.runners_up),
            outline=outline,
            indices=tuple(next(boxes) for _ in card.assembled.indices),
        )
        for card, outline in zip(cards, _quads(np.array([c.assembled.outline for c in cards]), size), strict=True)
    )
