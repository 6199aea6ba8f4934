"""Checks one suit's photo as it arrives, so that it can be taken again while the cards still lie there."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image

from vision import Photo, decode_photo
from vision.classes import JOKER
from vision.training.cutting.contact_sheet import contact_sheet
from vision.training.cutting.faults import PHOTO_NAMES, Fault
from vision.training.cutting.rank_shapes import RankShape, odd_ranks, rank_shape, shared_place
from vision.training.cutting.suit_photos import cut_with_doubts
from webapp.hosts.laptop.photo_queue import bare_jpeg

_JOKERS = PHOTO_NAMES[-1]


@dataclass(frozen=True)
class CutSuit:
    cut_outs: bytes
    doubts: tuple[Fault, ...]
    shapes: list[RankShape]


@dataclass(frozen=True)
class CheckedSuit:
    """`doubts` are those of every suit: a new photo may clear an earlier one, or cast doubt on it."""

    jpeg: bytes
    cut_outs: bytes
    doubts: dict[str, tuple[Fault, ...]]


@lru_cache(2 * len(PHOTO_NAMES))
def _cut(jpeg: bytes, suit: str) -> CutSuit:
    cuts, doubts = cut_with_doubts(decode_photo(jpeg, suit), suit)
    sheet = contact_sheet([(cut.card if cut.card == JOKER else cut.card[:-1], cut.face) for cut in cuts], columns=7)
    place = None if suit == _JOKERS else shared_place(cuts)
    shapes = [rank_shape(cut, place) for cut in cuts] if place else []
    return CutSuit(bare_jpeg(sheet, 80), doubts, shapes)


def check_suit(photo: Photo, suit: str, earlier: Mapping[str, bytes]) -> CheckedSuit:
    """Raises `TeachError`, unless the only faults are ones that a player may overrule."""
    jpeg = bare_jpeg(Image.fromarray(photo.pixels), 92)  # so that the cut-outs shown are the ones that will be taught
    compared = {} if suit == _JOKERS else {name: each for name, each in earlier.items() if name not in (suit, _JOKERS)}
    cut = {name: _cut(each, name) for name, each in {suit: jpeg, **compared}.items()}
    # A suit with a doubt of its own would cast one on the others too.
    odd = odd_ranks([each.shapes for each in cut.values() if each.shapes and not each.doubts])
    doubts = {
        name: each.doubts + tuple(fault for fault in odd if fault.values["suit"] == name) for name, each in cut.items()
    }
    return CheckedSuit(jpeg, cut[suit].cut_outs, doubts)
