"""Collects what a finder wrongly finds, for the reader to learn to turn down."""

from pathlib import Path

import numpy as np

from vision.arrays import Floats, lengths
from vision.find.finder import find_spines
from vision.runtime.networks import OnnxRuntime
from vision.runtime.pictures import ArrayPicture
from vision.runtime.protocols import run_now
from vision.scenes.composition import TILE
from vision.scenes.progress import progress_bar
from vision.training.labels import near_any, on_jokers, spines_of
from vision.training.reader_task import FalseAlarms
from vision.training.tiles import Tiles

_ALARMS_PER_TILE = 8
_SMALL_SPINE = 30


def _in_tile(finder: OnnxRuntime, tiles: Tiles, number: int) -> dict[str, Floats]:
    pixels, labels = tiles.load(number)
    small = len(labels) and np.median(lengths(spines_of(labels))) < _SMALL_SPINE
    # Every third look is from too close, as the first look at a photo often is.
    side, zoom = (TILE, 0.75 if small else 0.5) if number % 3 else (200, 1.25)
    found = run_now(find_spines(finder, ArrayPicture(pixels), zoom, (0, 0, side, side)))
    true = {"output": spines_of(labels[labels["printed"]]), "corners": spines_of(labels[on_jokers(labels)])}
    return {
        name: np.reshape([spine for spine in each.spines if not near_any(spine, true[name])], (-1, 2, 2))[
            :_ALARMS_PER_TILE
        ]
        for name, each in found.items()
    }


def false_alarms(models: Path, tiles: Tiles, threads: int) -> FalseAlarms:
    finder = OnnxRuntime(models, ("finder",), threads)
    with progress_bar() as bar:
        numbers = bar.track(range(tiles.count), description="Collecting false alarms")
        return {tiles.path(number): _in_tile(finder, tiles, number) for number in numbers}
