"""Decodes a picture of any size within a gigabyte of memory."""

import io

import cv2
import numpy as np
import pillow_heif
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from vision.arrays import Pixels
from vision.reader.photo.heif_tiles import libheif, shrunk_tiles

MAX_PIXELS = 250_000_000

_DECODER_BYTES = 750_000_000
_MOST_TILED_HEIF = 201_000_000
"""Where its tiles cannot be decoded singly: the largest that phones make, which takes the whole gigabyte."""
_MOST_AVIF = 51_000_000
_LARGE_PIXELS = 20_000_000
"""Beyond this, Pillow's copies of a picture take too much memory: up to 16 bytes a pixel."""
_OPENCV_REDUCED = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}
_ROTATIONS = {
    3: cv2.ROTATE_180,
    4: cv2.ROTATE_180,
    5: cv2.ROTATE_90_CLOCKWISE,
    6: cv2.ROTATE_90_CLOCKWISE,
    7: cv2.ROTATE_90_COUNTERCLOCKWISE,
    8: cv2.ROTATE_90_COUNTERCLOCKWISE,
}
_MIRRORED = (2, 4, 5, 7)


def most_pixels(image: Image.Image) -> int:
    """Some kinds of file cannot be decoded without holding more than three bytes for each pixel."""
    held = 3.0
    if isinstance(image, JpegImageFile) and image.info.get("progressive"):
        samples = [across * down for _, across, down, _ in image.layer]
        held = 2 * sum(samples) / max(*samples, 1)
    elif image.format == "HEIF" and _is_plain_tiled(image):
        return MAX_PIXELS if libheif() else _MOST_TILED_HEIF
    elif image.format == "AVIF":
        return _MOST_AVIF if image.mode == "RGB" and not getattr(image, "is_animated", False) else _LARGE_PIXELS
    elif image.format == "WEBP" and getattr(image, "is_animated", False):
        return _LARGE_PIXELS
    elif image.format in ("WEBP", "HEIF"):
        held = 10
    return min(MAX_PIXELS, int(_DECODER_BYTES / max(held, 1)))


def _is_plain_tiled(image: Image.Image) -> bool:
    grid = image.info.get("tiling")
    if not grid or grid["tile_width"] * grid["tile_height"] > _LARGE_PIXELS:
        return False
    return image.mode == "RGB" and (image.info.get("bit_depth") == 8 or libheif() is not None)


def shrunk_pixels(image: Image.Image, data: bytes, side: int) -> Pixels:
    """Shrunk by whole factors while the long side stays at least `side`. `image` is `data`, opened and not loaded."""
    large = image.width * image.height > _LARGE_PIXELS
    if isinstance(image, JpegImageFile) or (large and image.format in ("PNG", "WEBP")):
        return _shrunk(_by_opencv(data, _factor(image.size, side)), side)
    if large and image.format == "HEIF":
        if _is_plain_tiled(image) and (library := libheif()):
            return shrunk_tiles(library, data, image.size, _factor(image.size, side))
        small = _shrunk(np.asarray(pillow_heif.open_heif(io.BytesIO(data))), side)
        return np.asarray(_as_rgb(Image.fromarray(small)))
    factor = _factor(image.size, side)
    whole_blocks = 0, 0, image.width // factor * factor, image.height // factor * factor
    return np.asarray(_as_rgb(image).reduce(factor, whole_blocks))


def upright(pixels: Pixels, orientation: object) -> Pixels:
    if isinstance(orientation, int) and orientation in _ROTATIONS:
        pixels = cv2.rotate(pixels, _ROTATIONS[orientation])
    return cv2.flip(pixels, 1) if orientation in _MIRRORED else pixels


def _factor(size: tuple[int, ...], side: int) -> int:
    return max(min(max(size) // side, *size), 1)


def _by_opencv(data: bytes, factor: int) -> Pixels:
    """It scales a JPEG while decoding, and makes no copies."""
    reduced = _OPENCV_REDUCED[max(each for each in _OPENCV_REDUCED if each <= factor)]
    flags = reduced & ~cv2.IMREAD_COLOR | cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    if (pixels := cv2.imdecode(np.frombuffer(data, np.uint8), flags)) is None:
        raise ValueError("it cannot be decoded")
    return pixels


def _shrunk(pixels: Pixels, side: int) -> Pixels:
    if (factor := _factor(pixels.shape[:2], side)) == 1:
        return pixels
    return cv2.resize(pixels, (pixels.shape[1] // factor, pixels.shape[0] // factor), interpolation=cv2.INTER_AREA)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
