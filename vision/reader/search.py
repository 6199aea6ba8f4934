"""Looks for indices at the scales that suit the photo, and the right way round."""

import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from vision.arrays import as_complex, logit, median, sigmoid
from vision.reader import tuning
from vision.reader.assemble.joker_faces import with_faces
from vision.reader.find.finder import Candidates, find_spines
from vision.reader.read.faces import Face
from vision.reader.read.index import Index, spines_of, without_repeats
from vision.reader.read.mirroring import reads_better_flipped
from vision.reader.read.reader import IndexReader
from vision.reader.runtime.protocols import Box

_CLEAR_IN_A_HAND = 8
_OTHER_LOOKS = ((400, 2), (176, 2), (1760, 1))
"""Long sides for a few cards, one card and a distant hand, and how many clear indices end the search."""
_LARGEST_LOOK = 2400
_NEARER_AND_FURTHER = 0.8, 1.23
_JOKER_WORD = 1.3
"""The usual length of a joker's word, in indices."""


def _clear_lengths(indices: list[Index]) -> list[float]:
    """Shortest first. Jokers are left out: their word may be any length."""
    return sorted(i.length for i in indices if i.real * i.sureness * i.legible > 0.9 and not i.is_joker)


def _weighed_by_size(index: Index, usual: float) -> Index:
    """The cards of one photo are of one size, give or take perspective."""
    usual, widest = (
        (usual * _JOKER_WORD, tuning.JOKER_SIZE_RANGE) if index.is_joker else (usual, tuning.INDEX_SIZE_RANGE)
    )
    if (excess := abs(math.log(index.length / usual + 1e-9)) - math.log(widest)) <= 0:
        return index
    return replace(index, real=float(sigmoid(logit(index.real) - tuning.ODD_SIZE_COST * excess)))


class IndexSearch:
    """The search of one photo. Each look adds to what the earlier ones found."""

    def __init__(self, reader: IndexReader) -> None:
        self.reader = reader
        """Replaced by a mirrored one, if the photo proves to be."""
        self.candidates: dict[str, list[Candidates]] = defaultdict(list)
        """What each look gave, by the name of the finder's output, whether or not it proved an index."""
        self.faces: list[Face] = []
        """The jokers that were seen whole."""
        self._long_side = max(reader.picture.size)
        self._found: list[Index] = []
        self._zooms: list[float] = []

    def _new(self, candidates: Candidates) -> Candidates:
        known = [index for index in self._found if index.real > 0.99]
        gaps = np.abs(as_complex(candidates.spines)[:, None] - as_complex(spines_of(known))).mean(2)
        new = (gaps > [0.2 * index.length for index in known]).all(1)
        return Candidates(candidates.spines[new], candidates.scores[new])

    async def look(self, zoom: float, box: Box | None = None) -> None:
        reader = self.reader
        seen = await find_spines(reader.runtime, reader.picture, zoom, box, reader.mirrored)
        new = self._new(seen["output"])
        first = await reader.read_at(new.spines, new.scores)
        undecided = not reader.mirrored and len(_clear_lengths(self._found)) < _CLEAR_IN_A_HAND
        if undecided and await reads_better_flipped(reader, new.spines, first):
            self.reader, self._found, self._zooms = replace(reader, mirrored=True), [], []
            self.candidates.clear()
            return await self.look(zoom, box)
        self._zooms += [zoom] * (box is None)
        for name, candidates in seen.items():
            self.candidates[name].append(candidates)
        self._found = without_repeats(self._found + await reader.settle(new.spines, first))
        return None

    def _zoom_for(self, length: float, pixels: float) -> float:
        return min(pixels / length, _LARGEST_LOOK / self._long_side)

    def indices(self) -> list[Index]:
        return with_faces(self.read_indices(), self.faces)

    def read_indices(self) -> list[Index]:
        """Without what the jokers' faces say."""
        if not (clear := _clear_lengths(self._found)):
            return self._found
        usual = median(clear)
        weighed = [_weighed_by_size(index, usual) for index in self._found]
        return weighed if weighed == self._found else without_repeats(weighed)

    async def survey(self, first_side: float) -> None:
        """Try one scale after another, until there are indices to judge the photo's own by."""
        for side, enough in ((first_side, _CLEAR_IN_A_HAND), *_OTHER_LOOKS):
            await self.look(side / self._long_side)
            if len(_clear_lengths(self._found)) >= enough:
                break

    async def look_to_scale(self, complete: bool = False) -> bool:
        """In a tilted photo the far indices and the near ones may each need a look of their own. True if any did."""
        looks, clear = len(self._zooms), _clear_lengths(self._found)
        least = tuning.SMALLEST_PIXELS_IN_WHOLE_HAND if complete else tuning.SMALLEST_INDEX_PIXELS
        for length in (clear[len(clear) // 10], clear[-1 - len(clear) // 10]) if clear else ():
            zoom = self._zoom_for(length, tuning.BEST_INDEX_PIXELS)
            suits = (least <= length * z <= tuning.LARGEST_INDEX_PIXELS for z in self._zooms)
            if zoom not in self._zooms and not any(suits):
                await self.look(zoom)
        return len(self._zooms) != looks

    async def look_again(self) -> None:
        """From a little further and a little nearer."""
        if clear := _clear_lengths(self._found):
            for factor in _NEARER_AND_FURTHER:
                await self.look(self._zoom_for(median(clear), tuning.BEST_INDEX_PIXELS * factor))

    async def run(self) -> list[Index]:
        """The usual search, where nothing is known of the count."""
        await self.survey(tuning.FIRST_LOOK_SIDE)
        await self.look_to_scale()
        return self.indices()
