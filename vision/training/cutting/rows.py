"""Stands outlines upright and puts them in reading order, however the phone was held."""

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from vision.arrays import Floats
from vision.training.cutting.outlines import UNIT_SQUARE

_FOCAL_LENGTH = 0.8
"""Of a phone's main camera, in long sides of the photo."""
_NARROWEST, _WIDEST = 0.6, 0.76


def _to_photo(quad: Floats) -> Floats:
    return cv2.getPerspectiveTransform(UNIT_SQUARE, quad.astype(np.float32))


def _true_width(quad: Floats, size: tuple[int, int]) -> float:
    """The first side over the second as they are on the table, undoing the foreshortening."""
    focal = _FOCAL_LENGTH * max(size)
    camera = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
    across, down, _ = np.linalg.norm(np.linalg.solve(camera, _to_photo(quad)), axis=0)
    return float(across / down)


def _down(quad: Floats) -> complex:
    way = complex(*(quad[2] + quad[3] - quad[0] - quad[1]))
    return way / abs(way)


def upright(quads: list[Floats], size: tuple[int, int]) -> tuple[list[Floats], float]:
    """Each quad starting from its top left, and the cards' width in heights. All may be upside down."""
    votes = sum(_down(quad) ** 2 * -np.log(_true_width(quad, size)) for quad in quads)
    down = complex(votes) ** 0.5
    down *= 1 if down.imag >= 0 else -1
    turnings = ([np.roll(quad, turns, 0) for turns in range(4)] for quad in quads)
    turned = [max(each, key=lambda quad: (_down(quad) * down.conjugate()).real) for each in turnings]
    return turned, float(np.clip(np.median([_true_width(quad, size) for quad in turned]), _NARROWEST, _WIDEST))


def in_rows(quads: list[Floats]) -> list[list[Floats]]:
    """Neighbours are judged in each other's own frames, so that neither perspective nor a crooked row matters."""
    centres = np.array([quad.mean(0) for quad in quads])
    axes = np.array([(quad[1] + quad[2] - quad[0] - quad[3], quad[2] + quad[3] - quad[0] - quad[1]) for quad in quads])
    shared = (axes[:, None] + axes[None]).swapaxes(2, 3) / 4
    steps = np.linalg.solve(shared, (centres[None] - centres[:, None])[..., None])[..., 0]
    across, down = np.moveaxis(steps, 2, 0)
    gaps = np.where((across > 0.5) & (np.abs(down) < 0.6), across + 2 * np.abs(down), np.inf)
    next_to = np.isfinite(gaps) & (gaps == gaps.min(0)) & (gaps == gaps.min(1, keepdims=True))
    count, row_of = connected_components(next_to, directed=False)
    rows = [np.flatnonzero(row_of == row) for row in range(count)]
    rows.sort(key=lambda row: down[:, row].mean())
    return [[quads[at] for at in sorted(row, key=lambda at: across[row, at].sum())] for row in rows]
