"""Reads photos with OpenCV and ONNX Runtime."""

from dataclasses import replace
from pathlib import Path

from vision.options import ReadOptions
from vision.reader.photo.files import Photo
from vision.reader.pipeline import read_cards
from vision.reader.read import Adapter
from vision.reader.runtime.networks import OnnxRuntime
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.results import Reading
from vision.shipped import shipped_models


class CardReader:
    """Holds the models: the shipped ones, or those that `marriage train` left in a folder. Threads may share it."""

    def __init__(self, models: Path | None = None, *, adapter: Adapter | None = None) -> None:
        self.runtime, self._adapter = OnnxRuntime(models or shipped_models()), adapter

    def read(self, photo: Photo, expect: int | None = None) -> Reading:
        """`expect` is how many cards there should be. It settles close calls, and warns where it cannot."""
        return self.read_with(photo, ReadOptions(expect))

    def read_with(self, photo: Photo, options: ReadOptions, adapter: Adapter | None = None) -> Reading:
        """`adapter` stands in for the reader's own. The photo is best opened at `options.side`."""
        reading = run_now(read_cards(self.runtime, ArrayPicture(photo.pixels), options, adapter or self._adapter))
        return replace(reading, warnings=(*photo.warnings, *reading.warnings))
