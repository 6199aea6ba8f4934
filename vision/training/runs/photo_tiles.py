"""Cuts training tiles out of a real photo whose indices are known."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS
from vision.reader.read.index import Index
from vision.reader.runtime.pictures import ArrayPicture
from vision.training.labelled.hand_labels import NamedIndex
from vision.training.runs.tiles import save_tile
from vision.training.scenes.composition import LABEL, TILE
from vision.training.scenes.rng import Rng

_CARD_OVER_SPANS = np.array([(-0.13, -0.17), (1.13, -0.17), (-0.13, 1.17)])


def _corners(index: Index) -> Floats:
    left_index = index.centre - index.across * (index.right > 0.5)
    return np.asarray(left_index + _CARD_OVER_SPANS @ np.array([index.across, index.along]))


def _labels(indices: Sequence[NamedIndex], zoom: float, shift: Floats) -> Floats:
    """A photo's labels do not give a card's shape, so the reader's own view of that is kept."""
    labels = []
    for owner, named in enumerate(indices):
        index = named.index
        spine = index.spine * zoom + shift
        seen = np.asarray(((spine >= 0) & (spine < TILE)).all(1)) * (1 if index.legible > 0.5 else 0.55)
        if seen.any():
            shape = *spine, index.across * zoom, index.along * zoom, _corners(index) * zoom + shift
            labels.append((owner, CARDS.index(named.card), True, index.right > 0.5, *shape, *seen))
    return np.array(labels, LABEL)


def save_photo_tiles(stem: Path, pixels: Pixels, indices: Sequence[NamedIndex], count: int) -> list[Path]:
    """Each tile lies about one of the indices, at the scale of the drawn scenes."""
    rng, pyramid = Rng(stem.name), ArrayPicture(pixels)
    paths = [stem.with_name(f"{stem.name}-{number}.npz") for number in range(count)]
    for path in paths:
        index = rng.choice(indices).index
        zoom = rng.log_uniform(32, 60) / index.length
        shift = rng.arrays.uniform(0.25, 0.75, 2) * TILE - index.centre * zoom
        picture, shrunk = pyramid.near(zoom)
        matrix = np.column_stack([np.eye(2) * zoom * shrunk, shift + zoom * (shrunk - 1) / 2])
        save_tile(path, cv2.warpAffine(picture, matrix, (TILE, TILE)), _labels(indices, zoom, shift), rng)
    return paths
