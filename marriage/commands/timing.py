"""A reading, with the time that `read` and `evaluate` report for it."""

import time
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vision import CardReader, Photo, Reading
    from vision.options import ReadOptions


def timed_read(
    reader: "CardReader", path: Traversable | str, options: "ReadOptions"
) -> tuple["Photo", "Reading", float]:
    """The seconds run from the file to its cards."""
    from vision import open_photo

    start = time.perf_counter()
    photo = open_photo(path, options.side)
    return photo, reader.read_with(photo, options), time.perf_counter() - start
