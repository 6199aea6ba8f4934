"""Turns a card in a photo into its face: flat, evenly lit, and on white paper."""

from functools import lru_cache

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.training.cutting.outlines import flattened

HEIGHT = 480
_RIM, _CORNER = 0.011, 0.05


def _paper(face: Pixels) -> Floats:
    """The colour that bare paper has at each pixel: a smooth surface laid over the palest of them."""
    small = cv2.resize(cv2.dilate(face, np.ones((5, 5), np.uint8)), (36, 48), interpolation=cv2.INTER_AREA)
    colours = np.log(small.reshape(-1, 3) + 1.0)
    x, y = (each.ravel() for each in np.meshgrid(np.linspace(-1, 1, 36), np.linspace(-1, 1, 48)))
    terms = np.column_stack([x**i * y**j for i in range(3) for j in range(4 - i)])
    # The margin is paper even on a court card, and holds the surface up over the picture.
    bare = np.maximum(np.abs(x), np.abs(y)) > 0.85
    fitted = np.median(colours[bare], 0) + np.zeros_like(colours)
    for slack in (0.5, 0.25, 0.12, 0.08):
        bare = (fitted - colours).max(1) < slack
        fitted = terms @ np.linalg.lstsq(terms[bare], colours[bare], rcond=None)[0]
    paper: Floats = np.exp(fitted.clip(1, 6)).reshape(48, 36, 3).astype(np.float32)
    return cv2.resize(paper, (face.shape[1], face.shape[0]))


@lru_cache(maxsize=1)
def _inside(shape: tuple[int, ...]) -> Floats:
    """One within the card, and zero at the rim and the corners, where the cloth shows."""
    radius, margin = round(_CORNER * HEIGHT), round((_RIM + _CORNER) * HEIGHT)
    core = np.pad(np.ones((shape[0] - 2 * margin, shape[1] - 2 * margin), np.float32), margin)
    return cv2.blur(cv2.dilate(core, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)), (3, 3))


def cut_face(pixels: Pixels, quad: Floats, width: float) -> Pixels:
    size = round(width * HEIGHT), HEIGHT
    fineness = max(round(float(np.linalg.norm(quad[3] - quad[0])) / HEIGHT), 1)
    face = flattened(pixels, quad, (size[0] * fineness, size[1] * fineness))
    face = cv2.resize(face, size, interpolation=cv2.INTER_AREA)
    ink = 1 - np.minimum(face / _paper(face) * 1.02, 1)
    return np.asarray(255 - 255 * ink * _inside(face.shape)[..., None]).round().astype(np.uint8)


def ink_of(face: Pixels) -> Floats:
    """From 0 for paper to 1, for red and black alike."""
    return np.asarray(1 - face.min(2) / np.float32(255))
