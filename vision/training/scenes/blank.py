"""A card being printed on. Places are in card heights, from the card's top left corner."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Pixels

Colour = tuple[int, int, int]


@dataclass(frozen=True)
class IndexBox:
    """The top-left index. The rank ends at `split`, and the suit runs on to `bottom`."""

    x: float
    half_width: float
    top: float
    split: float
    bottom: float


class Blank:
    def __init__(self, width: float, height: int) -> None:
        self.width = width
        self.pixels = np.full((height, round(width * height), 3), 255, np.uint8)

    def size(self, width: float, height: float) -> tuple[int, int]:
        return max(round(width * len(self.pixels)), 1), max(round(height * len(self.pixels)), 1)

    def _fitted(self, picture: Pixels, x: float, y: float, width: float, height: float) -> tuple[Pixels, Pixels]:
        scale, size = len(self.pixels), self.size(width, height)
        left, top = max(round(x * scale - size[0] / 2), 0), max(round(y * scale - size[1] / 2), 0)
        patch = self.pixels[top : top + size[1], left : left + size[0]]
        return patch, resized(picture, size)[: patch.shape[0], : patch.shape[1]]

    def paste(self, picture: Pixels, x: float, y: float, width: float, height: float, opaque: bool = False) -> None:
        """Unless it is opaque, the picture only darkens the card, as ink does."""
        patch, fitted = self._fitted(picture, x, y, width, height)
        patch[:] = fitted if opaque else np.minimum(patch, fitted)

    def cover(self, cutout: Pixels, x: float, y: float, width: float, height: float) -> None:
        """Lay on a picture whose fourth channel is its opacity."""
        patch, fitted = self._fitted(cutout, x, y, width, height)
        if patch.size:
            opacity = fitted[..., 3] / np.float32(255)
            patch[:] = cv2.blendLinear(np.ascontiguousarray(fitted[..., :3]), patch, opacity, 1 - opacity)

    def frame(self, inset_x: float, inset_y: float, ink: Colour, thickness: int) -> None:
        height, width = self.pixels.shape[:2]
        x, y = round(inset_x * height), round(inset_y * height)
        cv2.rectangle(self.pixels, (x, y), (width - x, height - y), ink, thickness)

    def turn(self) -> None:
        self.pixels[:] = cv2.flip(self.pixels, -1)


def resized(picture: Pixels, size: tuple[int, int]) -> Pixels:
    while picture.shape[1] > size[0] * 2 and picture.shape[0] > size[1] * 2:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size)


def inked(mask: Pixels, ink: Colour) -> Pixels:
    """The mask in this ink, on white."""
    return cv2.merge([cv2.convertScaleAbs(mask, alpha=(level - 255) / 255, beta=255) for level in ink])


def cutout(mask: Pixels, ink: Colour) -> Pixels:
    """The mask in this ink, on nothing."""
    return cv2.merge([*(np.full_like(mask, level) for level in ink), mask])
