"""Drawn training scenes on disk: one file each, so that drawing can stop and go on."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.training.scenes.assets import Assets
from vision.training.scenes.composition import training_tile
from vision.training.scenes.progress import progress_bar
from vision.training.scenes.rng import Rng


class TileSource(Protocol):
    @property
    def count(self) -> int: ...

    def path(self, number: int) -> Path: ...


def save_tile(path: Path, picture: Pixels, labels: Floats, rng: Rng) -> None:
    quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 95)]
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), quality)[1]
    partial = path.with_suffix(f".partial-{os.getpid()}")
    with partial.open("wb") as file:
        np.savez(file, jpeg=jpeg, labels=labels)
    partial.replace(path)


def load_tile(path: Path) -> tuple[Pixels, Floats]:
    with np.load(path) as stored:
        picture = cv2.imdecode(stored["jpeg"], cv2.IMREAD_COLOR_RGB)
        if picture is None:
            raise ValueError(f"{path} is damaged: delete it, and it will be drawn again")
        return picture, stored["labels"]


@dataclass(frozen=True)
class TileFiles:
    """Tiles from anywhere. One that is listed twice is seen twice as often."""

    paths: Sequence[Path]

    @property
    def count(self) -> int:
        return len(self.paths)

    def path(self, number: int) -> Path:
        return self.paths[number]


@dataclass(frozen=True)
class Tiles:
    folder: Path
    count: int
    seed: str
    assets: Assets

    def path(self, number: int) -> Path:
        return self.folder / f"{number:06}.npz"

    def draw_missing(self, workers: int) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        missing = [number for number in range(self.count) if not self.path(number).exists()]
        pool = ProcessPoolExecutor(workers, get_context("spawn"), cv2.setNumThreads, (0,))
        with pool, progress_bar() as bar:
            for _ in bar.track(pool.map(self._draw, missing, chunksize=20), len(missing), description="Drawing"):
                pass

    def _draw(self, number: int) -> None:
        rng = Rng(f"{self.seed}/{number}")
        save_tile(self.path(number), *training_tile(rng, self.assets), rng)

    def load(self, number: int) -> tuple[Pixels, Floats]:
        return load_tile(self.path(number))
