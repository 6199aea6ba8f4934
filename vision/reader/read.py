"""The second stage: what each index says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from vision.arrays import Floats, Pixels, as_complex, lengths, logit, sigmoid, softmax
from vision.reader import crops, tuning
from vision.reader.detection import Detection, spines_of, without_repeats
from vision.reader.runtime.protocols import Picture, Role, Runtime

_BATCH = 64
_NUDGES = np.array([[(0.04, 0), (-0.04, 0)], [(-0.04, 0), (0.04, 0)], [(0, -0.05), (0, 0.05)], [(0, 0.04), (0, -0.04)]])


class Adapter(Protocol):
    """What has been learnt of a deck, on top of the fixed networks."""

    @property
    def knows_faces(self) -> bool:
        """Whether it has jokers that the models may pass over."""

    def revise(self, role: Role, output: Floats, crops: Pixels) -> Floats:
        """Correct a batch of a classifier's rows. An added column, KNOWN, lifts the doubts about faint finds."""


def _is_settled(index: Detection) -> bool:
    return min(index.real, index.sureness, 1 - index.foreign, max(index.right, 1 - index.right)) >= tuning.SETTLED


def _shortfalls(readings: Sequence[Detection]) -> Floats:
    """In log-odds, so that the many slightly odd letters of a mirror image add up. What is no index counts alike."""
    read = [index.real * index.sureness * (1 - index.foreign) for index in readings]
    return np.asarray(tuning.FIRMEST_READING - logit(read).clip(0, tuning.FIRMEST_READING))


@dataclass(frozen=True)
class IndexReader:
    runtime: Runtime
    picture: Picture
    adapter: Adapter | None = None
    mirrored: bool = False

    def transforms(self, spines: Floats) -> Floats:
        """For crops that are upright, and the right way round."""
        return crops.transforms(spines.mean(1), crops.frame(spines, self.mirrored))

    async def classify(self, role: Role, transforms: Floats) -> Floats:
        """The model's row for each of at least one crop."""
        rows = []
        for at in range(0, len(transforms), _BATCH):
            pixels = await self.picture.crops(transforms[at : at + _BATCH], crops.SIDE)
            output = (await self.runtime.run(role, {"images": crops.standardised(pixels)}))["output"].astype(float)
            rows.append(self.adapter.revise(role, output, pixels) if self.adapter else output)
        return np.concatenate(rows)

    def _as_read(self, found: Sequence[Detection], output: Floats) -> list[Detection]:
        spines, scores = spines_of(found), [each.score for each in found]
        kinds, suits = softmax(output[:, crops.KIND]), softmax(output[:, crops.SUIT])
        names = np.column_stack([(kinds[:, :-2, None] * suits[:, None]).reshape(len(kinds), -1), kinds[:, -2]]) + 1e-12
        names /= names.sum(1, keepdims=True)
        shapes = output[:, crops.SHAPE].reshape(-1, 4, 2) * crops.SHAPE_UNITS + crops.USUAL_SHAPE
        shapes = shapes @ crops.frame(spines, self.mirrored)
        # The two models make different mistakes, so a faint find needs a firm reading.
        support = tuning.FINDER_WEIGHT * (logit(np.minimum(scores, 0.6)) - logit(tuning.NEUTRAL_FINDER_SCORE))
        support -= tuning.JOKER_COST * names[:, -1]
        support -= np.minimum(support, 0) * output[:, crops.KNOWN].sum(1)
        real = sigmoid(np.minimum(-logit(kinds[:, -1]), tuning.FIRMEST_READING) + support).tolist()
        legible, right, foreign = sigmoid(output[:, [crops.LEGIBLE, crops.RIGHT, crops.FOREIGN]].T).tolist()
        straightened = spines.mean(1, keepdims=True) + shapes[:, :2]
        columns = straightened, names, real, legible, right, shapes[:, 2], shapes[:, 3], foreign
        return [Detection(*fields, score=score) for score, *fields in zip(scores, *columns, strict=True)]

    async def read_at(self, found: Sequence[Detection]) -> list[Detection]:
        """One reading for each, whatever is there."""
        return self._as_read(found, await self.classify("reader", self.transforms(spines_of(found)))) if found else []

    async def _nudged(self, indices: list[Detection]) -> list[Detection]:
        """The mean of several readings, each a little out of place."""
        spines = spines_of(indices)
        nudged = spines[:, None] + _NUDGES @ crops.frame(spines)[:, None]
        output = await self.classify("reader", self.transforms(nudged.reshape(-1, 2, 2)))
        return self._as_read(indices, output.reshape(len(spines), len(_NUDGES), -1).mean(1))

    async def settle(self, found: Sequence[Detection], first: list[Detection]) -> list[Detection]:
        """The indices among first readings. One in doubt is tried upside down, then straightened, then nudged."""
        slips = np.abs(as_complex(spines_of(first) - spines_of(found))).max(1) / lengths(spines_of(found))
        straight = {index for index, slip in zip(first, slips.tolist(), strict=True) if slip < tuning.STRAIGHT_ENOUGH}
        refused = (each for each, read in zip(found, first, strict=True) if read.real < 0.5 and each.score > 0.2)
        indices = without_repeats(first + await self.read_at([replace(i, spine=i.spine[::-1]) for i in refused]))
        done = [index for index in indices if index in straight and _is_settled(index)]
        if again := [index for index in indices if index not in done]:
            indices = without_repeats(done + await self.read_at(again))
        if again := [index for index in indices if not _is_settled(index)]:
            indices = without_repeats([*filter(_is_settled, indices), *await self._nudged(again)])
        return indices

    async def read(self, found: Sequence[Detection]) -> list[Detection]:
        """The indices among the finder's candidates."""
        return await self.settle(found, await self.read_at(found))

    async def reads_better_flipped(self, found: Sequence[Detection], first: list[Detection]) -> bool:
        """Whether the photo is a mirror image, as some front cameras save."""
        good = [at for at, each in enumerate(found) if each.score > tuning.NEUTRAL_FINDER_SCORE]
        shortfalls = _shortfalls(first)
        if shortfalls[good].sum() <= max(tuning.MIRROR_SUSPICION * len(good), tuning.MIRROR_MARGIN):
            return False
        # Spread over all of them: the finder's favourites in a mirror image are the symmetrical ones.
        tried = good[:: math.ceil(len(good) / tuning.MOST_FLIPPED)]
        flipped = await replace(self, mirrored=not self.mirrored).read_at([found[at] for at in tried])
        return bool(shortfalls[tried].sum() - _shortfalls(flipped).sum() > tuning.MIRROR_MARGIN)
