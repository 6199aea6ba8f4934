"""Looks for indices at the scales that suit the photo."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, logit, sigmoid
from vision.find.finder import Candidates, find_spines
from vision.read.index import Index, without_repeats
from vision.read.reader import IndexReader
from vision.runtime.protocols import Box

_FIRST_LOOKS = ((960, 8), (400, 2), (176, 2), (1760, 1))
"""Long sides for a whole hand, a few cards, one card and a distant hand, and how many clear indices end the search."""
_LARGEST_LOOK = 2400
_BEST_SPINE, _SMALL_SPINE, _LARGE_SPINE = 26, 18, 40
_THOROUGH_SPINES = 21, 32
_MOST_SPINES = 400
_SIZE_RANGE = 1.7


def _clear_lengths(indices: list[Index]) -> Floats:
    """Jokers are left out: their word may be any length."""
    return np.array([i.length for i in indices if i.real * i.sureness * i.legible > 0.9 and not i.is_joker])


def _weighed_by_size(index: Index, usual: float) -> Index:
    """The cards of one photo are of one size, give or take perspective."""
    ratio, widest = (index.length / usual / 1.3, 2.1) if index.is_joker else (index.length / usual, _SIZE_RANGE)
    excess = abs(math.log(ratio + 1e-9)) - math.log(widest)
    return replace(index, real=float(sigmoid(logit(index.real) - 15 * excess))) if excess > 0 else index


class IndexSearch:
    """The search of one photo. Each look adds to what the earlier ones found."""

    def __init__(self, reader: IndexReader) -> None:
        self.reader = reader
        self.candidates: dict[str, list[Candidates]] = defaultdict(list)
        """What each look gave, by the name of the finder's output, whether or not it proved an index."""
        self._long_side = max(reader.picture.size)
        self._found: list[Index] = []
        self._zooms: list[float] = []

    async def look(self, zoom: float, box: Box | None = None) -> None:
        reader = self.reader
        self._zooms.append(zoom)
        for name, candidates in (await find_spines(reader.runtime, reader.picture, zoom, box, reader.mirrored)).items():
            self.candidates[name].append(candidates)
        candidates = self.candidates["output"][-1]
        spines, scores = candidates.spines[:_MOST_SPINES], candidates.scores[:_MOST_SPINES]
        new = np.ones(len(spines), bool)
        for index in self._found:
            if index.real > 0.99:
                new &= np.linalg.norm(spines - index.spine, axis=2).mean(1) > 0.2 * index.length
        self._found = without_repeats(self._found + await reader.read(spines[new], scores[new]))

    def _zoom_for(self, length: float, spine: float) -> float:
        return min(spine / length, _LARGEST_LOOK / self._long_side)

    def indices(self) -> list[Index]:
        indices = self._found
        if len(clear := _clear_lengths(indices)):
            usual = float(np.median(clear))
            indices = without_repeats(_weighed_by_size(index, usual) for index in indices)
        return indices

    async def run(self) -> list[Index]:
        for side, enough in _FIRST_LOOKS:
            await self.look(side / self._long_side)
            if len(_clear_lengths(self._found)) >= enough:
                break
        if len(clear := _clear_lengths(self._found)):
            # In a tilted photo the far indices and the near ones may each need a look of their own.
            for length in np.percentile(clear, [10, 90]):
                zoom = self._zoom_for(length, _BEST_SPINE)
                if not any(_SMALL_SPINE <= length * tried <= _LARGE_SPINE or tried == zoom for tried in self._zooms):
                    await self.look(zoom)
        return self.indices()

    async def look_again(self) -> list[Index]:
        """After `run`: from a little nearer and a little further too."""
        if len(clear := _clear_lengths(self._found)):
            for spine in _THOROUGH_SPINES:
                await self.look(self._zoom_for(float(np.median(clear)), spine))
        return self.indices()
