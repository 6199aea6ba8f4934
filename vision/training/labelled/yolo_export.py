"""Writes labelled hands as an Ultralytics detection dataset, with a box on each corner index."""

import json
from collections.abc import Sequence
from importlib.resources.abc import Traversable
from pathlib import Path

import numpy as np
from PIL import Image

from vision.arrays import Pixels
from vision.classes import CARDS
from vision.labels import Case
from vision.reader import crops
from vision.reader.photo.files import open_photo
from vision.training.labelled.hand_labels import HandLabeller, NamedIndex

_BOX = np.array([(-0.26, -0.55), (0.26, -0.55), (0.26, 0.55), (-0.26, 0.55)])
_VALIDATION_EVERY = 5


def _line(named: NamedIndex, pixels: Pixels) -> str:
    corners = ((named.index.centre + _BOX @ crops.frame(named.index.spine)) / pixels.shape[1::-1]).clip(0, 1)
    box = *(corners.min(0) + corners.max(0)) / 2, *np.ptp(corners, axis=0)
    return f"{CARDS.index(named.card)} {' '.join(f'{value:.6f}' for value in box)}\n"


def export_dataset(cases: Sequence[Case], models: Path, folder: Path) -> list[Traversable]:
    """Return the photos left out, whose cards could not be matched to their lists. `folder` must be new or empty."""
    if folder.exists() and any(folder.iterdir()):
        raise FileExistsError(f"{folder} is not empty")
    labeller, skipped, written = HandLabeller(models), [], 0
    for case in cases:
        pixels = open_photo(case.photo).pixels
        if not (indices := labeller.label(pixels, case)):
            skipped.append(case.photo)
            continue
        written += 1
        split = "train" if written % _VALIDATION_EVERY else "val"
        for kind in ("images", "labels"):
            (folder / kind / split).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / "images" / split / f"{written}.jpg", quality=92)
        (folder / "labels" / split / f"{written}.txt").write_text("".join(_line(each, pixels) for each in indices))
    if written:
        # Ultralytics insists on a validation set, however few the photos.
        validation = "val" if written >= _VALIDATION_EVERY else "train"
        (folder / "data.yaml").write_text(
            f"train: images/train\nval: images/{validation}\nnames: {json.dumps(CARDS)}\n"
        )
    return skipped
