"""The reader model's input and output, which training and reading must agree on.

A *spine* is an index's top point and bottom point. An index's own frame has its origin at the middle of the spine,
y down the spine, and the spine's length as its unit.
"""

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import JOKER, RANKS

SIDE = 64
_SPINE_PIXELS = 42

KINDS = (*RANKS, JOKER, "none")
KIND = slice(0, 15)
SUIT = slice(15, 19)
RIGHT = 19
LEGIBLE = 20
SHAPE = slice(21, 29)
"""In the crop's frame, less USUAL_SHAPE and over SHAPE_UNITS: top, bottom, across and along."""
FOREIGN = 29
"""The rank is printed as none of RANKS. KIND then gives only the nearest look-alike."""
OUTPUTS = 30
USUAL_SHAPE = np.array([(0, -0.5), (0, 0.5), (2.8, 0), (0, 3.8)])
SHAPE_UNITS = np.array([[0.1], [0.1], [0.6], [0.6]])


def frame(spine: Floats) -> Floats:
    """Rows are the x and y axes of an index's own frame, in the picture's pixels."""
    x, y = spine[1] - spine[0]
    return np.array([(y, -x), (x, y)])


def cut(picture: Pixels, middle: Floats, crop_frame: Floats) -> Pixels:
    axes = crop_frame.T / _SPINE_PIXELS
    origin = middle - axes.sum(1) * (SIDE - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, np.column_stack([axes, origin]), (SIDE, SIDE), flags=flags)


def standardised(crops: list[Pixels]) -> Floats:
    """A channels-first batch in which dim and washed-out crops have the contrast of good ones."""
    batch = np.empty((len(crops), SIDE, SIDE, 3), np.float32)
    for place, crop in zip(batch, crops, strict=True):
        mean, spread = (value.item() for value in cv2.meanStdDev(crop[8:-8, 16:-16].reshape(-1)))
        place[:] = crop
        place -= mean
        place /= spread + 4
    return batch.transpose(0, 3, 1, 2)
