"""Reads uploaded photos, one at a time, with a bounded queue."""

import io
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import IO, Protocol, TypeVar

from PIL import Image

from vision import CardReader, Photo, Reading, decode_photo
from vision.decks import TaughtDeck
from vision.errors import MAX_BYTES
from vision.options import ReadOptions
from webapp.web.host import STORED_SIDE, ReadPhoto
from webapp.web.refusal import Busy
from webapp.words.i18n import _

_DECKS_IN_MEMORY = 4

_Found = TypeVar("_Found")


class Reader(Protocol):
    def read(self, photo: Photo, expect: int | None = None) -> Reading: ...


class PhotoQueue:
    def __init__(self, reader: Reader | None, most_waiting: int) -> None:
        self._reader, self._most_waiting = reader, most_waiting
        self._load = lru_cache(_DECKS_IN_MEMORY)(CardReader)
        self._places = threading.BoundedSemaphore(most_waiting)
        # One thread does all the decoding: a huge photo takes most of a gigabyte, and the
        # allocator keeps what each thread has once used.
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="photos")

    def examine(self, upload: IO[bytes], name: str, look: Callable[[Photo], _Found]) -> _Found:
        """Decode the upload and `look` at it, when its turn comes."""
        if not self._places.acquire(blocking=False):
            raise Busy(
                _("{n} photos are already waiting to be read. Try again in a few seconds.", n=self._most_waiting)
            )
        try:
            return self._worker.submit(lambda: look(decode_photo(upload.read(MAX_BYTES + 1), name))).result()
        finally:
            self._places.release()

    def read(self, upload: IO[bytes], name: str, options: ReadOptions, deck: TaughtDeck | None) -> ReadPhoto:
        models = deck.models if deck else None
        return self.examine(upload, name, lambda photo: self._read(photo, options.expect, models))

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
