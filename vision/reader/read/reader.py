"""Reads each candidate index from the photo."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Pixels, as_complex, lengths, logit, sigmoid, softmax
from vision.reader import tuning
from vision.reader.read import crops
from vision.reader.read.index import Index, spines_of, without_repeats
from vision.reader.runtime.protocols import Picture, Runtime

_BATCH = 64
_NUDGES = np.array([[(0.04, 0), (-0.04, 0)], [(-0.04, 0), (0.04, 0)], [(0, -0.05), (0, 0.05)], [(0, 0.04), (0, -0.04)]])

Outputs = Mapping[str, Floats]
"""The reader model's outputs by name, with a row for each crop."""


def _is_settled(index: Index) -> bool:
    return min(index.real, index.sureness, 1 - index.foreign, max(index.right, 1 - index.right)) >= tuning.SETTLED


def _scores(indices: list[Index]) -> Floats:
    return np.array([index.score for index in indices])


@dataclass(frozen=True)
class IndexReader:
    runtime: Runtime
    picture: Picture
    revise: Callable[[Outputs, Pixels], Outputs] | None = None
    """See `Adapter.revise`."""
    mirrored: bool = False

    async def crops(self, spines: Floats) -> Pixels:
        """Upright, and the right way round."""
        return await self.picture.crops(
            crops.transforms(spines.mean(1), crops.frame(spines, self.mirrored)), crops.SIDE
        )

    async def outputs(self, spines: Floats) -> Outputs:
        batches = []
        for at in range(0, len(spines), _BATCH):
            pixels = await self.crops(spines[at : at + _BATCH])
            outputs = await self.runtime.run("reader", {"images": crops.standardised(pixels)})
            batches.append(self.revise(outputs, pixels) if self.revise else outputs)
        return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}

    def _indices(self, spines: Floats, scores: Floats, outputs: Outputs) -> list[Index]:
        output = outputs["output"].astype(float)
        kinds, suits = softmax(output[:, crops.KIND]), softmax(output[:, crops.SUIT])
        names = np.column_stack([(kinds[:, :-2, None] * suits[:, None]).reshape(len(kinds), -1), kinds[:, -2]]) + 1e-12
        names /= names.sum(1, keepdims=True)
        shapes = output[:, crops.SHAPE].reshape(-1, 4, 2) * crops.SHAPE_UNITS + crops.USUAL_SHAPE
        shapes = shapes @ crops.frame(spines, self.mirrored)
        # The two models make different mistakes, so a faint find needs a firm reading.
        support = tuning.FINDER_WEIGHT * (logit(np.minimum(scores, 0.6)) - logit(tuning.NEUTRAL_FINDER_SCORE))
        support -= tuning.JOKER_COST * names[:, -1]
        support -= np.minimum(support, 0) * np.ravel(outputs.get("known", 0))
        odds = np.minimum(-logit(kinds[:, -1]), tuning.FIRMEST_READING) + support
        real, score = sigmoid(odds).tolist(), scores.tolist()
        legible, right, foreign = sigmoid(output[:, [crops.LEGIBLE, crops.RIGHT, crops.FOREIGN]].T).tolist()
        straightened = spines.mean(1, keepdims=True) + shapes[:, :2]
        return [
            Index(
                spine=straightened[n],
                names=names[n],
                real=real[n],
                legible=legible[n],
                right=right[n],
                across=shapes[n, 2],
                along=shapes[n, 3],
                score=score[n],
                foreign=foreign[n],
            )
            for n in range(len(spines))
        ]

    async def read_at(self, spines: Floats, scores: Floats) -> list[Index]:
        """One reading for each spine, whatever is there. `scores` stand for the finder's: 0.3 leans neither way."""
        return self._indices(spines, scores, await self.outputs(spines)) if len(spines) else []

    async def _nudged(self, indices: list[Index]) -> list[Index]:
        """The mean of several readings, each a little out of place."""
        spines = spines_of(indices)
        nudged = spines[:, None] + _NUDGES @ crops.frame(spines)[:, None]
        outputs = await self.outputs(nudged.reshape(-1, 2, 2))
        means = {name: rows.reshape(len(spines), len(_NUDGES), -1).mean(1) for name, rows in outputs.items()}
        return self._indices(spines, _scores(indices), means)

    async def settle(self, spines: Floats, first: list[Index]) -> list[Index]:
        """The indices among first readings. One in doubt is tried upside down, then straightened, then nudged."""
        slips = np.abs(as_complex(spines_of(first) - spines)).max(1) / lengths(spines)
        straight = {index for index, slip in zip(first, slips.tolist(), strict=True) if slip < tuning.STRAIGHT_ENOUGH}
        turned = [at for at, index in enumerate(first) if index.real < 0.5 and index.score > 0.2]
        indices = without_repeats(first + await self.read_at(spines[turned, ::-1], _scores(first)[turned]))
        done = [index for index in indices if index in straight and _is_settled(index)]
        if again := [index for index in indices if index not in done]:
            indices = without_repeats(done + await self.read_at(spines_of(again), _scores(again)))
        if again := [index for index in indices if not _is_settled(index)]:
            indices = without_repeats([*filter(_is_settled, indices), *await self._nudged(again)])
        return indices

    async def read(self, spines: Floats, scores: Floats) -> list[Index]:
        """The indices among the candidates."""
        return await self.settle(spines, await self.read_at(spines, scores))
