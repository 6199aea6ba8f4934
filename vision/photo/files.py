"""Turns a file, as any phone makes it, into upright pixels of a bounded size."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from os import PathLike
from pathlib import Path

import pillow_heif
from PIL import Image, UnidentifiedImageError

from vision.arrays import Pixels
from vision.errors import MAX_BYTES, PhotoError
from vision.photo.decoding import most_pixels, upright_pixels
from vision.results import Notice

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `most_pixels` is checked instead; Pillow's own limit refuses 200 MP phones

_FORMATS = ("JPEG", "HEIF", "PNG", "WEBP")
_JPEG_START, _JPEG_SCAN, _JPEG_END = b"\xff\xd8", b"\xff\xda", b"\xff\xd9"


@dataclass(frozen=True)
class Photo:
    """Upright RGB pixels, with none of the file's metadata."""

    pixels: Pixels
    warnings: tuple[Notice, ...] = ()


def open_photo(path: Traversable | str) -> Photo:
    try:
        with (Path(path) if isinstance(path, str | PathLike) else path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PhotoError(str(path), "unopenable", error.strerror or "no such file") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PhotoError(str(path), "unopenable", str(error)) from error
    return decode_photo(data, str(path))


def decode_photo(data: bytes, name: str) -> Photo:
    """Decode by content, whatever `name` ends in; the name is only for errors."""
    if not data:
        raise PhotoError(name, "empty")
    if len(data) > MAX_BYTES:
        raise PhotoError(name, "too_many_bytes")
    cut_short = _is_cut_short_jpeg(data)
    try:
        # Given an end marker, libjpeg decodes what there is and leaves the rest grey.
        pixels = _pixels(data + _JPEG_END if cut_short else data, name)
    except PhotoError:
        raise
    except UnidentifiedImageError as error:
        raise PhotoError(name, "damaged" if _starts_as_a_photo(data) else "not_an_image") from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:
        raise PhotoError(name, "damaged", str(error).strip()) from error
    return Photo(pixels, (Notice("truncated"),) if cut_short else ())


def _starts_as_a_photo(data: bytes) -> bool:
    return data.startswith((_JPEG_START, b"\x89PNG")) or data[8:12] == b"WEBP" or pillow_heif.is_supported(data[:64])


def _is_cut_short_jpeg(data: bytes) -> bool:
    if not data.startswith(_JPEG_START):
        return False
    # Step over the header's segments, since a thumbnail in them has an end marker of its own.
    at = 2
    while data[at : at + 1] == b"\xff" and data[at : at + 2] != _JPEG_SCAN:
        at += 2 + int.from_bytes(data[at + 2 : at + 4])
    return data[at : at + 2] == _JPEG_SCAN and data.find(_JPEG_END, at) < 0


def _pixels(data: bytes, name: str) -> Pixels:
    with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
        (width, height), most = image.size, most_pixels(image)
        if width * height > most:
            detail = f"{width} × {height}; the most for this kind of file is {most // 10**6} MP"
            raise PhotoError(name, "too_many_pixels", detail)
        return upright_pixels(image, data)
