"""The reader's `Runtime` and `Picture` in a browser. `shell/reader-worker.js` is their other half."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vision.arrays import Floats, Pixels
from vision.decks import TaughtDeck
from vision.decks.adapter import recall_if_sound
from vision.errors import ModelError
from vision.options import ReadOptions
from vision.reader.pipeline import read_cards
from vision.reader.runtime.protocols import Box, Role
from vision.results import Notice
from webapp.hosts.phone.task import Ask, BrowserError
from webapp.web.host import STORED_SIDE, ReadPhoto

_names = itertools.count()


def _flat(array: Floats, kind: type[np.floating[Any]]) -> memoryview:
    return np.ascontiguousarray(array, kind).reshape(-1).data


async def load_model(name: str, content: bytes) -> None:
    try:
        await Ask("load", name, content)
    except BrowserError as error:
        raise ModelError(f"{Path(name).name}: cannot be loaded ({error})") from error


class BrowserRuntime:
    def __init__(self, deck: TaughtDeck) -> None:
        self._deck = deck

    async def run(self, role: Role, inputs: Mapping[str, Floats]) -> Mapping[str, Floats]:
        tensors = {name: {"shape": array.shape, "data": _flat(array, np.float32)} for name, array in inputs.items()}
        outputs = await Ask("run", await self._model(role), tensors)
        return {name: np.frombuffer(each["data"], np.float32).reshape(each["shape"]) for name, each in outputs.items()}

    async def _model(self, role: Role) -> str:
        """The worker knows a shipped model by its role, and a taught one by its path, whose file never changes."""
        if role == "jokers" or not self._deck.has_models:
            return role
        path = self._deck.models / f"{role}.onnx"
        if not await Ask("has", str(path)):
            await load_model(str(path), path.read_bytes())
        return str(path)


class BrowserPicture:
    def __init__(self, name: str, size: tuple[int, int], cut_short: bool) -> None:
        self.name, self.size, self.cut_short = name, size, cut_short

    @classmethod
    async def decode(cls, photo: bytes | str, side: int) -> "BrowserPicture":
        """`photo` is a file's contents, or the stand-in for one that the page holds."""
        name = str(next(_names))
        decoded = await Ask("decode", name, photo, {"side": side, "stored": STORED_SIDE})
        return cls(name, tuple(decoded["size"]), decoded["cut_short"])

    async def resized(self, box: Box, size: tuple[int, int]) -> Pixels:
        pixels = await Ask("resized", self.name, [float(edge) for edge in box], [int(length) for length in size])
        return np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4)

    async def crops(self, transforms: Floats, side: int) -> Pixels:
        pixels = await Ask("crops", self.name, _flat(transforms, np.float64), side) if len(transforms) else b""
        return np.frombuffer(pixels, np.uint8).reshape(len(transforms), side, side, 4)

    async def close(self) -> None:
        await Ask("close", self.name)


async def read_photo(photo: bytes | str, options: ReadOptions, deck: TaughtDeck) -> ReadPhoto:
    picture = await BrowserPicture.decode(photo, options.side)
    stored = await Ask("jpeg", picture.name)  # first, while the models have not yet taken their memory
    reading = await read_cards(BrowserRuntime(deck), picture, options, recall_if_sound(deck))
    await picture.close()
    if picture.cut_short:
        reading = replace(reading, warnings=(Notice("truncated"), *reading.warnings))
    return ReadPhoto(reading, bytes(stored["data"]), *stored["size"])
