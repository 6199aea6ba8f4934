"""Finds the spines of what may be indices."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Pixels, lengths
from vision.runtime.protocols import Box, Picture, Runtime

_STRIDE = 16
_PAPER, _MOST_GAIN = 170, 5
_LIGHT_STEP = 8
_LEAST_SCORE = 0.06
_MOST_CANDIDATES = 1500


@dataclass(frozen=True)
class Candidates:
    """Best first. A spine is a top point and a bottom point, in the photo's pixels."""

    spines: Floats
    scores: Floats


def _distinct(spines: Floats, within: float) -> list[int]:
    """Drops each spine whose ends lie within so many lengths of an earlier one's."""
    tops, bottoms = (spines @ np.array([1, 1j])).T
    reach, kept, left = 2 * within * lengths(spines), [], np.arange(len(spines))
    while len(left):
        best, left = left[0], left[1:]
        kept.append(int(best))
        left = left[np.abs(tops[left] - tops[best]) + np.abs(bottoms[left] - bottoms[best]) > reach[best]]
    return kept


def _swept(grid: Floats, width: int, combine: np.ufunc) -> Floats:
    """Each cell combined with those in the square around it."""
    for _ in range(2):
        padded = grid[np.clip(np.arange(len(grid) + width - 1) - width // 2, 0, len(grid) - 1)]
        grid = combine.reduce([padded[at : at + len(grid)] for at in range(width)]).T
    return grid


def _stretched(grid: Floats, count: int) -> Floats:
    """The rows of a grid of light, interpolated to one for each of `count` pixels."""
    at = np.clip((np.arange(count, dtype=np.float32) + 0.5) * (len(grid) / count) - 0.5, 0, len(grid) - 1)
    rows = at.astype(int)
    stretched: Floats = np.diff(grid, axis=0, append=grid[-1:])[rows]
    stretched *= (at % 1)[:, None]
    stretched += grid[rows]
    return stretched


def network_input(view: Pixels) -> Floats:
    """Dim photos and shadows are lifted, so that the palest thing nearby is as bright as paper."""
    height, width = view.shape[:2]
    red, green, blue = view[::_LIGHT_STEP, ::_LIGHT_STEP, :3].transpose(2, 0, 1)
    palest = _swept(np.maximum(np.maximum(red, green), blue), 9, np.maximum).astype(np.float32)
    gain = np.clip(_PAPER / (_swept(palest, 7, np.add) / 49 + 1), 1, _MOST_GAIN) / 255
    images = np.zeros((1, 3, height + -height % _STRIDE, width + -width % _STRIDE), np.float32)
    planes = images[0, :, :height, :width]
    planes[:] = view[..., :3].transpose(2, 0, 1)
    planes *= _stretched(np.ascontiguousarray(_stretched(gain.T, width).T), height)
    return np.minimum(images, 1, out=images)


def _candidates(cells: Floats, origin: Floats, steps: Floats) -> Candidates:
    """`origin` is where the view's corner lies in the photo, and `steps` how far one of its pixels goes."""
    cells = cells[:, cells[4] > _LEAST_SCORE].T
    cells = cells[np.argsort(-cells[:, 4], kind="stable")[:_MOST_CANDIDATES]]
    spines = origin + (cells[:, 5:9].reshape(-1, 2, 2) + 0.5) * steps - 0.5
    # Where the network cannot tell up from down the two ends drift together, but its box keeps the size.
    down = (spines[:, 1] - spines[:, 0]) / np.maximum(lengths(spines), 1e-6)[:, None]
    half = np.maximum(lengths(spines), cells[:, 2:4].mean(1) * steps[1])[:, None] * down / 2
    spines = np.stack([spines.mean(1) - half, spines.mean(1) + half], 1)
    kept = _distinct(spines, 0.27)
    return Candidates(spines[kept], cells[kept, 4])


async def find_spines(
    runtime: Runtime, picture: Picture, zoom: float, box: Box | None = None, mirrored: bool = False
) -> dict[str, Candidates]:
    """Look at the picture, or a part, `zoom` times its size. Each of the model's outputs gives candidates."""
    left, top, right, bottom = box = box or (0, 0, *picture.size)
    size = max(round((right - left) * zoom), 1), max(round((bottom - top) * zoom), 1)
    view = await picture.resized(box, size)
    if mirrored:
        view, left, right = view[:, ::-1], right, left
    outputs = await runtime.run("finder", {"images": network_input(view)})
    origin, steps = np.array([left, top]), np.array([right - left, bottom - top]) / size
    return {name: _candidates(cells[0], origin, steps) for name, cells in outputs.items()}
