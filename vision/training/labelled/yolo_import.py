"""Reads a YOLO-format card dataset. Its YAML is plain data: nothing in it is run, and nothing is fetched."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from vision.arrays import Floats
from vision.classes import CARDS, JOKER

_LARGEST_TEXT = 1_000_000
_MOST_NAMED = 8
_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic", ".heif")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()
_WORDS = dict(zip(_RANK_WORDS, "a 2 3 4 5 6 7 8 9 10 j q k".split(), strict=True))
_WORDS |= {"spade": "s", "heart": "h", "diamond": "d", "club": "c", "♠": "s", "♥": "h", "♦": "d", "♣": "c", "of": ""}
_WORDS |= {"trefoil": "c", "clover": "c", "pike": "s", "tile": "d"}  # the French suits, translated


class DatasetError(ValueError):
    """A dataset that cannot be used."""


@dataclass(frozen=True)
class Box:
    card: str | None
    """None for a class that is no card, though its box may hold one."""
    corners: Floats
    """The top left and the bottom right, as fractions of the picture."""


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > _LARGEST_TEXT:
            raise DatasetError(f"{path}: over {_LARGEST_TEXT // 10**6} MB")
        data = path.read_bytes()
        return data.decode(json.detect_encoding(data), "replace")
    except OSError as error:
        raise DatasetError(f"{path}: {error.strerror}") from error


def card_named(name: str) -> str | None:
    """From `10c`, `AS`, `Td`, `h7`, `queen of hearts` or `red joker`."""
    if "joker" in name.lower():
        return JOKER
    short = re.sub(f"({'|'.join(_WORDS)})(s\\b)?", lambda word: _WORDS[word[1]], name.lower().replace("_", " "))
    short = re.sub(r"[\W_]", "", short).upper().replace("T", "10")
    return next((each for each in (short, short[1:] + short[:1]) if each in CARDS), None)


def _classes(names: Any, path: Path, warn: Callable[[str], None]) -> dict[int, str | None]:
    """Each class's card, or None where it is not one."""
    numbered = dict(enumerate(names)) if isinstance(names, list) else names
    if not isinstance(numbered, dict) or not numbered or not all(str(key).isdecimal() for key in numbered):
        raise DatasetError(f'{path}: "names" must list the classes')
    if any(isinstance(name, list | dict) for name in numbered.values()):
        raise DatasetError(f'{path}: each of "names" must be a card, such as 10c or AS')
    cards = {int(key): card_named(str(name)) for key, name in numbered.items()}
    unknown = [str(name) for key, name in numbered.items() if not cards[int(key)]]
    named = ", ".join(unknown[:_MOST_NAMED]) + (", …" if unknown[_MOST_NAMED:] else "")
    if not any(cards.values()):
        raise DatasetError(f"{path}: none of its names is a card, such as 10c or AS: {named}")
    if unknown:
        warn(f"{path}: these classes are not cards, and are left out: {named}")
    return cards


def _pictures(entry: str, root: str, path: Path) -> list[Path]:
    entry = entry.replace("\\", "/")
    # An export names its folder as it lay elsewhere: ../train/images, Name-4/train/images, /content/train/images.
    parts = [part for part in entry.split("/") if part not in ("", ".", "..")]
    tails = [path.parent.joinpath(*parts[start:]) for start in range(len(parts))]
    as_written = [path.parent / root / entry, path.parent / entry]
    places = (tails[:1] if entry.startswith("../") and not root else []) + as_written + (tails[:-1] or tails)
    if (place := next((each for each in places if os.path.exists(each)), None)) is None:  # noqa: PTH110 (any name)
        raise DatasetError(f"{path}: the training pictures, {entry}, are not there. Nothing is downloaded")
    if place.is_file():
        return [place.parent / line.strip().replace("\\", "/") for line in _text(place).splitlines() if line.strip()]
    return sorted(each for each in place.rglob("[!.]*") if each.suffix.lower() in _PICTURES)


def _labels_of(picture: Path) -> Path:
    parts = list(picture.with_suffix(".txt").parts)
    if "images" in parts:
        parts[len(parts) - 1 - parts[::-1].index("images")] = "labels"
    return Path(*parts)


def _box(line: str, classes: dict[int, str | None]) -> Box:
    """A box, or the box round an oriented one or a polygon."""
    number, *values = map(float, line.split())
    if not number.is_integer() or int(number) not in classes:
        raise ValueError(f"class {number:g} has no name")
    if len(values) < 4 or len(values) % 2 or not all(-0.05 <= value <= 1.05 for value in values):
        raise ValueError("expected a class, then x, y, width and height between 0 and 1")
    points = np.reshape(values, (-1, 2))
    if len(points) == 2:
        points = points[0] + np.outer([-0.5, 0.5], points[1])
    return Box(classes[int(number)], np.array([points.min(0), points.max(0)]))


def _boxes(path: Path, classes: dict[int, str | None]) -> list[Box]:
    boxes = []
    for number, line in enumerate(_text(path).splitlines() if path.exists() else [], 1):
        try:
            boxes += [_box(line, classes)] if line.strip() else []
        except ValueError as error:
            raise DatasetError(f"{path}, line {number}: {error}") from error
    return boxes


def load_dataset(data: Path, warn: Callable[[str], None] = lambda _: None) -> dict[Path, list[Box]]:
    """The training pictures that have boxes. `data` is the YAML, or the folder that holds `data.yaml`."""
    path = data / "data.yaml" if data.is_dir() else data
    try:
        record = yaml.safe_load(_text(path))
    except DatasetError:
        raise
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise DatasetError(f"{path}: not plain YAML ({' '.join(str(error).split())})") from error
    entries = record.get("train") if isinstance(record, dict) else None
    entries = [entries] if isinstance(entries, str) else entries
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise DatasetError(f'{path}: "train" must name the folder of training pictures')
    classes, root = _classes(record.get("names"), path, warn), record.get("path")
    pictures = [each for entry in entries for each in _pictures(entry, root if isinstance(root, str) else "", path)]
    labelled = {picture: _boxes(_labels_of(picture), classes) for picture in pictures}
    dataset = {picture: boxes for picture, boxes in labelled.items() if any(box.card for box in boxes)}
    if not dataset:
        raise DatasetError(f"{path}: none of its {len(pictures)} training pictures has a labels file with a box")
    return dataset
