"""Cuts the cards out of one suit's photo, and names them by their order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS, JOKER, RANKS, SUITS
from vision.reader.detection import Detection
from vision.reader.photo.files import Photo
from vision.training.cutting import order
from vision.training.cutting.faces import cut_face
from vision.training.cutting.faint_cards import with_faint_cards
from vision.training.cutting.faults import PHOTO_NAMES, Fault, TeachError, Values
from vision.training.cutting.index_places import corner_indices, probabilities
from vision.training.cutting.outlines import area, card_outlines
from vision.training.cutting.rows import in_rows, upright

_LEAST_AREA = 70 * 100
MOST_JOKERS = 12
_SURELY_ORDINARY = 3
"""Different cards. One or two may be jokers whose monogram looks like a rank."""


@dataclass(frozen=True)
class CutOut:
    card: str
    face: Pixels
    indices: list[Detection]
    where: Values
    """Its photo, suit, row and place, by which a fault names it. The last two count from the ace's corner."""


def _faults(seen: Floats, rows: list[int], photo: Values, places: list[Values]) -> Iterator[Fault]:
    suit = PHOTO_NAMES.index(str(photo["suit"]))
    at: list[Values] = [place | {"rank": rank} for place, rank in zip(places, RANKS, strict=False)]
    if len(seen) == len(RANKS) - 1 and (gap := order.missing_rank(seen)) is not None:
        at.append(at[-1] | {"place": rows[-1] + 1, "rank": RANKS[-1]})
        yield Fault("missing_card", at[gap])
    elif len(seen) != len(RANKS):
        yield Fault("wrong_count", photo | {"found": len(seen), "rows": ", ".join(map(str, rows))})
    elif len(others := order.other_suits(seen, suit)) == len(RANKS):
        yield Fault("wrong_suit", photo | {"seen": PHOTO_NAMES[others[0]]})
    else:
        yield from (Fault("stray_suit", at[n] | {"seen": PHOTO_NAMES[other]}) for n, other in others.items())
        yield from (Fault("out_of_order", at[n] | {"seen": RANKS[rank]}) for n, rank in order.misplaced(seen)[:2])


def _joker_faults(seen: Floats, photo: Values, places: list[Values]) -> Iterator[Fault]:
    ordinary = order.ordinary_cards(seen)
    if len(set(ordinary.values())) >= _SURELY_ORDINARY:
        yield Fault("not_jokers", photo)
    elif len(seen) > MOST_JOKERS:
        yield Fault("too_many_jokers", photo | {"found": len(seen), "most": MOST_JOKERS})
    else:
        yield from (Fault("ordinary_joker", places[n] | {"seen": CARDS[card]}) for n, card in ordinary.items())


def cut_with_doubts(photo: Photo, suit: str, name: str = "") -> tuple[list[CutOut], tuple[Fault, ...]]:
    """The cards from ace to king, or the jokers, and the faults that a player may overrule. Others raise `TeachError`.

    `suit` is one of PHOTO_NAMES, and `name` is the photo's, for faults.
    """
    named: Values = {"photo": name or suit, "suit": suit}
    jokers, pixels = suit == PHOTO_NAMES[-1], photo.pixels
    quads = with_faint_cards(pixels, card_outlines(pixels, 1 if jokers else len(RANKS)))
    if not quads or np.median([area(quad) for quad in quads]) < _LEAST_AREA:
        raise TeachError([Fault("too_small" if quads else "no_cards", named)])
    quads, width = upright(quads, (pixels.shape[1], pixels.shape[0]))
    laid = in_rows(quads)
    rows, faces = [len(row) for row in laid], [cut_face(pixels, quad, width) for row in laid for quad in row]
    indices = [corner_indices(face) for face in faces]
    seen = np.array([probabilities(each) for each in indices])
    if not jokers and order.runs_backwards(faces, seen):
        rows, indices, seen = rows[::-1], indices[::-1], seen[::-1]
        faces = [face[::-1, ::-1].copy() for face in reversed(faces)]
    places = [named | {"row": row, "place": at + 1} for row, length in enumerate(rows, 1) for at in range(length)]
    faults = tuple(_joker_faults(seen, named, places) if jokers else _faults(seen, rows, named, places))
    if not all(fault.is_doubt for fault in faults):
        raise TeachError(faults)
    names = [JOKER] * len(faces) if jokers else [rank + SUITS[PHOTO_NAMES.index(suit)] for rank in RANKS]
    return list(map(CutOut, names, faces, indices, places)), faults
