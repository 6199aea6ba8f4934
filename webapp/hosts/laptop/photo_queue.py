"""Reads uploaded photos, one at a time, with a bounded queue, and learns from confirmed ones in between."""

import io
import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import IO, Protocol, TypeVar, cast

from PIL import Image

from vision import CardReader, Photo, Reading, decode_photo
from vision.decks import USUAL, TaughtDeck
from vision.decks.adapter import recall_if_sound
from vision.errors import MAX_BYTES
from vision.options import ReadOptions
from vision.reader.photo.files import WORKING_SIDE
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import Picture, Runtime, run_now
from webapp.web.host import STORED_SIDE, Job, ReadPhoto
from webapp.web.refusal import Busy
from webapp.words.i18n import _

_DECKS_IN_MEMORY = 4

_Found = TypeVar("_Found")


class Reader(Protocol):
    def read(self, photo: Photo, expect: int | None = None) -> Reading: ...


async def _logged(job: Awaitable[None]) -> None:
    try:
        await job
    except Exception:  # nobody waits for it, so it would be lost
        logging.getLogger(__name__).exception("nothing was learnt from a hand")


class PhotoQueue:
    def __init__(self, reader: Reader | None, most_waiting: int) -> None:
        self._reader, self._most_waiting = reader, most_waiting
        self.reader_of = lru_cache(_DECKS_IN_MEMORY)(CardReader)
        self._places = threading.BoundedSemaphore(most_waiting)
        # One thread does all the decoding: a huge photo takes most of a gigabyte, and the
        # allocator keeps what each thread has once used.
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="photos")

    def examine(
        self, upload: IO[bytes], name: str, look: Callable[[Photo], _Found], side: int = WORKING_SIDE
    ) -> _Found:
        """Decode the upload and `look` at it, when its turn comes."""
        if not self._places.acquire(blocking=False):
            raise Busy(
                _("{n} photos are already waiting to be read. Try again in a few seconds.", n=self._most_waiting)
            )
        try:
            return self._worker.submit(lambda: look(decode_photo(upload.read(MAX_BYTES + 1), name, side))).result()
        finally:
            self._places.release()

    def read(self, upload: IO[bytes], name: str, options: ReadOptions, deck: TaughtDeck) -> ReadPhoto:
        return self.examine(upload, name, lambda photo: self._read(photo, options, deck), options.side)

    def later(self, job: Job) -> None:
        """A stand-in for the reader has no models to learn with."""
        if self._reader is None or isinstance(self._reader, CardReader):
            self._worker.submit(lambda: run_now(_logged(job(self._opened))))

    def wait(self) -> None:
        """Until all that has been queued is done."""
        self._worker.submit(lambda: None).result()

    def _reader_for(self, deck: TaughtDeck) -> Reader:
        # Loaded only now, so that scores can be kept even if the models are broken.
        return self._reader if self._reader and deck.name == USUAL else self.reader_of(deck.models)

    @asynccontextmanager
    async def _opened(self, jpeg: bytes, deck: TaughtDeck) -> AsyncIterator[tuple[Runtime, Picture]]:
        runtime = cast(CardReader, self._reader_for(deck)).runtime
        yield runtime, ArrayPicture(decode_photo(jpeg, "a stored photo").pixels)

    def _read(self, photo: Photo, options: ReadOptions, deck: TaughtDeck) -> ReadPhoto:
        if isinstance(reader := self._reader_for(deck), CardReader):
            reading = reader.read_with(photo, options, recall_if_sound(deck))
        else:
            reading = reader.read(photo, expect=options.expect)
        image = Image.fromarray(photo.pixels)
        image.thumbnail((STORED_SIDE, STORED_SIDE), Image.Resampling.BILINEAR)
        return ReadPhoto(reading, bare_jpeg(image, 80), image.width, image.height)


def bare_jpeg(image: Image.Image, quality: int) -> bytes:
    """For an image made from bare pixels, so that the location and all other metadata stay behind."""
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=quality)
    return jpeg.getvalue()
