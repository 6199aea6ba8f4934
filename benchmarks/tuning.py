"""Shows how each tuned constant was chosen: moves it down and up, and counts the errors that follow.

    python -m benchmarks.validation_hands ASSETS HANDS
    python -m benchmarks.tuning HANDS [NAME ...]

A constant stays where neither move lowers the cost. Each hand is read with its count and without, and every fifth also
as a mirror image, without colour, and with a count that is one too high.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import numpy as np

from vision import open_photo
from vision.arrays import Floats, logit, sigmoid
from vision.labels import Case, load_cases
from vision.options import ReadOptions
from vision.reader import tuning
from vision.reader.pipeline import read_cards
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import Role, run_now
from vision.shipped import shipped_models

COSTS = {"sure but wrong": 10, "wrong": 3, "doubtful": 0.2, "warnings": 0.2, "megapixels": 0.1}
"""A confirmed error moves money; a doubt is one tap; a megapixel through a model is about half a second on a phone."""
_GENTLE = ("_SIDE", "_PIXELS", "_RANGE", "_BRIGHTNESS", "_SHARPNESS")
"""Sizes and levels move by a fifth. The other constants are halved and doubled, as odds if they are probabilities."""


class RememberingRuntime(OnnxRuntime):
    """Most moves leave the models' inputs as they were."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.pixels = 0
        self.known: dict[tuple[object, ...], Mapping[str, Floats]] = {}

    async def run(self, role: Role, inputs: Mapping[str, Floats]) -> Mapping[str, Floats]:
        images = inputs["images"]
        self.pixels += images.size // 3
        if (key := (role, images.shape, zlib.crc32(images.data))) not in self.known:
            self.known[key] = await super().run(role, inputs)
        return self.known[key]


@dataclass(frozen=True)
class Trial:
    case: Case
    picture: ArrayPicture
    options: ReadOptions


def trials(case: Case, varied: bool) -> Iterator[Trial]:
    pixels = open_photo(case.photo).pixels
    picture, counted = ArrayPicture(pixels), ReadOptions(case.expect)
    yield Trial(case, picture, counted)
    yield Trial(case, picture, ReadOptions())
    if varied:
        yield Trial(case, ArrayPicture(pixels[:, ::-1].copy()), counted)
        yield Trial(case, ArrayPicture(np.repeat(pixels.mean(2, keepdims=True).astype(np.uint8), 3, 2)), counted)
        yield Trial(case, picture, ReadOptions(sizes=(case.cards.total() + 1,)))


def errors(runtime: RememberingRuntime, trial: Trial) -> Counter[str]:
    runtime.pixels = 0
    reading = run_now(read_cards(runtime, trial.picture, trial.options))
    read = Counter(card.card for card in reading.cards)
    sure = Counter(card.card for card in reading.cards if not card.doubtful)
    allowed = trial.case.cards + trial.case.optional
    counts = (sure - allowed).total(), (trial.case.cards - read).total() + (read - allowed).total()
    doubts = (read - sure).total(), len(reading.warnings)
    return Counter(dict(zip(COSTS, (*counts, *doubts, runtime.pixels / 1e6), strict=True)))


def moves(name: str) -> tuple[float, float]:
    value = getattr(tuning, name)
    if any(part in name for part in _GENTLE) and value > 0.2:
        return value / 1.2, value * 1.2
    if 0 < value < 1:
        return float(sigmoid(logit(value) - np.log(2))), float(sigmoid(logit(value) + np.log(2)))
    return (value // 2 if isinstance(value, int) else value / 2), value * 2


def cost(counts: Counter[str]) -> float:
    return sum(weight * counts[kind] for kind, weight in COSTS.items())


def main() -> None:
    constants = [name for name in vars(tuning) if name.isupper()]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="the constants to move; all of them by default")
    parser.add_argument("--models", type=Path, default=shipped_models())
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(constants):
        parser.error(f"vision/reader/tuning.py has no {', '.join(sorted(unknown))}")
    runtime, shipped = RememberingRuntime(arguments.models), Counter[str]()
    moved = {(name, value): Counter[str]() for name in arguments.names or constants for value in moves(name)}
    for number, case in enumerate(load_cases(arguments.labels)):
        runtime.known.clear()
        for trial in trials(case, varied=number % 5 == 0):
            shipped.update(errors(runtime, trial))
            for (name, value), counts in moved.items():
                with mock.patch.object(tuning, name, value):
                    counts.update(errors(runtime, trial))
    print(f"As shipped: cost {cost(shipped):.1f};", ", ".join(f"{shipped[kind]:.0f} {kind}" for kind in COSTS))
    for (name, value), counts in moved.items():
        changes = (f"{change:+} {kind}" for kind in COSTS if (change := round(counts[kind] - shipped[kind])))
        step = f"{getattr(tuning, name):.3g} to {value:.3g}"
        print(f"{name:30} {step:18} {cost(counts) - cost(shipped):+7.1f}  {', '.join(changes)}")


if __name__ == "__main__":
    main()
