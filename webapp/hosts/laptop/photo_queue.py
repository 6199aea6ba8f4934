"""Reads uploaded photos, one at a time, with a bounded queue."""

import io
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Protocol, TypeVar

from PIL import Image

from vision import CardReader, Photo, Reading, decode_photo
from vision.photo.files import MAX_BYTES
from webapp.web.refusal import Busy
from webapp.words.i18n import _

MAX_WAITING = 8
STORED_SIDE = 2000
_DECKS_IN_MEMORY = 4

_Found = TypeVar("_Found")


class Reader(Protocol):
    def read(self, photo: Photo, expect: int | None = None) -> Reading: ...


@dataclass(frozen=True)
class ReadPhoto:
    """A reading, and the small copy of its photo that is kept."""

    reading: Reading
    jpeg: bytes
    width: int
    height: int


class PhotoQueue:
    def __init__(self, reader: Reader | None) -> None:
        self._reader = reader
        self._load = lru_cache(_DECKS_IN_MEMORY)(CardReader)
        self._places = threading.BoundedSemaphore(MAX_WAITING)
        # One thread does all the decoding: a huge photo takes most of a gigabyte, and the
        # allocator keeps what each thread has once used.
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="photos")

    def examine(self, upload: IO[bytes], name: str, look: Callable[[Photo], _Found]) -> _Found:
        """Decode the upload and `look` at it, when its turn comes."""
        if not self._places.acquire(blocking=False):
            raise Busy(_("{n} photos are already waiting to be read. Try again in a few seconds.", n=MAX_WAITING))
        try:
            return self._worker.submit(lambda: look(decode_photo(upload.read(MAX_BYTES + 1), name))).result()
        finally:
            self._places.release()

    def read(self, upload: IO[bytes], name: str, expect: int | None, models: Path | None = None) -> ReadPhoto:
        """`models` are a taught deck's."""
        return self.examine(upload, name, lambda photo: self._read(photo, expect, models))

    def _read(self, photo: Photo, expect: int | None, models: Path | None) -> ReadPhoto:
        # Loaded only now, so that scores can be kept even if the models are broken.
        reader = self._reader if self._reader and not models else self._load(models)
        reading = reader.read(photo, expect=expect)
        image = Image.fromarray(photo.pixels)
        image.thumbnail((STORED_SIDE, STORED_SIDE), Image.Resampling.BILINEAR)
        return ReadPhoto(reading, bare_jpeg(image, 80), image.width, image.height)


def bare_jpeg(image: Image.Image, quality: int) -> bytes:
    """For an image made from bare pixels, so that the location and all other metadata stay behind."""
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=quality)
    return jpeg.getvalue()
