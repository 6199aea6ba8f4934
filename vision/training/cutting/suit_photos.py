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
from vision.training.cutting.faults import PHOTO_NAMES, Fault, TeachError
from vision.training.cutting.index_places import corner_indices, probabilities
from vision.training.cutting.outlines import area, card_outlines
from vision.training.cutting.rows import in_rows, upright

_LEAST_AREA = 70 * 100
MOST_JOKERS = 12
_SURELY_ORDINARY = 3
"""Different cards. One or two may be jokers whose monogram looks like a rank."""


@dataclass(frozen=True)
class CutOut:
    """`row` and `place` count from one, from the ace's corner of the photo."""

    card: str
    face: Pixels
    row: int
    place: int
    indices: list[Detection]


def located(cut: CutOut, suit: str, photo: str) -> dict[str, int | str]:
    """The values by which a fault names this card."""
    return {"photo": photo, "suit": suit, "row": cut.row, "place": cut.place}


def _places(rows: list[int]) -> list[tuple[int, int]]:
    return [(row, place) for row, length in enumerate(rows, 1) for place in range(1, length + 1)]


def _faults(seen: Floats, rows: list[int], suit: str, name: str) -> Iterator[Fault]:
    places = _places(rows)
    photo: dict[str, int | str] = {"photo": name, "suit": suit}

    def at(number: int) -> dict[str, int | str]:
        row, place = places[number] if number < len(places) else (len(rows), rows[-1] + 1)
        return photo | {"row": row, "place": place, "rank": RANKS[number]}

    if len(seen) == len(RANKS) - 1 and (gap := order.missing_rank(seen)) is not None:
        yield Fault("missing_card", at(gap))
    elif len(seen) != len(RANKS):
        yield Fault("wrong_count", photo | {"found": len(seen), "rows": ", ".join(map(str, rows))})
    elif len(others := order.other_suits(seen, PHOTO_NAMES.index(suit))) == len(RANKS):
        yield Fault("wrong_suit", photo | {"seen": PHOTO_NAMES[others[0]]})
    else:
        yield from (Fault("stray_suit", at(number) | {"seen": PHOTO_NAMES[other]}) for number, other in others.items())
        for number, rank in order.misplaced(seen)[:2]:
            yield Fault("out_of_order", at(number) | {"seen": RANKS[rank]})


def _joker_faults(seen: Floats, rows: list[int], suit: str, name: str) -> Iterator[Fault]:
    photo: dict[str, int | str] = {"photo": name, "suit": suit}
    ordinary = order.ordinary_cards(seen)
    if len(set(ordinary.values())) >= _SURELY_ORDINARY:
        yield Fault("not_jokers", photo)
    elif len(seen) > MOST_JOKERS:
        yield Fault("too_many_jokers", photo | {"found": len(seen), "most": MOST_JOKERS})
    else:
        for number, card in ordinary.items():
            row, place = _places(rows)[number]
            yield Fault("ordinary_joker", photo | {"row": row, "place": place, "seen": CARDS[card]})


def cut_with_doubts(photo: Photo, suit: str, name: str = "") -> tuple[list[CutOut], tuple[Fault, ...]]:
    """The cards from ace to king, or the jokers, and the faults that a player may overrule. Others raise `TeachError`.

    `suit` is one of PHOTO_NAMES, and `name` is the photo's, for faults.
    """
    name, jokers, pixels = name or suit, suit == PHOTO_NAMES[-1], photo.pixels
    quads = with_faint_cards(pixels, card_outlines(pixels, 1 if jokers else len(RANKS)))
    if not quads or np.median([area(quad) for quad in quads]) < _LEAST_AREA:
        raise TeachError([Fault("too_small" if quads else "no_cards", {"photo": name, "suit": suit})])
    quads, width = upright(quads, (pixels.shape[1], pixels.shape[0]))
    laid = in_rows(quads)
    rows, faces = [len(row) for row in laid], [cut_face(pixels, quad, width) for row in laid for quad in row]
    indices = [corner_indices(face) for face in faces]
    seen = np.array([probabilities(each) for each in indices])
    if not jokers and order.runs_backwards(faces, seen):
        rows, indices, seen = rows[::-1], indices[::-1], seen[::-1]
        faces = [face[::-1, ::-1].copy() for face in reversed(faces)]
    faults = tuple((_joker_faults if jokers else _faults)(seen, rows, suit, name))
    if not all(fault.is_doubt for fault in faults):
        raise TeachError(faults)
    names = [JOKER] * len(faces) if jokers else [rank + SUITS[PHOTO_NAMES.index(suit)] for rank in RANKS]
    cards = zip(names, faces, _places(rows), indices, strict=True)
    return [CutOut(card, face, *place, found) for card, face, place, found in cards], faults
