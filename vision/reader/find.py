"""The first stage: where the corner indices may be."""

import math
from collections import defaultdict
from itertools import pairwise, product

import numpy as np

from vision.arrays import Floats, Pixels, as_complex, lengths
from vision.reader import tuning
from vision.reader.detection import Detection
from vision.reader.runtime.protocols import Box, Picture, Runtime

_STRIDE = 16
_LIGHT_STEP = 8
_MOST_CELLS, _MOST_CANDIDATES = 1500, 400
_TILE, _TILE_MARGIN = 1040, 40
"""A larger view is taken in overlapping tiles, which bounds the memory that the model needs."""


def _distinct(spines: Floats, within: float) -> list[int]:
    """Drops each spine whose ends lie within so many lengths of an earlier one's."""
    tops, bottoms = as_complex(spines).T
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
    gain = np.clip(tuning.PAPER_BRIGHTNESS / (_swept(palest, 7, np.add) / 49 + 1), 1, tuning.MOST_BRIGHTENING) / 255
    images = np.zeros((1, 3, height + -height % _STRIDE, width + -width % _STRIDE), np.float32)
    planes = images[0, :, :height, :width]
    planes[:] = view[..., :3].transpose(2, 0, 1)
    planes *= _stretched(np.ascontiguousarray(_stretched(gain.T, width).T), height)
    return np.minimum(images, 1, out=images)


def _candidates(cells: Floats, core: Floats, origin: Floats, steps: Floats) -> list[Detection]:
    """Those in a tile's `core`. `origin` is where its corner lies in the photo, and `steps` how far a pixel goes."""
    cells = cells[:, cells[4] > tuning.LEAST_FINDER_SCORE].T
    cells = cells[np.argsort(-cells[:, 4], kind="stable")[:_MOST_CELLS]]
    cells = cells[((cells[:, :2] >= core[0]) & (cells[:, :2] < core[1])).all(1)]
    spines = origin + (cells[:, 5:9].reshape(-1, 2, 2) + 0.5) * steps - 0.5
    # Where the network cannot tell up from down the two ends drift together, but its box keeps the size.
    down = (spines[:, 1] - spines[:, 0]) / np.maximum(lengths(spines), 1e-6)[:, None]
    half = np.maximum(lengths(spines), cells[:, 2:4].mean(1) * steps[1])[:, None] * down / 2
    spines = np.stack([spines.mean(1) - half, spines.mean(1) + half], 1)
    kept = _distinct(spines, tuning.SAME_CANDIDATE_DISTANCE)[:_MOST_CANDIDATES]
    return [Detection(spines[at], score=float(cells[at, 4])) for at in kept]


def _spans(length: int) -> list[tuple[int, int]]:
    count = math.ceil(length / _TILE)
    return list(pairwise(length * cut // count for cut in range(count + 1)))


async def find_spines(
    runtime: Runtime, picture: Picture, zoom: float, box: Box | None = None, mirrored: bool = False
) -> dict[str, list[Detection]]:
    """Look at the picture, or a part, `zoom` times its size. Each model output gives candidates, best first."""
    corners = np.reshape(box or (0, 0, *picture.size), (2, 2))
    size = np.maximum(((corners[1] - corners[0]) * zoom).round().astype(int), 1)
    steps, found = (corners[1] - corners[0]) / size, defaultdict[str, list[Detection]](list)
    for across, down in product(_spans(size[0]), _spans(size[1])):
        core = np.transpose([across, down])
        start, end = tile = np.clip(core + np.array([[-_TILE_MARGIN], [_TILE_MARGIN]]), 0, size)
        (left, top), (right, bottom) = (corners[0] + tile * steps).round(6).tolist()
        view = await picture.resized((left, top, right, bottom), tuple((end - start).tolist()))
        # Neighbours share a few pixels, so that an index on the cut is not left to the other by both.
        core = core - start + np.array([[-4], [4]])
        if mirrored:
            view, left, core[:, 0] = view[:, ::-1], right, view.shape[1] - core[::-1, 0]
        outputs = await runtime.run("finder", {"images": network_input(view)})
        place = core, np.array([left, top]), steps * (-1 if mirrored else 1, 1)
        for name, cells in outputs.items():
            found[name] += _candidates(cells[0], *place)
    return {name: sorted(candidates, key=lambda each: -each.score) for name, candidates in found.items()}
