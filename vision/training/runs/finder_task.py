"""Trains the finder: where indices are and which way up, and where one would be on a joker that has none."""

from typing import Any

import cv2
import numpy as np
import torch

from vision.arrays import Floats, Pixels, lengths
from vision.training.runs import yolo
from vision.training.runs.loop import Batch, Task
from vision.training.runs.tiles import Tiles, load_tile, on_jokers, showing, spines_of
from vision.training.scenes.camera import greyscale, move, project
from vision.training.scenes.composition import TILE
from vision.training.scenes.rng import Rng

_SIDE, _BATCH = 224, 12
_BOX_OVER_SPINE = 0.8
_LEAST_SPINE = 34
"""A tile whose indices are smaller than this is looked at from nearer."""


def _view(rng: Rng, picture: Pixels, labels: Floats) -> tuple[Pixels, Floats, Floats]:
    """A part of the tile, shrunk, turned by quarters and tinted, with its spines and their classes."""
    labels = showing(labels[labels["printed"] | on_jokers(labels)])
    spines = spines_of(labels)
    nearer = np.clip(np.median(lengths(spines)) / _LEAST_SPINE, 0.72, 1) if len(spines) else 1
    part = round(rng.uniform(0.62, 1) * TILE * nearer)
    left, top = rng.randint(0, TILE - part), rng.randint(0, TILE - part)
    view = cv2.resize(picture[top : top + part, left : left + part], (_SIDE * 2,) * 2)
    view = cv2.resize(view, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    quarters, middle = rng.randrange(4), (_SIDE - 1) / 2
    matrix = move(middle, middle, -quarters * np.pi / 2, _SIDE / part)
    matrix = matrix @ move(-left - (part - 1) / 2, -top - (part - 1) / 2)
    view = cv2.transform(np.rot90(view, quarters), np.diag(rng.arrays.normal(1, 0.05, 3) * rng.uniform(0.8, 1.3)))
    spines = project(matrix, spines).reshape(-1, 2, 2) if len(spines) else spines
    inside = (np.abs(spines.mean(1) - middle) < middle).all(1)
    return greyscale(view) if rng.odds(0.06) else view, spines[inside], ~labels["printed"][inside]


class FinderTask(Task):
    name = "finder"

    def __init__(self) -> None:
        self.network = yolo.finder_network()
        self._criterion: Any = None

    def batch(self, rng: Rng, tiles: Tiles) -> Batch:
        loaded = (load_tile(rng.choice(tiles)) for _ in range(_BATCH))
        views, each_spines, classes = zip(*(_view(rng, *tile) for tile in loaded), strict=True)
        spines = torch.from_numpy(np.concatenate(each_spines) / _SIDE).float()
        sides = (spines[:, 1] - spines[:, 0]).norm(dim=1, keepdim=True) * _BOX_OVER_SPINE
        return {
            "img": torch.from_numpy(np.stack(views)).permute(0, 3, 1, 2) / 255,
            "batch_idx": torch.arange(_BATCH).repeat_interleave(torch.tensor([len(each) for each in each_spines])),
            "cls": torch.from_numpy(np.concatenate(classes)).float()[:, None],
            "bboxes": torch.cat([spines.mean(1), sides, sides], 1),
            "keypoints": spines,
        }

    def loss(self, batch: Batch) -> tuple[torch.Tensor, Batch]:
        # Made late, because it notes the device that the network is on.
        self._criterion = self._criterion or yolo.finder_loss(self.network)
        losses, figures = self._criterion(yolo.finder_predictions(self.network, batch["img"]), batch)
        return losses.sum() / _BATCH, dict(figures)
