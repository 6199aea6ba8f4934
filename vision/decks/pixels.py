"""The few picture operations that learning needs, in NumPy alone."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, Pixels
from vision.decks import png
from vision.decks.examples import SIDES, Example, Kind

_COLOUR_STEP = 4
"""Dropping the last two bits, which are noise, halves a stored picture."""


def to_png(pixels: Pixels, shown: Pixels | None = None) -> bytes:
    """What `shown` leaves out is transparent."""
    rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    rgba[..., :3] = pixels[..., :3] // _COLOUR_STEP * _COLOUR_STEP
    if shown is not None:
        rgba[~shown] = 0
    return png.encode(rgba.tobytes(), len(rgba))


def pixels_of(examples: Sequence[Example], kind: Kind) -> Pixels:
    side = SIDES[kind]
    return np.frombuffer(b"".join(png.decode(each.png, side) for each in examples), np.uint8).reshape(-1, side, side, 4)


def gaussian_weights(places: Floats, count: int, spread: float) -> Floats:
    """A row for each place, which averages the pixels about it in a line of `count`."""
    weights = np.exp(-0.5 * ((np.arange(count) - places[:, None]) / spread) ** 2)
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def softened(planes: Floats) -> Floats:
    """Blurred by about 0.7 px along the last two axes."""
    for _ in range(2):
        padded = np.concatenate([planes[..., :1], planes, planes[..., -1:]], -1)
        planes = ((padded[..., :-2] + padded[..., 2:]) / 4 + planes / 2).swapaxes(-1, -2)
    return planes


def sampled(planes: Floats, which: Floats | int, x: Floats, y: Floats) -> Floats:
    """Bilinear samples of the planes numbered `which`. Outside a plane, its edge goes on."""
    height, width = planes.shape[1:]
    x, y = np.clip(x, 0, width - 1.001), np.clip(y, 0, height - 1.001)
    left, top = x.astype(np.intp), y.astype(np.intp)
    at, flat = (which * height + top) * width + left, planes.reshape(-1)
    across, down = (x - left).astype(np.float32), (y - top).astype(np.float32)
    upper, lower = flat.take(at), flat.take(at + width)
    upper += (flat.take(at + 1) - upper) * across
    lower += (flat.take(at + width + 1) - lower) * across
    return np.asarray(upper + (lower - upper) * down)
