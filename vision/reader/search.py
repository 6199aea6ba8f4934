"""Finds and reads indices at the scales that suit the photo, and the right way round."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, as_complex, logit, median, sigmoid
from vision.reader import tuning
from vision.reader.detection import Detection, spines_of, without_repeats
from vision.reader.find import find_spines
from vision.reader.read import IndexReader
from vision.reader.runtime.protocols import Box


def _weighed_by_size(index: Detection, usual: float) -> Detection:
    """The cards of one photo are of one size, give or take perspective."""
    usual *= tuning.JOKER_WORD if index.is_joker else 1
    widest = tuning.JOKER_SIZE_RANGE if index.is_joker else tuning.INDEX_SIZE_RANGE
    if (excess := abs(math.log(index.length / usual + 1e-9)) - math.log(widest)) <= 0:
        return index
    return replace(index, real=float(sigmoid(logit(index.real) - tuning.ODD_SIZE_COST * excess)))


class IndexSearch:
    """The search of one photo. Each look adds to what the earlier ones found."""

    def __init__(self, reader: IndexReader) -> None:
        self.reader = reader
        """Replaced by a mirrored one, if the photo proves to be."""
        self.candidates: dict[str, list[Detection]] = defaultdict(list)
        """All that the finder gave, by the name of its output, whether or not it proved an index."""
        self.faces: list[Detection] = []
        """The jokers that were seen whole."""
        self.proportions: Floats | None = None
        """How many times wider and longer the cards have proved than the reader guessed."""
        self._long_side = max(reader.picture.size)
        self._found: list[Detection] = []
        self._zooms: list[float] = []

    def _clear_lengths(self) -> list[float]:
        """Shortest first. Jokers are left out: their word may be any length."""
        return sorted(i.length for i in self._found if i.real * i.sureness * i.legible > 0.9 and not i.is_joker)

    def _new(self, candidates: list[Detection]) -> list[Detection]:
        known = [index for index in self._found if index.real > 0.99]
        gaps = np.abs(as_complex(spines_of(candidates))[:, None] - as_complex(spines_of(known))).mean(2)
        return [candidates[at] for at in np.flatnonzero((gaps > [0.2 * index.length for index in known]).all(1))]

    async def look(self, zoom: float, box: Box | None = None) -> None:
        reader = self.reader
        seen = await find_spines(reader.runtime, reader.picture, zoom, box, reader.mirrored)
        first = await reader.read_at(new := self._new(seen["output"]))
        undecided = not reader.mirrored and len(self._clear_lengths()) < tuning.CLEAR_IN_A_HAND
        if undecided and await reader.reads_better_flipped(new, first):
            self.reader, self._found, self._zooms = replace(reader, mirrored=True), [], []
            self.candidates.clear()
            return await self.look(zoom, box)
        self._zooms += [zoom] * (box is None)
        for name, candidates in seen.items():
            self.candidates[name] += candidates
        self._found = without_repeats(self._found + await reader.settle(new, first))
        return None

    def zoom_for(self, length: float, pixels: float) -> float:
        return min(pixels / length, tuning.LARGEST_LOOK_SIDE / self._long_side)

    def indices(self) -> list[Detection]:
        if not (clear := self._clear_lengths()):
            return self._found
        usual = median(clear)
        weighed = [_weighed_by_size(index, usual) for index in self._found]
        indices = weighed if weighed == self._found else without_repeats(weighed)
        if self.proportions is None:
            return indices
        wider, longer = self.proportions
        return [replace(index, across=index.across * wider, along=index.along * longer) for index in indices]

    async def survey(self, first_side: float) -> None:
        """Try one scale after another, until there are indices to judge the photo's own by."""
        for side, enough in ((first_side, tuning.CLEAR_IN_A_HAND), *tuning.OTHER_LOOKS):
            await self.look(side / self._long_side)
            if len(self._clear_lengths()) >= enough:
                break

    async def look_to_scale(self, least_pixels: float) -> bool:
        """In a tilted photo the far indices and the near ones may each need a look of their own. True if any did."""
        looks, clear = len(self._zooms), self._clear_lengths()
        for length in (clear[len(clear) // 10], clear[-1 - len(clear) // 10]) if clear else ():
            zoom = self.zoom_for(length, tuning.BEST_INDEX_PIXELS)
            suits = (least_pixels <= length * z <= tuning.LARGEST_INDEX_PIXELS for z in self._zooms)
            if zoom not in self._zooms and not any(suits):
                await self.look(zoom)
        return len(self._zooms) != looks

    async def run(self) -> list[Detection]:
        """The usual search, where nothing is known of the count."""
        await self.survey(tuning.FIRST_LOOK_SIDE)
        await self.look_to_scale(tuning.SMALLEST_INDEX_PIXELS)
        return self.indices()
