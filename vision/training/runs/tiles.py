"""Training scenes on disk, one file each so that drawing can stop and go on, and what is asked of their labels."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Floats, Pixels, lengths
from vision.classes import JOKER
from vision.training.scenes.assets import Assets
from vision.training.scenes.composition import FACES, training_tile
from vision.training.scenes.progress import tracked
from vision.training.scenes.rng import Rng

Tiles = Sequence[Path]
"""One that is listed twice is seen twice as often."""


def save_tile(path: Path, picture: Pixels, labels: Floats, rng: Rng) -> None:
    quality = [cv2.IMWRITE_JPEG_QUALITY, rng.randint(45, 95)]
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), quality)[1]
    part = path.with_suffix(f".part-{os.getpid()}")
    with part.open("wb") as file:
        np.savez(file, jpeg=jpeg, labels=labels)
    part.replace(path)


def load_tile(path: Path) -> tuple[Pixels, Floats]:
    with np.load(path) as stored:
        picture = cv2.imdecode(stored["jpeg"], cv2.IMREAD_COLOR_RGB)
        if picture is None:
            raise ValueError(f"{path} is damaged: delete it, and it will be drawn again")
        return picture, stored["labels"]


def _draw(seed: str, assets: Assets, path: Path) -> None:
    rng = Rng(f"{seed}/{int(path.stem)}")
    save_tile(path, *training_tile(rng, assets), rng)


def drawn_tiles(folder: Path, count: int, seed: str, assets: Assets, workers: int) -> Tiles:
    """Draws those that are not there yet."""
    folder.mkdir(parents=True, exist_ok=True)
    tiles = [folder / f"{number:06}.npz" for number in range(count)]
    missing = [path for path in tiles if not path.exists()]
    with ProcessPoolExecutor(workers, get_context("spawn"), cv2.setNumThreads, (0,)) as pool:
        list(tracked(pool.map(partial(_draw, seed, assets), missing, chunksize=20), "Drawing", len(missing)))
    return tiles


def showing(labels: Floats) -> Floats:
    """Half-covered indices count too, so that they can be offered as possible cards."""
    return np.asarray(labels[(labels["rank_seen"] + labels["suit_seen"] >= 0.95) & (labels["rank_seen"] >= 0.3)])


def on_jokers(labels: Floats) -> Floats:
    return np.asarray(labels["card"] == FACES.index(JOKER))


def spines_of(labels: Floats) -> Floats:
    return np.stack([labels["top"], labels["bottom"]], 1)


def near_any(spine: Floats, others: Floats) -> bool:
    """Whether the spine is close enough to one of the others to be a sloppy find of it."""
    return bool((np.linalg.norm(others - spine, axis=2).mean(1) < 0.33 * lengths(others)).any())
