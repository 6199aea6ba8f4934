"""Decodes a picture of any size within a gigabyte of memory."""

import io

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image
from PIL.JpegImagePlugin import JpegImageFile

from vision.arrays import Pixels
from vision.photo.heif_tiles import libheif, shrunk_tiles

MAX_PIXELS = 250_000_000
WORKING_SIDE = 1900
"""A photo is shrunk by whole factors while its long side stays at least this."""

_DECODER_BYTES = 750_000_000
_MOST_TILED_HEIF = 201_000_000
"""Where its tiles cannot be decoded singly: the largest that phones make, which takes the whole gigabyte."""
_LARGE_PIXELS = 20_000_000
"""Beyond this, Pillow's copies of anything but a JPEG take too much memory: up to 16 bytes a pixel."""
_OPENCV_REDUCED = {1: cv2.IMREAD_COLOR, 2: cv2.IMREAD_REDUCED_COLOR_2, 4: cv2.IMREAD_REDUCED_COLOR_4}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def most_pixels(image: Image.Image) -> int:
    """Some kinds of file cannot be decoded without holding more than three bytes for each pixel."""
    held = 3.0
    if isinstance(image, JpegImageFile) and image.info.get("progressive"):
        samples = [across * down for _, across, down, _ in image.layer]
        held = 2 * sum(samples) / max(*samples, 1)
    elif image.format == "HEIF" and _is_plain_tiled(image):
        return MAX_PIXELS if libheif() else _MOST_TILED_HEIF
    elif image.format in ("WEBP", "HEIF"):
        held = 10
    return min(MAX_PIXELS, int(_DECODER_BYTES / max(held, 1)))


def _is_plain_tiled(image: Image.Image) -> bool:
    grid = image.info.get("tiling")
    if not grid or grid["tile_width"] * grid["tile_height"] > _LARGE_PIXELS:
        return False
    return image.mode == "RGB" and (image.info.get("bit_depth") == 8 or libheif() is not None)


def _factor(size: tuple[int, ...]) -> int:
    return max(max(size) // WORKING_SIDE, 1)


def upright_pixels(image: Image.Image, data: bytes) -> Pixels:
    """`image` is `data`, opened and not yet loaded."""
    factor = _factor(image.size)
    image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    if isinstance(image, JpegImageFile) or image.width * image.height <= _LARGE_PIXELS:
        small, exif = _shrunk(np.asarray(_as_rgb(image))), image.getexif()
    else:
        small, exif = _shrunk(_decode_large(image, data)), Image.Exif()
        exif.load(image.info.get("exif") or b"")
    turn = _TURNS.get(exif.get(ExifTags.Base.Orientation, 1))
    return small if turn is None else np.asarray(Image.fromarray(small).transpose(turn))


def _decode_large(image: Image.Image, data: bytes) -> Pixels:
    if image.format == "HEIF":
        if _is_plain_tiled(image) and (library := libheif()):
            return shrunk_tiles(library, data, image.size, min(_factor(image.size), *image.size))
        return np.asarray(pillow_heif.open_heif(io.BytesIO(data)))
    flags = _OPENCV_REDUCED[max(each for each in _OPENCV_REDUCED if each <= _factor(image.size))]
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None:
        raise ValueError("it cannot be decoded")
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def _shrunk(pixels: Pixels) -> Pixels:
    if (factor := _factor(pixels.shape[:2])) > 1:
        size = max(pixels.shape[1] // factor, 1), max(pixels.shape[0] // factor, 1)
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    if pixels.ndim == 2 or pixels.shape[2] != 3:
        return np.asarray(_as_rgb(Image.fromarray(pixels)))
    return pixels


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
