"""The part of teaching a deck that needs no torch: cutting out its cards, and checking them."""

from vision.cutting.card_gallery import cards_sheet
from vision.cutting.faults import Fault, TeachError, missing_extra
from vision.cutting.suit_photos import PHOTO_NAMES, CutOut, cut_suit, cut_with_doubts

__all__ = [
    "PHOTO_NAMES",
    "CutOut",
    "Fault",
    "TeachError",
    "cards_sheet",
    "cut_suit",
    "cut_with_doubts",
    "missing_extra",
]
