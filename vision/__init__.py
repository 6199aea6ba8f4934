"""Photo in, cards out."""

from importlib import import_module
from typing import TYPE_CHECKING

from vision.errors import ModelError, PhotoError
from vision.results import Guess, Notice, ReadCard, Reading

if TYPE_CHECKING:
    from vision.card_reader import CardReader
    from vision.reader.photo.files import Photo, decode_photo, open_photo

__all__ = [
    "CardReader",
    "Guess",
    "ModelError",
    "Notice",
    "Photo",
    "PhotoError",
    "ReadCard",
    "Reading",
    "decode_photo",
    "open_photo",
]


def __getattr__(name: str) -> object:
    """The reader's libraries load on first use, so that scores can be kept without them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("vision.card_reader" if name == "CardReader" else "vision.reader.photo.files"), name)
