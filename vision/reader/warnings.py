"""Finds what is wrong with a photo or its count."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from vision.arrays import Pixels, median
from vision.classes import JOKER, JOKER_CLASS
from vision.options import ReadOptions, nearest_size
from vision.reader import crops, tuning
from vision.reader.detection import Detection, outlines_of, spines_of
from vision.reader.naming import has_foreign_letters
from vision.reader.read import IndexReader
from vision.reader.runtime.protocols import Picture
from vision.results import Notice, ReadCard

_THUMBNAIL_SIDE = 120
_CROPS_FOR_SHARPNESS = 9
_BLACK_TO_RED = np.array([(-1, 0.3, 0.7, 0), (0, 0, 0, 0), (0, 0, 0, 0), (0, 0.5, 0.5, -1)])
"""For each suit read without colour, which red suit it may really be."""


def count_warnings(cards: Sequence[Detection], names: Sequence[ReadCard], options: ReadOptions) -> Iterator[Notice]:
    """A card that only fills a gap is listed, but the gap is still warned of."""
    found = sum(not card.filler for card in cards)
    expected = options.expect or nearest_size(found, options.sizes) or found
    if not cards:
        yield Notice("no_cards")
    elif found < expected:
        yield Notice("too_few", {"found": found, "expected": expected})
    elif found > (most := options.expect or max(options.sizes, default=found)):
        yield Notice("too_many", {"found": found, "expected": most})
    for card, copies in Counter(card.card for card in names).items():
        if copies > options.packs and card != JOKER:
            yield Notice("too_many_copies", {"card": card, "found": copies})


async def is_colourless(picture: Picture) -> bool:
    """Grey, sepia or any other single tint: the colour of each pixel follows from its brightness."""
    width, height = picture.size
    zoom = min(_THUMBNAIL_SIDE / max(width, height), 1)
    view = await picture.resized((0, 0, width, height), (max(round(width * zoom), 1), max(round(height * zoom), 1)))
    red, green, blue = view[..., :3].reshape(-1, 3).T.astype(float)
    levels = ((red + green + blue) / 24).astype(int)
    counts = np.maximum(np.bincount(levels), 1)
    strays = (np.abs(tint - (np.bincount(levels, tint) / counts)[levels]).max() for tint in (red - green, blue - green))
    return all(stray < tuning.LEAST_COLOUR for stray in strays)


def without_colour(card: Detection) -> Detection:
    """Grey ink passes for black, so the models lean to spades and clubs."""
    moved = tuning.COLOURLESS_MISREAD_RATE * card.names[:JOKER_CLASS].reshape(-1, 4) @ _BLACK_TO_RED
    return replace(card, names=card.names + np.append(moved, 0))


def _sharpness(indices: Pixels) -> float:
    """The steepest edges of the indices' print, per pixel of a crop, as a share of its contrast."""
    ink = indices[:, 9:-9, 21:-21, 1].astype(np.float32)
    across, down = ink[:, :, 2:] - ink[:, :, :-2], ink[:, 2:] - ink[:, :-2]
    across = across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    slopes = np.sort((across**2 + down**2).reshape(len(ink), -1))
    steepest = np.sqrt(slopes[:, slopes.shape[1] * 95 // 100]) / 8
    return median(steepest / (np.ptp(ink[:, 1:-1, 1:-1], axis=(1, 2)) + 1))


async def photo_warnings(reader: IndexReader, cards: Sequence[Detection], colourless: bool = False) -> list[Notice]:
    if not cards:
        return []
    warnings = [Notice("foreign_letters")] * has_foreign_letters(cards) + [Notice("colourless")] * colourless
    half, sizes = np.array(reader.picture.size) / 2, np.array([card.length for card in cards])
    overhangs = (np.abs(outlines_of(cards) - half) - half).max((1, 2))
    some = reader.transforms(spines_of(cards[:_CROPS_FOR_SHARPNESS]))
    if (overhangs > tuning.MOST_OVERHANG * sizes).any():
        warnings.append(Notice("cut_off"))
    if median(sizes) < tuning.SHORTEST_INDEX_PIXELS:
        warnings.append(Notice("too_far"))
    elif _sharpness(await reader.picture.crops(some, crops.SIDE)) < tuning.LEAST_SHARPNESS:
        warnings.append(Notice("blurred"))
    return warnings
