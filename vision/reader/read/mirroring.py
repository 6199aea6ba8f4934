"""Tells a mirror image, as some front cameras save, by reading its indices both ways round."""

import math
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, logit
from vision.reader import tuning
from vision.reader.read.index import Index
from vision.reader.read.reader import IndexReader

_MOST_TRIED = 24
_CLEAR = 6.0


def _shortfalls(readings: list[Index]) -> Floats:
    """In log-odds, so that the many slightly odd letters of a mirror image add up. What is no index counts alike."""
    read = [index.real * index.sureness * (1 - index.foreign) for index in readings]
    return np.asarray(_CLEAR - logit(read).clip(0, _CLEAR))


async def reads_better_flipped(reader: IndexReader, spines: Floats, readings: list[Index]) -> bool:
    """`readings` are the reader's, one for each spine."""
    good = [at for at, index in enumerate(readings) if index.score > tuning.NEUTRAL_FINDER_SCORE]
    shortfalls = _shortfalls(readings)
    if shortfalls[good].sum() <= max(tuning.MIRROR_SUSPICION * len(good), tuning.MIRROR_MARGIN):
        return False
    # Spread over all of them: the finder's favourites in a mirror image are the symmetrical ones.
    tried = good[:: math.ceil(len(good) / _MOST_TRIED)]
    scores = np.array([readings[at].score for at in tried])
    flipped = await replace(reader, mirrored=not reader.mirrored).read_at(spines[tried], scores)
    return bool(shortfalls[tried].sum() - _shortfalls(flipped).sum() > tuning.MIRROR_MARGIN)
