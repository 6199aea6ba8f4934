"""Resizes and crops a photo with OpenCV."""

import math

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.reader.runtime.protocols import Box

_FLAGS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
_CROP_STRETCH = 1.17
"""A crop may come from a copy a little coarser than itself: the models were trained on such."""


def _matrices(transforms: Floats) -> Floats:
    """OpenCV counts from the middle of the first pixel, where a canvas counts from its corner."""
    return np.concatenate([transforms[..., :2], transforms @ [[0.5], [0.5], [1]] - 0.5], -1)


def warped(pixels: Pixels, transform: Floats, size: tuple[int, int]) -> Pixels:
    """`transform` is as `Picture.crops` takes them."""
    return cv2.warpAffine(pixels, _matrices(transform), size, flags=_FLAGS)


class ArrayPicture:
    """A `Picture` of RGB pixels. It keeps halved copies, so that nothing is shrunk by more than half in one step."""

    def __init__(self, pixels: Pixels) -> None:
        self._levels = [pixels]
        self.size = pixels.shape[1], pixels.shape[0]

    def near(self, zoom: float) -> tuple[Pixels, int]:
        """The smallest copy that is at least `zoom` times the photo, and how many times smaller it is."""
        level = max(int(math.log2(1 / zoom)), 0)
        while len(self._levels) <= level and min(self._levels[-1].shape[:2]) >= 4:
            self._levels.append(cv2.resize(self._levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        level = min(level, len(self._levels) - 1)
        return self._levels[level], 2**level

    async def resized(self, box: Box, size: tuple[int, int]) -> Pixels:
        left, top, right, bottom = box
        pixels, shrunk = self.near(size[0] / (right - left))
        if box == (0, 0, *self.size):
            return cv2.resize(pixels, size)
        transform = np.array([((right - left) / size[0], 0, left), (0, (bottom - top) / size[1], top)])
        return warped(pixels, transform / shrunk, size)

    async def crops(self, transforms: Floats, side: int) -> Pixels:
        crops = np.empty((len(transforms), side, side, 3), np.uint8)
        steps = np.hypot(transforms[:, 0, 1], transforms[:, 1, 1]) * _CROP_STRETCH + 1e-6
        levels = [self.near(1 / step) for step in steps.tolist()]
        matrices = _matrices(transforms / np.reshape([shrunk for _, shrunk in levels], (-1, 1, 1)))
        for crop, matrix, (pixels, _) in zip(crops, matrices, levels, strict=True):
            cv2.warpAffine(pixels, matrix, (side, side), crop, _FLAGS)
        return crops
