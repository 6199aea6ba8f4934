"""Shrinks a tiled HEIC one row of tiles at a time, so that the whole picture is never in memory.

pillow-heif decodes only whole pictures, so this calls the copy of libheif that it has loaded.
"""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from functools import cache

import cv2
import numpy as np
import pillow_heif  # noqa: F401 (loads the extension)

from vision.arrays import Pixels

_RGB, _INTERLEAVED = 1, 10
_TILING_FIELDS = ("columns", "rows", "tile_width", "tile_height", "width", "height", "top", "left")


class _Error(ctypes.Structure):
    _fields_ = (("code", c_int), ("subcode", c_int), ("message", c_char_p))


class _Tiling(ctypes.Structure):
    """`top` and `left` are not zero where a turn has moved the padding to that side. They are not its size."""

    _fields_ = (("version", c_int), *((name, c_uint32) for name in _TILING_FIELDS), ("unused", c_uint32 * 64))


_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "heif_context_alloc": (c_void_p, []),
    "heif_context_free": (None, [c_void_p]),
    "heif_context_read_from_memory_without_copy": (_Error, [c_void_p, c_char_p, c_size_t, c_void_p]),
    "heif_context_get_primary_image_handle": (_Error, [c_void_p, c_void_p]),
    "heif_image_handle_release": (None, [c_void_p]),
    "heif_image_handle_get_image_tiling": (_Error, [c_void_p, c_int, c_void_p]),
    "heif_image_handle_decode_image_tile": (_Error, [c_void_p, c_void_p, c_int, c_int, c_void_p, c_uint32, c_uint32]),
    "heif_image_get_width": (c_int, [c_void_p, c_int]),
    "heif_image_get_height": (c_int, [c_void_p, c_int]),
    "heif_image_get_bits_per_pixel": (c_int, [c_void_p, c_int]),
    "heif_image_get_plane_readonly": (c_void_p, [c_void_p, c_int, c_void_p]),
    "heif_image_release": (None, [c_void_p]),
}


@cache
def libheif() -> ctypes.CDLL | None:
    """None where the extension does not pass on its library's functions, as on Windows."""
    try:
        library = ctypes.CDLL(sys.modules["_pillow_heif"].__file__)
        for name, (result, arguments) in _SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, arguments
    except (KeyError, OSError, AttributeError):
        return None
    return library


def _check(error: _Error) -> None:
    if error.code:
        raise ValueError(error.message.decode(errors="replace"))


def _tile(library: ctypes.CDLL, handle: c_void_p, column: int, row: int) -> Pixels:
    image, stride = c_void_p(), c_int()
    _check(library.heif_image_handle_decode_image_tile(handle, byref(image), _RGB, _INTERLEAVED, None, column, row))
    try:
        plane = library.heif_image_get_plane_readonly(image, _INTERLEAVED, byref(stride))
        if not plane or library.heif_image_get_bits_per_pixel(image, _INTERLEAVED) != 24:
            raise ValueError("a tile cannot be decoded")
        width = library.heif_image_get_width(image, _INTERLEAVED)
        height = library.heif_image_get_height(image, _INTERLEAVED)
        rows = np.frombuffer(ctypes.string_at(plane, stride.value * height), np.uint8).reshape(height, -1)
        return rows[:, : width * 3].reshape(height, width, 3)
    finally:
        library.heif_image_release(image)


def _spans(count: int, tile: int, offset: int, whole: int) -> Iterator[tuple[int, slice, slice]]:
    """Along one side, each tile that shows: its number, the part of it that is picture, and that part's place."""
    padding = count * tile - whole if offset else 0
    for number in range(count):
        origin = number * tile - padding
        start, end = max(origin, 0), min(origin + tile, whole)
        if end > start:
            yield number, slice(start - origin, end - origin), slice(start, end)


def _shrunk_bands(library: ctypes.CDLL, handle: c_void_p, grid: _Tiling, factor: int) -> Iterator[Pixels]:
    """One for each row of tiles. Lines too few to make a whole shrunk one wait for the next row."""
    waiting, width = np.zeros((0, grid.width, 3), np.uint8), grid.width // factor
    for row, lines, _ in _spans(grid.rows, grid.tile_height, grid.top, grid.height):
        band = np.zeros((len(waiting) + lines.stop - lines.start, grid.width, 3), np.uint8)
        band[: len(waiting)] = waiting
        for column, part, place in _spans(grid.columns, grid.tile_width, grid.left, grid.width):
            band[len(waiting) :, place] = _tile(library, handle, column, row)[lines, part]
        if height := len(band) // factor:
            yield cv2.resize(band[: height * factor], (width, height), interpolation=cv2.INTER_AREA)
        waiting = band[height * factor :].copy()


def shrunk_tiles(library: ctypes.CDLL, data: bytes, size: tuple[int, int], factor: int) -> Pixels:
    """The upright picture, `factor` times smaller than `size`, which is what its header claims."""
    with ExitStack() as cleanup:
        context, handle, grid = library.heif_context_alloc(), c_void_p(), _Tiling()
        cleanup.callback(library.heif_context_free, context)
        _check(library.heif_context_read_from_memory_without_copy(context, data, len(data), None))
        _check(library.heif_context_get_primary_image_handle(context, byref(handle)))
        cleanup.callback(library.heif_image_handle_release, handle)
        _check(library.heif_image_handle_get_image_tiling(handle, True, byref(grid)))
        if (grid.width, grid.height) != size:
            raise ValueError("its tiles do not match its size")
        return np.concatenate(list(_shrunk_bands(library, handle, grid, factor)))
