"""The reader's `Runtime` and `Picture` in a browser. `shell/reader-worker.js` is their other half."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from vision.arrays import Floats, Pixels
from vision.decks import TaughtDeck
from vision.decks.adapter import recall_if_sound
from vision.errors import MAX_BYTES, ModelError, PhotoError, PhotoFault
from vision.options import ReadOptions
from vision.reader.photo import metadata
from vision.reader.pipeline import read_cards
from vision.reader.runtime.protocols import Box, Role
from vision.results import Notice
from webapp.hosts.phone.errors import BrowserError, NoHeic
from webapp.hosts.phone.task import Ask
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
    def __init__(self, name: str, size: tuple[int, int]) -> None:
        self.name, self.size = name, size

    @classmethod
    async def decode(cls, data: bytes, side: int) -> "BrowserPicture":
        name = str(next(_names))
        width, height = await Ask("decode", name, data, {"side": side, "stored": STORED_SIDE})
        return cls(name, (width, height))

    async def resized(self, box: Box, size: tuple[int, int]) -> Pixels:
        pixels = await Ask("resized", self.name, [float(edge) for edge in box], [int(length) for length in size])
        return np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4)

    async def crops(self, transforms: Floats, side: int) -> Pixels:
        pixels = await Ask("crops", self.name, _flat(transforms, np.float64), side) if len(transforms) else b""
        return np.frombuffer(pixels, np.uint8).reshape(len(transforms), side, side, 4)

    async def close(self) -> None:
        await Ask("close", self.name)


async def read_photo(data: bytes, name: str, options: ReadOptions, deck: TaughtDeck) -> ReadPhoto:
    try:
        adapter = recall_if_sound(deck)
        picture, warnings = await _opened(data, name, options.side)
        reading = await read_cards(BrowserRuntime(deck), picture, options, adapter)
        stored = await Ask("jpeg", picture.name)
        await picture.close()
    except BrowserError as error:
        raise ModelError(str(error)) from error
    reading = replace(reading, warnings=(*warnings, *reading.warnings))
    return ReadPhoto(reading, bytes(stored["data"]), *stored["size"])


async def _opened(data: bytes, name: str, side: int) -> tuple[BrowserPicture, tuple[Notice, ...]]:
    if not data:
        raise PhotoError(name, "empty")
    if len(data) > MAX_BYTES:
        raise PhotoError(name, "too_many_bytes")
    bare = metadata.strip(data)
    fault = "not_an_image"
    # The file itself comes first, since its metadata says which way is up.
    for content in (data + b"\xff\xd9" if bare.cut_short else data, bare.data):
        try:
            return await BrowserPicture.decode(content, side), (Notice("truncated"),) * bare.cut_short
        except BrowserError as error:
            if error.name != "PhotoError":
                raise
            fault = str(error)
    if fault == "not_an_image" and data.startswith((metadata.JPEG_START, metadata.PNG_START)):
        fault = "damaged"
    if fault != "too_many_pixels" and data[4:12] in (b"ftypheic", b"ftypheix", b"ftypmif1"):
        raise NoHeic
    raise PhotoError(name, cast(PhotoFault, fault))
