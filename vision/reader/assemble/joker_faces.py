"""Gives each joker that was seen whole exactly one index, whatever its corners hold: nothing, or four marks."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, logit, sigmoid
from vision.classes import CLASS_CARDS, JOKER_CLASS
from vision.reader import tuning
from vision.reader.read import face_crops
from vision.reader.read.faces import Face
from vision.reader.read.index import Index

_JOKER_NAMES = np.where(np.arange(len(CLASS_CARDS)) == JOKER_CLASS, 1, 1e-12)
_USUAL_WIDTH = face_crops.USUAL_CORNERS[1, 0]
_PARALLEL = 0.85
"""The cosine between two directions that count as one."""


def _place(face: Face, index: Index) -> tuple[float, float, float]:
    """How far the index's top is from the card's left side and its top, in card lengths, and the cosine of its turn."""
    x, y = np.linalg.solve(face.axes.T + np.eye(2) * 1e-6, index.spine[0] - face.corner)
    return x * _USUAL_WIDTH, y, (index.spine[1] - index.spine[0]) @ face.axes[1] / (index.length * face.length + 1e-6)


def _is_own_mark(face: Face, index: Index) -> bool:
    """Whether this is the joker's own print, and not the index of a card that lies over it."""
    x, y, cosine = _place(face, index)
    if not (-0.06 < x < _USUAL_WIDTH + 0.06 and -0.08 < y < 1.08):
        return False
    if cosine < 0:
        x, y = _USUAL_WIDTH - x, 1 - y
    reach = tuning.JOKER_CORNER_REACH
    if not index.is_joker:
        return bool(x < reach and y < reach and logit(index.real * index.legible) < min(face.odds, 2))
    return bool(abs(cosine) < _PARALLEL or y > reach * 1.5 or not reach < x < _USUAL_WIDTH - reach)


def _is_same_card(face: Face, other: Face) -> bool:
    cosine = face.axes[1] @ other.axes[1] / (face.length * other.length + 1e-6)
    if cosine > _PARALLEL:
        return bool(np.linalg.norm(face.corner - other.corner) < tuning.SAME_CORNER_DISTANCE * face.length)
    return bool(np.linalg.norm(face.middle - other.middle) < tuning.SAME_FACE_DISTANCE * face.length)


def _index(face: Face, marks: Sequence[Index], odds: float) -> Index:
    """A word or a star in the top left corner speaks for itself. Otherwise one is made up where it would be."""
    spine: Floats = face.corner + face_crops.CORNER_SPINE / (_USUAL_WIDTH, 1) @ face.axes
    spans = face.axes * (1 - 2 * face_crops.CORNER_SPINE.mean(0) / (_USUAL_WIDTH, 1))[:, None]
    read = [mark for mark in marks if mark.is_joker]
    real = float(sigmoid(odds))
    guessed = not any(mark.real > tuning.JOKER_MARK_READ for mark in read)
    real = 1 - (1 - real) * min((1 - mark.real for mark in read), default=1)
    for mark in read:
        x, y, cosine = _place(face, mark)
        if cosine > _PARALLEL and max(x, y) < tuning.JOKER_CORNER_REACH:
            spine = mark.spine
    return Index(
        spine,
        _JOKER_NAMES,
        real,
        legible=1,
        right=0.001,
        across=spans[0],
        along=spans[1],
        guessed=guessed,
        whole_face=True,
    )


def with_faces(indices: Sequence[Index], faces: Sequence[Face]) -> list[Index]:
    cards: list[list[Face]] = []
    for face in sorted(faces, key=lambda face: -face.odds):
        same = next((card for card in cards if any(_is_same_card(seen, face) for seen in card)), None)
        if same is None:
            cards.append([face])
        else:
            same.append(face)
    left, jokers = list(indices), []
    for best, *others in cards:
        # A faint face takes only the marks that agree with it, so that it cannot swallow a joker that lies another way.
        marks = [i for i in left if _is_own_mark(best, i) and (best.odds > 0 or _place(best, i)[2] > _PARALLEL)]
        left = [index for index in left if index not in marks]
        far_end = [face.odds for face in others if face.axes[1] @ best.axes[1] < 0]
        jokers.append(_index(best, marks, best.odds + tuning.FAR_END_WEIGHT * max([0, *far_end])))
    return left + jokers
