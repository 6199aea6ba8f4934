"""Adds the cards whose edges do not show, as on a cloth the colour of their paper, by the indices that do."""

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.reader.assemble.assignment import assemble
from vision.reader.detection import Detection
from vision.reader.read import IndexReader
from vision.reader.runtime.pictures import ArrayPicture
from vision.reader.runtime.protocols import run_now
from vision.reader.search import IndexSearch
from vision.training.cutting.index_places import shipped_runtime
from vision.training.cutting.outlines import area, holds

_MOST_OVERLAP, _ENOUGH_TO_MEASURE, _SIZE_RANGE, _LOOSEST = 0.06, 5, 2.6, 1.35


def _diagonal(card: Detection) -> Floats | None:
    """The middles of the card's two left indices."""
    ends = [index.centre for index in card.indices if index.right < 0.5]
    return np.array(ends) if card.counted and len(ends) == 2 else None


def _carried(quad: Floats, diagonal: Floats, onto: Floats) -> Floats:
    """A card's outline, moved as its indices would be to lie on another's."""
    corners, (start, end), (new_start, new_end) = (points @ (1, 1j) for points in (quad, diagonal, onto))
    turn = (new_end - new_start) / (end - start)
    moved = (corners - (start + end) / 2) * turn * np.sign(turn.real or 1) + (new_start + new_end) / 2
    return np.column_stack([moved.real, moved.imag])


def _overlap(quad: Floats, other: Floats) -> float:
    return cv2.intersectConvexConvex(quad.astype(np.float32), other.astype(np.float32))[0] / area(quad)


def _holds_two(quad: Floats, diagonals: list[Floats]) -> bool:
    inside = [each for each in diagonals if holds(quad, each.mean(0))]
    return any(np.linalg.norm((each - inside[0]).mean(0)) > 0.4 * np.linalg.norm(each[1] - each[0]) for each in inside)


def _snug(quads: list[Floats], diagonals: list[Floats]) -> list[Floats]:
    """Without those that have taken in some of the cloth, and so are large for the indices in them."""
    held = ((at, each) for at, quad in enumerate(quads) for each in diagonals if holds(quad, each.mean(0)))
    room = {at: area(quads[at]) / np.sum(np.diff(each, axis=0) ** 2) for at, each in held}
    most = _LOOSEST * np.median([*room.values()] or 0)
    return [quad for at, quad in enumerate(quads) if room.get(at, 0) <= most]


def with_faint_cards(pixels: Pixels, quads: list[Floats]) -> list[Floats]:
    """Neighbours that ran together into one quad are parted too, and quads of another size than the cards dropped."""
    cards = assemble(run_now(IndexSearch(IndexReader(shipped_runtime(), ArrayPicture(pixels))).run()))
    seen = [(card.outline, diagonal) for card in cards if (diagonal := _diagonal(card)) is not None]
    diagonals = [diagonal for _, diagonal in seen]
    quads = _snug([quad for quad in quads if not _holds_two(quad, diagonals)], diagonals)
    # The motifs of a patterned cloth can outnumber the cards.
    measured = [outline for outline, _ in seen] if len(seen) >= _ENOUGH_TO_MEASURE else quads
    usual = np.median([area(quad) for quad in measured] or 0)
    quads = [quad for quad in quads if usual / _SIZE_RANGE < area(quad) < usual * _SIZE_RANGE]
    edged, faint = [], []
    for outline, diagonal in seen:
        if around := [quad for quad in quads if all(holds(quad, end) for end in diagonal)]:
            edged.append((around[0], diagonal))
        else:
            faint.append((outline, diagonal))
    for outline, diagonal in faint:
        if edged:
            outline = _carried(*min(edged, key=lambda each: np.abs(each[0].mean(0) - diagonal.mean(0)).sum()), diagonal)
        # What was found inside it is the frame of its picture.
        others = [quad for quad in quads if _overlap(quad, outline) < 0.9]
        whole = (outline >= 0).all() and (outline < pixels.shape[1::-1]).all()
        if whole and all(_overlap(outline, quad) < _MOST_OVERLAP for quad in others):
            quads = [*others, outline]
    return quads
