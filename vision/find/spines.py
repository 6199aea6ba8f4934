"""Finds the spines of what may be indices."""

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.runtime.networks import Network

_STRIDE = 16
_PAPER, _MOST_GAIN = 170, 5
_LEAST_SCORE = 0.06
_MOST_CANDIDATES = 1500


def lengths(spines: Floats) -> Floats:
    return np.asarray(np.linalg.norm(spines[:, 1] - spines[:, 0], axis=1))


def _distinct(spines: Floats, scores: Floats, within: float) -> list[int]:
    """Best first, dropping each spine whose ends lie within so many lengths of a better one's."""
    kept, left = [], np.argsort(-scores, kind="stable")
    while len(left):
        best, left = left[0], left[1:]
        kept.append(int(best))
        gaps = np.linalg.norm(spines[left] - spines[best], axis=2).mean(1)
        left = left[gaps > within * lengths(spines[[best]])]
    return kept


def _brightened(view: Pixels) -> Pixels:
    """Lift dim photos and shadows, so that the palest thing nearby is as bright as paper."""
    palest = cv2.dilate(view[::8, ::8].max(2), np.ones((9, 9), np.uint8))
    gain = np.clip(_PAPER / cv2.blur(palest.astype(np.float32) + 1, (7, 7)), 1, _MOST_GAIN)
    sixteenths = cv2.resize(np.round(gain * 16).astype(np.uint8), (view.shape[1], view.shape[0]))
    return cv2.multiply(view, cv2.merge([sixteenths] * 3), scale=1 / 16)


def find(network: Network, picture: Pixels, zoom: float) -> tuple[Floats, Floats]:
    """Look at the picture `zoom` times its size. Return spines, in the picture's pixels, and their scores."""
    height, width = picture.shape[:2]
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    view = cv2.copyMakeBorder(_brightened(cv2.resize(picture, size)), 0, -size[1] % _STRIDE, 0, -size[0] % _STRIDE, 0)
    cells = network(cv2.dnn.blobFromImage(view, 1 / 255))[0].T
    cells = cells[cells[:, 4] > _LEAST_SCORE]
    cells = cells[np.argsort(-cells[:, 4], kind="stable")[:_MOST_CANDIDATES]]
    spines = (cells[:, 5:].reshape(-1, 2, 2) + 0.5) * (width / size[0], height / size[1]) - 0.5
    # Where the network cannot tell up from down the two ends drift together, but its box keeps the size.
    down = (spines[:, 1] - spines[:, 0]) / np.maximum(lengths(spines), 1e-6)[:, None]
    half = np.maximum(lengths(spines), cells[:, 2:4].mean(1) / zoom)[:, None] * down / 2
    spines = np.stack([spines.mean(1) - half, spines.mean(1) + half], 1)
    kept = _distinct(spines, cells[:, 4], 0.27)
    return spines[kept], cells[kept, 4]
