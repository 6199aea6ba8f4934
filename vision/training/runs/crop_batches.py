"""Cuts and varies the crops that the reader and the joker model train on."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from vision.arrays import Floats, Pixels
from vision.reader import crops
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.training.runs.tiles import Tiles, load_tile
from vision.training.scenes.camera import greyscale
from vision.training.scenes.rng import Rng

FalseAlarms = Mapping[Path, Floats]
"""Spines or edges, for each tile."""
Examples = Callable[[Rng, Floats, Floats], Sequence[tuple[Floats, Any]]]
"""From a tile's labels and false alarms, each crop's transform and what is wanted for it."""


def tile_crops(rng: Rng, tiles: Tiles, alarms: FalseAlarms, examples: Examples) -> list[tuple[Pixels, Any]]:
    """The examples of one tile, picked at random."""
    pixels, labels = load_tile(path := rng.choice(tiles))
    if not (chosen := examples(rng, labels, alarms.get(path, np.empty((0, 2, 2))))):
        return []
    transforms, targets = zip(*chosen, strict=True)
    return list(zip(run_now(ArrayPicture(pixels).crops(np.array(transforms), crops.SIDE)), targets, strict=True))


def _varied(rng: Rng, crop: Pixels) -> Pixels:
    saturation = rng.uniform(0.55, 1.25)
    mix = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.arrays.normal(1, 0.05, (3, 1))
    crop = cv2.transform(crop, mix * rng.uniform(0.7, 1.15))
    if rng.odds(0.12):
        crop = cv2.GaussianBlur(crop, (5, 5), rng.uniform(0.5, 1.2))
    return greyscale(crop) if rng.odds(0.1) else crop


def varied_batch(rng: Rng, pictures: Sequence[Pixels]) -> torch.Tensor:
    """Each tile is seen many times, so its colours and sharpness change from one time to the next."""
    return torch.from_numpy(crops.standardised([_varied(rng, crop) for crop in pictures]))
