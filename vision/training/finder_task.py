"""Teaches the finder where indices are and which way up."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from vision.arrays import Floats, Pixels
from vision.runtime import networks
from vision.scenes.camera import move, project
from vision.scenes.composition import TILE
from vision.scenes.rng import Rng
from vision.training import yolo
from vision.training.loop import Batch
from vision.training.tiles import TileSource, load_tile

_SIDE, _BATCH = 224, 12
_BOX_OVER_SPINE = 0.8


def findable(labels: Floats) -> Floats:
    """Half-covered indices count too, so that they can be offered as possible cards."""
    chosen: Floats = labels[(labels["rank_seen"] + labels["suit_seen"] >= 0.95) & (labels["rank_seen"] >= 0.3)]
    return chosen


def spines_of(labels: Floats) -> Floats:
    return np.stack([labels["top"], labels["bottom"]], 1)


def _view(rng: Rng, picture: Pixels, spines: Floats) -> tuple[Pixels, Floats]:
    """A part of the tile, shrunk, turned by quarters and tinted."""
    part = round(rng.uniform(0.62, 1) * TILE)
    left, top = rng.randint(0, TILE - part), rng.randint(0, TILE - part)
    view = cv2.resize(picture[top : top + part, left : left + part], (_SIDE * 2,) * 2)
    view = cv2.resize(view, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    quarters, middle = rng.randrange(4), (_SIDE - 1) / 2
    matrix = move(middle, middle, -quarters * np.pi / 2, _SIDE / part)
    matrix = matrix @ move(-left - (part - 1) / 2, -top - (part - 1) / 2)
    view = cv2.transform(np.rot90(view, quarters), np.diag(rng.arrays.normal(1, 0.05, 3) * rng.uniform(0.8, 1.3)))
    spines = project(matrix, spines).reshape(-1, 2, 2) if len(spines) else spines
    return view, spines[(np.abs(spines.mean(1) - middle) < middle).all(1)]


class FinderTask:
    name = "finder"

    def __init__(self) -> None:
        self.network = yolo.finder_network()
        self._criterion: Any = None

    def batch(self, rng: Rng, tiles: TileSource) -> Batch:
        loaded = (load_tile(tiles.path(rng.randrange(tiles.count))) for _ in range(_BATCH))
        views = [_view(rng, picture, spines_of(findable(labels))) for picture, labels in loaded]
        spines = torch.from_numpy(np.concatenate([spines for _, spines in views]) / _SIDE).float()
        sides = (spines[:, 1] - spines[:, 0]).norm(dim=1, keepdim=True) * _BOX_OVER_SPINE
        return {
            "img": torch.from_numpy(np.stack([view for view, _ in views])).permute(0, 3, 1, 2) / 255,
            "batch_idx": torch.arange(_BATCH).repeat_interleave(torch.tensor([len(each) for _, each in views])),
            "cls": torch.zeros(len(spines), 1),
            "bboxes": torch.cat([spines.mean(1), sides, sides], 1),
            "keypoints": spines,
        }

    def loss(self, batch: Batch) -> tuple[torch.Tensor, dict[str, float]]:
        # Made late, because it notes the device that the network is on.
        self._criterion = self._criterion or yolo.finder_loss(self.network)
        losses, figures = self._criterion(self.network(batch["img"]), batch)
        return losses.sum() / _BATCH, {name: float(value) for name, value in figures.items()}

    def export(self, path: Path) -> None:
        yolo.export(self.network, _SIDE, networks.METADATA[self.name], path)
