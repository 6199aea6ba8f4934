"""Reads a YOLO-format card dataset. Its YAML is plain data: nothing in it is run, and nothing is fetched."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from vision.arrays import Floats
from vision.classes import CARDS, JOKER

_LARGEST_TEXT = 1_000_000
_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".heic", ".heif")
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king".split()
_WORDS = dict(zip(_RANK_WORDS, "a 2 3 4 5 6 7 8 9 10 j q k".split(), strict=True))
_WORDS |= {"spade": "s", "heart": "h", "diamond": "d", "club": "c", "♠": "s", "♥": "h", "♦": "d", "♣": "c", "of": ""}


class DatasetError(ValueError):
    """A dataset that cannot be used."""


@dataclass(frozen=True)
class Box:
    card: str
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


def _classes(names: Any, path: Path) -> dict[int, str]:
    numbered = dict(enumerate(names)) if isinstance(names, list) else names
    if not isinstance(numbered, dict) or not numbered or not all(str(key).isdecimal() for key in numbered):
        raise DatasetError(f'{path}: "names" must list the classes')
    if not all(isinstance(name, str | int) for name in numbered.values()):
        raise DatasetError(f'{path}: each of "names" must be a card, such as 10c or AS')
    if unknown := [str(name) for name in numbered.values() if not card_named(str(name))]:
        raise DatasetError(f"{path}: these names are not cards, such as 10c or AS: {', '.join(unknown[:8])}")
    return {int(key): card for key, name in numbered.items() if (card := card_named(str(name)))}


def _pictures(entry: str, root: str, path: Path) -> list[Path]:
    entry = entry.replace("\\", "/")
    # Roboflow writes ../train/images for a folder that lies beside the YAML.
    places = path.parent / entry.removeprefix("../"), path.parent / root / entry, path.parent / entry
    place = next((each for each in (places[1:] if root else ()) + places if each.exists()), None)
    if place is None:
        raise DatasetError(f"{path}: the training pictures, {entry}, are not there. Nothing is downloaded")
    if place.is_file():
        return [place.parent / line.strip().replace("\\", "/") for line in _text(place).splitlines() if line.strip()]
    return sorted(each for each in place.rglob("[!.]*") if each.suffix.lower() in _PICTURES)


def _labels_of(picture: Path) -> Path:
    parts = list(picture.with_suffix(".txt").parts)
    if "images" in parts:
        parts[len(parts) - 1 - parts[::-1].index("images")] = "labels"
    return Path(*parts)


def _box(line: str, classes: dict[int, str]) -> Box:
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


def _boxes(path: Path, classes: dict[int, str]) -> list[Box]:
    boxes = []
    for number, line in enumerate(_text(path).splitlines() if path.exists() else [], 1):
        try:
            boxes += [_box(line, classes)] if line.strip() else []
        except ValueError as error:
            raise DatasetError(f"{path}, line {number}: {error}") from error
    return boxes


def load_dataset(data: Path) -> dict[Path, list[Box]]:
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
    classes, root = _classes(record.get("names"), path), record.get("path")
    pictures = [each for entry in entries for each in _pictures(entry, root if isinstance(root, str) else "", path)]
    dataset = {picture: boxes for picture in pictures if (boxes := _boxes(_labels_of(picture), classes))}
    if not dataset:
        raise DatasetError(f"{path}: none of its {len(pictures)} training pictures has a labels file with a box")
    return dataset
