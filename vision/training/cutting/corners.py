"""What the shipped models make of a cut-out card's corners."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS
from vision.reader.find.finder import find_spines
from vision.reader.read.index import Index
from vision.reader.read.reader import IndexReader
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.shipped import shipped_models

_MARGIN, _CARD_PIXELS = 60, 150


@cache
def shipped_runtime() -> OnnxRuntime:
    return OnnxRuntime(shipped_models(), ("finder", "reader"))


def _folded(index: Index, size: Floats) -> Index | None:
    """The index moved to the top left corner, in card heights, with `right` saying which side it stood on."""
    spine = index.spine - _MARGIN + 0.5
    if spine[:, 1].mean() > size[1] / 2:
        spine = size - spine
    if right := bool(spine[:, 0].mean() > size[0] / 2):
        spine[:, 0] = size[0] - spine[:, 0]
    (x, top), (bottom_x, bottom) = spine = spine / size[1]
    in_corner = x < 0.19 and top < 0.13 and abs(bottom_x - x) < 0.25 * (bottom - top)
    return replace(index, spine=spine, right=float(right)) if in_corner else None


def corner_indices(face: Pixels) -> list[Index]:
    runtime = shipped_runtime()
    picture = cv2.copyMakeBorder(face, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=(70, 90, 80))
    picture = cv2.convertScaleAbs(picture, alpha=0.88)
    seen = run_now(find_spines(runtime, ArrayPicture(cv2.blur(picture, (2, 2))), _CARD_PIXELS / len(face)))["output"]
    found = run_now(IndexReader(runtime, ArrayPicture(picture)).read(seen.spines[:12], seen.scores[:12]))
    folded = (_folded(index, np.array(face.shape[1::-1])) for index in found)
    return [index for index in folded if index]


def probabilities(indices: list[Index]) -> Floats:
    """The probability of each of CARDS. They sum to less than one where the indices were doubted or not found."""
    if not indices:
        return np.zeros(len(CARDS))
    return np.average([index.names * index.real for index in indices], 0, [index.real for index in indices])
