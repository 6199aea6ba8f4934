"""Photo in, cards out."""

from vision.card_reader import CardReader
from vision.photo.files import Photo, PhotoError, decode_photo, open_photo
from vision.results import Guess, Notice, ReadCard, Reading
from vision.runtime.networks import ModelError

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
