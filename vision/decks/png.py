"""The one kind of PNG that examples are kept as: square, 8-bit RGBA, unfiltered. A phone has no Pillow."""

import struct
import zlib

_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _wrapped(stream: bytes, side: int) -> bytes:
    header = struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", stream) + _chunk(b"IEND", b"")


def encode(rgba: bytes, side: int) -> bytes:
    rows = (b"\0" + rgba[at : at + side * 4] for at in range(0, len(rgba), side * 4))
    return _wrapped(zlib.compress(b"".join(rows)), side)


def decode(png: bytes, side: int) -> bytes:
    """Raises `ValueError` for anything that `encode` did not write."""
    stream, row = png[41:-16], side * 4 + 1
    try:
        rows = zlib.decompressobj().decompress(stream, row * side + 1)
    except zlib.error:
        rows = b""
    if len(rows) != row * side or any(rows[::row]) or png != _wrapped(stream, side):
        raise ValueError(f"not a plain PNG of {side} by {side} pixels")
    return b"".join(rows[at + 1 : at + row] for at in range(0, len(rows), row))
