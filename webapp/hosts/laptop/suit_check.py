"""Checks one suit's photo as it arrives, so that it can be taken again while the cards still lie there."""

from dataclasses import dataclass

from PIL import Image

from vision import Photo, decode_photo
from vision.classes import JOKER
from vision.cutting.contact_sheet import contact_sheet
from vision.cutting.faults import Fault
from vision.cutting.suit_photos import cut_with_doubts
from webapp.hosts.laptop.photo_queue import bare_jpeg


@dataclass(frozen=True)
class CheckedSuit:
    jpeg: bytes
    cut_outs: bytes
    doubts: tuple[Fault, ...]


def check_suit(photo: Photo, suit: str) -> CheckedSuit:
    """Raises `TeachError`, unless the only faults are ones that a player may overrule."""
    jpeg = bare_jpeg(Image.fromarray(photo.pixels), 92)
    stored = decode_photo(jpeg, suit)  # so that the cut-outs shown are the ones that will be taught
    cuts, doubts = cut_with_doubts(stored, suit)
    sheet = contact_sheet([(cut.card if cut.card == JOKER else cut.card[:-1], cut.face) for cut in cuts], columns=7)
    return CheckedSuit(jpeg, bare_jpeg(sheet, 80), doubts)
