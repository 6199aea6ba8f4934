"""Takes the metadata out of a file before it is decoded, as the libraries refuse a sound picture for a fault in it."""

import re
import warnings
from dataclasses import dataclass, field

JPEG_START, PNG_START = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"

_JPEG_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])")
_JPEG_SCAN, _JPEG_END = b"\xda", b"\xff\xd9"
_JPEG_COLOUR_SPACE = re.compile(rb"JFIF\0.{9}|Adobe.{7}", re.DOTALL)
_JPEG_TURN = {b"Exif\0\0": "exif", b"http://ns.adobe.com/xap/1.0/\0": "xmp"}
_PNG_PICTURE = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")
_EXIF_ITEM = re.compile(rb"(infe[\x02\x03]\0\0.{5,7})Exif", re.DOTALL)
_MOST_PARTS = 200_000


@dataclass(frozen=True)
class BareFile:
    data: bytes
    info: dict[str, bytes] = field(default_factory=dict)
    """What may say how the picture is turned, under Pillow's names."""
    cut_short: bool = False


def strip(data: bytes) -> BareFile:
    if data.startswith(JPEG_START):
        return _bare_jpeg(data)
    if data.startswith(PNG_START):
        return _bare_png(data)
    if data[4:8] == b"ftyp":
        # HEIC and AVIF keep their turn outside the EXIF item, which is skipped once its type is unknown.
        header = data.find(b"mdat") if b"mdat" in data else len(data)
        return BareFile(_EXIF_ITEM.sub(rb"\1skip", data[:header]) + data[header:])
    return BareFile(data)


def orientation(info: dict[str, bytes]) -> object:
    """The EXIF orientation, or None if there is none that can be read."""
    from PIL import ExifTags, Image  # the phone, which has no Pillow, uses the rest of this module

    carrier = Image.Image()
    carrier.info.update(info)
    try:
        with warnings.catch_warnings(action="ignore"):
            return carrier.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # Pillow has no one error for bad EXIF
        return None


def _bare_jpeg(data: bytes) -> BareFile:
    kept, info, at = [JPEG_START], dict[str, bytes](), len(JPEG_START)
    for _ in range(_MOST_PARTS):
        if not (segment := _JPEG_SEGMENT.search(data, at)):
            break
        marker, start = segment[1], segment.end()
        if marker == _JPEG_SCAN:
            # Given an end marker, libjpeg decodes what there is and leaves the rest grey.
            cut_short = data.rfind(_JPEG_END, start) < 0
            return BareFile(b"".join((*kept, memoryview(data)[start - 2 :], _JPEG_END * cut_short)), info, cut_short)
        at = start + int.from_bytes(data[start : start + 2])
        content = data[start + 2 : at]
        if marker < b"\xe0" or _JPEG_COLOUR_SPACE.match(content):
            kept.append(data[start - 2 : at])
        info = {name: content for prefix, name in _JPEG_TURN.items() if content.startswith(prefix)} | info
    return BareFile(JPEG_START)


def _bare_png(data: bytes) -> BareFile:
    """An animation is left as its first picture."""
    kept, info, at = [PNG_START], {}, len(PNG_START)
    for _ in range(_MOST_PARTS):
        kind, end = data[at + 4 : at + 8], at + 12 + int.from_bytes(data[at : at + 4])
        if kind in _PNG_PICTURE:
            kept.append(data[at:end])
        elif kind == b"eXIf":
            info["exif"] = data[at + 8 : end - 4]
        if kind == b"IEND" or (at := end) >= len(data):
            break
    return BareFile(b"".join(kept), info)
