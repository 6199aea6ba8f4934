"""Photo in, cards out."""

from vision.card_reader import CardReader
from vision.networks import ModelError
from vision.photo import Photo, PhotoError, decode_photo, open_photo
from vision.reading import Guess, Notice, ReadCard, Reading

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
