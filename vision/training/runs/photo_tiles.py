"""Cuts training tiles out of real photos: labelled hands, and the pictures of a dataset."""

import math
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS
from vision.reader.detection import Detection
from vision.reader.photo.files import open_photo
from vision.reader.read import IndexReader
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import Runtime, run_now
from vision.training.labelled.hand_labels import NamedIndex
from vision.training.labelled.yolo_import import Box, DatasetError
from vision.training.runs.tiles import save_tile
from vision.training.scenes.composition import LABEL, TILE
from vision.training.scenes.progress import tracked
from vision.training.scenes.rng import Rng

_CARD_OVER_SPANS = np.array([(-0.13, -0.17), (1.13, -0.17), (-0.13, 1.17)])
_TURNS = np.radians(np.arange(0, 180, 30))
_INDICES_PER_TILE, _MOST_TILES = 6, 6
_LEAST_USED = 0.3


def _corners(index: Detection) -> Floats:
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


def _index_in(reader: IndexReader, corners: Floats, card: str) -> Detection | None:
    """A box does not say which way up its index lies, so the reader tries each way."""
    middle, size = corners.mean(0), np.ptp(corners, axis=0)
    if size.max() < 8:
        return None
    downs = np.column_stack([np.sin(_TURNS), np.cos(_TURNS)])
    # The longest index, about half as wide as it is long, that fits the box at each turn.
    lengths = (size / (np.abs(downs) + 0.45 * np.abs(downs[:, ::-1]))).min(1) * 0.92
    halves = (downs * lengths[:, None] / 2)[np.argsort(-lengths)[:3]]
    spines = np.array([(middle - way * half, middle + way * half) for half in halves for way in (1, -1)])
    found = [index for spine in spines for index in run_now(reader.read([Detection(spine, score=0.2)]))]
    fitting = [
        index
        for index in found
        if index.real > 0.5 and (np.abs(index.centre - middle) < size * 0.3).all() and index.length > size.max() / 2
    ]
    return max(fitting, key=lambda index: index.real * (index.names[CARDS.index(card)] + 0.02), default=None)


def locate(runtime: Runtime, pixels: Pixels, boxes: Sequence[Box]) -> tuple[Pixels, list[NamedIndex]]:
    """The indices, and the picture with the other boxes painted out: left in, they would be taught as not indices."""
    reader, painted, indices = IndexReader(runtime, ArrayPicture(pixels)), pixels.copy(), []
    for box in boxes:
        corners = box.corners.clip(0, 1) * pixels.shape[1::-1]
        if box.card and (index := _index_in(reader, corners, box.card)):
            indices.append(NamedIndex(box.card, replace(index, legible=1)))
        else:
            (left, top), (right, bottom) = corners.round().astype(int)
            painted[top:bottom, left:right] = 200
    return painted, indices


def dataset_tiles(dataset: Mapping[Path, Sequence[Box]], runtime: Runtime, folder: Path) -> list[Path]:
    """Each picture's count of indices is noted once its tiles are whole, so that the work can stop and go on."""
    folder.mkdir(parents=True, exist_ok=True)
    used = 0
    for number, (picture, boxes) in enumerate(tracked(dataset.items(), "Reading the dataset")):
        note = folder / f"{number:06}.txt"
        if not note.exists() or not note.read_text():
            pixels, indices = locate(runtime, open_photo(picture).pixels, boxes)
            count = min(math.ceil(len(indices) / _INDICES_PER_TILE), _MOST_TILES)
            save_photo_tiles(note.with_suffix(""), pixels, indices, count)
            note.write_text(str(len(indices)))
        used += int(note.read_text())
    if used < _LEAST_USED * (total := sum(map(len, dataset.values()))):
        raise DatasetError(
            f"{next(iter(dataset)).parent}: only {used} of {total} boxes hold an index. "
            "Boxes must be on the corner indices, not round whole cards"
        )
    print(f"Using {used} of the dataset's {total} boxes.", file=sys.stderr)
    return sorted(folder.glob("*.npz"))
