"""The reader model's input and output, which training and reading must agree on.

A *spine* is an index's top point and bottom point. An index's own frame has its origin at the middle of the spine,
y down the spine, and the spine's length as its unit.
"""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CROP_SIDE
from vision.classes import KINDS as KINDS

SIDE = CROP_SIDE
SPINE_PIXELS = 42

KIND = slice(0, 15)
SUIT = slice(15, 19)
RIGHT = 19
LEGIBLE = 20
SHAPE = slice(21, 29)
"""In the crop's frame, less USUAL_SHAPE and over SHAPE_UNITS: top, bottom, across and along."""
FOREIGN = 29
"""The rank is printed as none of RANKS. KIND then gives only the nearest look-alike."""
OUTPUTS = 30
KNOWN = slice(30, 31)
"""From 0 to 1, where an `Adapter` adds it: how well the deck knows this print."""
USUAL_SHAPE = np.array([(0, -0.5), (0, 0.5), (2.8, 0), (0, 3.8)])
SHAPE_UNITS = np.array([[0.1], [0.1], [0.6], [0.6]])


def frame(spines: Floats, mirrored: bool = False) -> Floats:
    """Rows are the x and y axes of an index's own frame, in the picture's pixels. Takes one spine or many."""
    down = spines[..., 1, :] - spines[..., 0, :]
    return np.stack([down[..., ::-1] * ((-1, 1) if mirrored else (1, -1)), down], -2)


def transforms(middles: Floats, frames: Floats, side: int = SIDE) -> Floats:
    """What `Picture.crops` takes, for crops about these points."""
    axes = np.swapaxes(frames, -1, -2) / SPINE_PIXELS
    return np.concatenate([axes, (middles + 0.5 - axes.sum(-1) * side / 2)[..., None]], -1)


def standardised(crops: Pixels | Sequence[Pixels]) -> Floats:
    """A channels-first batch in which dim and washed-out crops have the contrast of good ones."""
    batch = np.asarray(crops)[..., :3].transpose(0, 3, 1, 2).astype(np.float32, order="C")
    middles = batch[:, :, 8:-8, 16:-16].reshape(len(batch), -1)
    means = middles.mean(1)
    middles -= means[:, None]
    batch -= means[:, None, None, None]
    batch *= 1 / (np.sqrt(np.einsum("ij,ij->i", middles, middles) / middles.shape[1]) + 4)[:, None, None, None]
    return batch
