"""Finds where a deck prints its indices. All its cards share one place, so no single card need be legible."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS
from vision.reader.detection import Detection
from vision.reader.find import find_spines
from vision.reader.read import IndexReader
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.shipped import shipped_models
from vision.training.cutting.faces import HEIGHT, ink_of

_MARGIN, _CARD_PIXELS = 60, 150
_LEAST_FOUND = 8
_USUAL_SPLIT = 0.55


@cache
def shipped_runtime() -> OnnxRuntime:
    return OnnxRuntime(shipped_models(), ("finder", "reader"))


def _folded(index: Detection, size: Floats) -> Detection | None:
    """The index moved to the top left corner, in card heights, with `right` saying which side it stood on."""
    spine = index.spine - _MARGIN + 0.5
    if spine[:, 1].mean() > size[1] / 2:
        spine = size - spine
    if right := bool(spine[:, 0].mean() > size[0] / 2):
        spine[:, 0] = size[0] - spine[:, 0]
    (x, top), (bottom_x, bottom) = spine = spine / size[1]
    in_corner = x < 0.19 and top < 0.13 and abs(bottom_x - x) < 0.25 * (bottom - top)
    return replace(index, spine=spine, right=float(right)) if in_corner else None


def corner_indices(face: Pixels) -> list[Detection]:
    runtime = shipped_runtime()
    picture = cv2.copyMakeBorder(face, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=(70, 90, 80))
    picture = cv2.convertScaleAbs(picture, alpha=0.88)
    seen = run_now(find_spines(runtime, ArrayPicture(cv2.blur(picture, (2, 2))), _CARD_PIXELS / len(face)))["output"]
    found = run_now(IndexReader(runtime, ArrayPicture(picture)).read(seen[:12]))
    folded = (_folded(index, np.array(face.shape[1::-1])) for index in found)
    return [index for index in folded if index]


def probabilities(indices: list[Detection]) -> Floats:
    """The probability of each of CARDS. They sum to less than one where the indices were doubted or not found."""
    if not indices:
        return np.zeros(len(CARDS))
    return np.average([index.names * index.real for index in indices], 0, [index.real for index in indices])


@dataclass(frozen=True)
class IndexPlace:
    """The spine of the top left index, in card heights, and whether the right corners have one too."""

    x: float
    top: float
    bottom: float
    on_right: bool

    @property
    def split(self) -> float:
        """Where the rank ends and the suit begins."""
        return self.top + (self.bottom - self.top) * _USUAL_SPLIT

    @property
    def half_width(self) -> float:
        return min((self.bottom - self.top) * 0.19, self.x)

    def ink(self, face: Pixels, down_to: float) -> Floats:
        """The ink from the top of the index to this height."""
        margin = self.half_width * 0.4
        box = self.x - self.half_width - margin, self.x + self.half_width + margin, self.top - margin, down_to
        left, right, top, bottom = (max(round(each * HEIGHT), 0) for each in box)
        return ink_of(face[top:bottom, left:right])


def place_from_models(indices: Sequence[Detection], least: int = _LEAST_FOUND) -> IndexPlace | None:
    """`indices` are as `corner_indices` gives them."""
    real = [index for index in indices if index.real > 0.8]
    if len(real) < least:
        return None
    (x, top), (bottom_x, bottom) = np.median([index.spine for index in real], 0).tolist()
    return IndexPlace((x + bottom_x) / 2, top, bottom, bool(np.mean([index.right for index in real]) > 0.25))
