"""Turns a file, as any phone makes it, into upright pixels of a bounded size."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from os import PathLike
from pathlib import Path

import cv2
import pillow_heif
from PIL import Image, UnidentifiedImageError

from vision.arrays import Pixels
from vision.errors import MAX_BYTES, PhotoError
from vision.reader.photo import metadata
from vision.reader.photo.decoding import most_pixels, shrunk_pixels, upright
from vision.results import Notice

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `most_pixels` is checked instead; Pillow's own limit refuses 200 MP phones

WORKING_SIDE = 1900
"""Enough for one hand."""

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")


@dataclass(frozen=True)
class Photo:
    """Upright RGB pixels, with none of the file's metadata."""

    pixels: Pixels
    warnings: tuple[Notice, ...] = ()


def open_photo(path: Traversable | str, side: int = WORKING_SIDE) -> Photo:
    try:
        with (Path(path) if isinstance(path, str | PathLike) else path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PhotoError(str(path), "unopenable", error.strerror or "no such file") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PhotoError(str(path), "unopenable", str(error)) from error
    return decode_photo(data, str(path), side)


def decode_photo(data: bytes, name: str, side: int = WORKING_SIDE) -> Photo:
    """Decode by content, whatever `name` ends in; the name is only for errors.

    A large photo is shrunk by whole factors while its long side stays at least `side`.
    """
    if not data:
        raise PhotoError(name, "empty")
    if len(data) > MAX_BYTES:
        raise PhotoError(name, "too_many_bytes")
    file = metadata.strip(data)
    try:
        pixels = _pixels(file, name, side)
    except PhotoError:
        raise
    except UnidentifiedImageError as error:
        raise PhotoError(name, "damaged" if _starts_as_a_photo(data) else "not_an_image") from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError, cv2.error) as error:
        raise PhotoError(name, "damaged", " ".join(str(error).split())) from error
    return Photo(pixels, (Notice("truncated"),) if file.cut_short else ())


def _starts_as_a_photo(data: bytes) -> bool:
    marked = data.startswith((metadata.JPEG_START, b"\x89PNG")) or data[8:12] in (b"WEBP", b"avif", b"avis")
    return marked or pillow_heif.is_supported(data[:64])


def _pixels(file: metadata.BareFile, name: str, side: int) -> Pixels:
    with Image.open(io.BytesIO(file.data), formats=_FORMATS) as image:
        (width, height), most = image.size, most_pixels(image)
        if width * height > most:
            detail = f"{width} × {height}; the most for this kind of file is {most // 10**6} MP"
            raise PhotoError(name, "too_many_pixels", detail)
        info = {key: value for key in ("exif", "xmp") if (value := image.info.get(key))} | file.info
        return upright(shrunk_pixels(image, file.data, side), metadata.orientation(info))
