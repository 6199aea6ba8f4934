"""Describes the print of an index by the directions of its edges, as a histogram of oriented gradients does.

One deck prints a rank the same way every time, so this tells its ranks apart better than the reader model's own
features, which are trained to ignore the typeface. It also owes nothing to any model's weights.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Floats, Pixels
from vision.decks.examples import SIDES
from vision.decks.pixels import gaussian_weights, sampled, softened
from vision.reader.crops import SPINE_PIXELS

_DIRECTIONS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(4) * np.pi / 4], np.float32)
_MOST_SLANT = 0.6
_TAPER = 1.5
"""The sides of a window count for less, since a pip or the card's edge may reach into them."""


def square_frames(downs: Floats, acrosses: Floats) -> Floats:
    """Axes that follow the card's own, so that a slanted view is set upright. Each is as long as the spine."""
    length = np.linalg.norm(downs, axis=1, keepdims=True) + 1e-6
    down = downs / length
    side = down[:, ::-1] * (1, -1)
    reach = (acrosses * side).sum(1, keepdims=True)
    slant = np.clip((acrosses * down).sum(1, keepdims=True) / (np.abs(reach) + 1e-6), -_MOST_SLANT, _MOST_SLANT)
    return np.stack([(side * np.where(reach < 0, -1, 1) + down * slant) * length, downs], 1)


def ink_planes(crops: Pixels) -> Floats:
    """Red ink is as dark as black in green and blue."""
    return softened(crops[..., 1].astype(np.float32) + crops[..., 2])


@dataclass(frozen=True)
class Window:
    """A part of an index, in pixels from its middle, where its spine is `SPINE_PIXELS` long."""

    top: int
    bottom: int
    half_width: int
    cell: int

    @cached_property
    def _grid(self) -> tuple[Floats, Floats]:
        """With a pixel to spare all round, for the gradients."""
        y, x = np.mgrid[self.top - 1 : self.bottom + 1, -self.half_width - 1 : self.half_width + 1] + 0.5
        return x.astype(np.float32) / SPINE_PIXELS, y.astype(np.float32) / SPINE_PIXELS

    def _pooling(self, count: int) -> Floats:
        return gaussian_weights(np.arange(self.cell / 2 - 0.5, count, self.cell), count, self.cell * 0.65)

    def _described(self, ink: Floats) -> Floats:
        dx, dy = ink[:, 1:-1, 2:] - ink[:, 1:-1, :-2], ink[:, 2:, 1:-1] - ink[:, :-2, 1:-1]
        along = _DIRECTIONS[:, 0, None, None, None] * dx + _DIRECTIONS[:, 1, None, None, None] * dy
        squares, steepness = along * along, dx * dx + dy * dy + 1e-3
        strength = squares * squares / (steepness * np.sqrt(steepness))
        rising = strength * (along > 0)
        rows, columns = map(self._pooling, dx.shape[1:])
        columns = columns * np.exp(-_TAPER * np.linspace(-1, 1, dx.shape[2], dtype=np.float32) ** 4)
        cells = rows @ (np.concatenate([rising, strength - rising]) @ columns.T)
        described = cells.swapaxes(0, 1).reshape(len(ink), -1) ** np.float32(0.7)
        described -= described.mean(1, keepdims=True)
        return np.asarray(described / (np.linalg.norm(described, axis=1, keepdims=True) + 1e-6))

    def describe(self, ink: Floats, middles: Floats, frames: Floats) -> Floats:
        """A unit vector for each of `ink_planes`, given where its index lies in it."""
        x, y = (
            middles[:, axis, None, None]
            + self._grid[0] * frames[:, 0, axis, None, None]
            + self._grid[1] * frames[:, 1, axis, None, None]
            for axis in (0, 1)
        )
        return self._described(sampled(ink, np.arange(len(ink))[:, None, None], x, y))

    def describe_upright(self, ink: Floats) -> Floats:
        """The same for examples, which are stored upright."""
        middle = SIDES["index"] // 2
        columns = slice(middle - self.half_width - 1, middle + self.half_width + 1)
        return self._described(ink[:, middle + self.top - 1 : middle + self.bottom + 1, columns])


RANK = Window(top=-23, bottom=4, half_width=10, cell=3)
SUIT = Window(top=2, bottom=23, half_width=9, cell=3)
WHOLE = Window(top=-25, bottom=25, half_width=12, cell=5)


def distances(these: Floats, those: Floats) -> Floats:
    """About 0.01 between two photos of one print, and 0.1 or more between most different ones."""
    # A matrix product would wake BLAS threads, which then spin on the cores that the models need.
    return np.asarray(np.maximum(1 - np.vecdot(these[:, None], those), 0), float)
