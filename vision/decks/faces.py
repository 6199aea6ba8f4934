"""A joker's face as a template, and how well it fits a place in a photo."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Floats
from vision.decks.examples import SIDES, Example
from vision.decks.pixels import gaussian_weights, pixels_of
from vision.decks.table_view import TableView, grid_of

PAPER = 232
"""The level at which paper is stored."""
COLUMNS, ROWS = 26, 38
GRID = grid_of(COLUMNS, ROWS)
_INSIDE = (np.abs(GRID[:, 1:] - 0.5) < (0.45, 0.45)).all(1)
"""The rim is left out: a card's size is only estimated, and the cloth changes."""
_CHEQUERS = (np.indices((ROWS, COLUMNS)).sum(0) % 2 == 0).ravel()
"""Half of the points are enough to align by."""
_BLUR = 1.4, 0.95
_MOST_FACES = 5
_ONE_DESIGN = 0.8
_SHIFTS = (np.arange(-2, 3)[:, None] * COLUMNS + np.arange(-2, 3)).ravel()
_STEPS = 5
_STIFFNESS = np.diag([10.0, 400, 30, 10, 150, 60])
"""Against shifting, widening and leaning across the card; then shifting, skewing and lengthening along it."""
_BASIS = GRID - (0, 0.15, 0.5)
_GAINS, _TINTS = (0.65, 1.5), (0.87, 1.15)
_ON_PAPER, _ON_INK = 0.07, 0.2
"""How far a colour may be out."""


@dataclass(frozen=True, eq=False)
class Face:
    colours: Floats
    """Red, green and blue at each point of GRID, where paper is 1."""
    known: Floats
    """Which points were in sight."""

    @cached_property
    def grey(self) -> Floats:
        return np.asarray(self.colours.mean(0))

    @cached_property
    def slopes(self) -> Floats:
        """How each point's grey changes with the six numbers of a small affine move."""
        down, across = np.gradient(self.grey.reshape(ROWS, COLUMNS), 1 / ROWS, 1 / COLUMNS)
        return np.hstack([_BASIS * across.reshape(-1, 1), _BASIS * down.reshape(-1, 1)])

    def turned(self) -> "Face":
        return Face(self.colours[:, ::-1], self.known[::-1])


@dataclass(frozen=True, eq=False)
class Match:
    face: Face
    pose: Floats
    compared: Floats
    """Which points of GRID."""
    agreement: float
    """The share of them that have the right colour."""
    likeness: float
    """The correlation of the print with the face's. It means little where `ink` is little."""
    ink: float
    """How much print the compared part of the face has."""


def _correlations(these: Floats, those: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Of colours, for each row of weights. It also falls where one has more contrast. Then the variance of `those`."""
    these, those = (each - (each * weights).sum(-1, keepdims=True) for each in (these, those))
    shared, first, second = (
        (a * b * weights).sum(-1).mean(0) for a, b in ((these, those), (these, these), (those, those))
    )
    return shared / ((first + second) / 4 + np.sqrt(first * second) / 2 + 1e-5), second


def _adds_nothing(face: Face, kept: Face) -> bool:
    both = face.known & kept.known
    if both.sum() < 0.85 * face.known.sum():
        return False
    points = np.flatnonzero(both)
    shifted = kept.colours[:, np.clip(points + _SHIFTS[:, None], 0, len(GRID) - 1)]
    return bool(
        _correlations(shifted, face.colours[:, None, points], np.full(len(points), 1 / len(points)))[0].max()
        > _ONE_DESIGN
    )


def faces_of(examples: Sequence[Example]) -> list[Face]:
    """The fullest view of each design, either way up."""
    side, faces = SIDES["face"], list[Face]()
    rows, columns = (
        gaussian_weights((np.arange(n) + 0.5) * side / n - 0.5, side, blur)
        for n, blur in ((ROWS, _BLUR[1]), (COLUMNS, _BLUR[0]))
    )
    for rgba in pixels_of(examples, "face")[::-1]:
        pooled = (rows @ rgba.transpose(2, 0, 1).astype(np.float32) @ columns.T).reshape(4, -1)
        shown = pooled[3] / 255
        colours = np.where(shown > 0.05, pooled[:3] / PAPER / (shown + 1e-6), 1)
        faces.append(Face(colours, (shown > 0.7) & _INSIDE))
    kept: list[Face] = []
    for face in sorted(faces, key=lambda face: -int(face.known.sum())):
        for way in (face, face.turned()):
            if way.known.reshape(ROWS, COLUMNS)[:8, :6].sum() > 12 and not any(
                _adds_nothing(way, other) for other in kept
            ):
                kept.append(way)
    return kept[:_MOST_FACES]


def _gains(seen: Floats, wanted: Floats, weights: Floats) -> Floats:
    """For shadows and glare."""
    return np.asarray(np.clip((weights * wanted).sum(-1) / ((weights * seen).sum(-1) + 1e-6), *_GAINS)[..., None])


def aligned(view: TableView, face: Face, poses: Floats, shown: Floats) -> Floats:
    """Lucas and Kanade's method, for each pose. `shown` says which of its points no other card hides."""
    taken = np.flatnonzero(shown.any(0) & face.known & _CHEQUERS)
    compared, grid, grey, slopes = shown[:, taken], GRID[taken], face.grey[taken], face.slopes[taken]
    for _ in range(_STEPS):
        seen = view.greys(grid @ poses)
        errors = seen * _gains(seen, grey, compared) - grey
        weighted = (compared / (1 + (errors / _ON_INK) ** 2))[:, None] * slopes.T
        moves = np.linalg.solve(weighted @ slopes + _STIFFNESS, weighted @ errors[..., None])
        moves = np.clip(moves.reshape(-1, 2, 3).swapaxes(1, 2) * 1.4, -0.06, 0.06)
        moves[:, 0] += (_BASIS[0] - GRID[0]) @ moves
        poses = poses - moves @ poses[:, 1:]
    return poses


def compare(view: TableView, face: Face, poses: Floats, shown: Floats) -> list[Match]:
    compared = shown & face.known
    weights = compared / (compared.sum(1, keepdims=True) + 1e-6)
    seen, wanted = view.colours(GRID @ poses), face.colours[:, None]
    seen = seen * _gains(seen.mean(0), face.grey, weights)
    seen *= np.clip(_gains(seen, wanted, weights), *_TINTS)
    leeway = _ON_PAPER + _ON_INK * np.clip(1 - face.grey, 0, 0.6)
    agreement = (weights / (1 + (((seen - wanted) ** 2).mean(0) / (2 * leeway) ** 2) ** 2)).sum(1)
    likeness, variance = _correlations(seen, wanted, weights)
    figures = np.column_stack([agreement, likeness, variance * compared.mean(1)]).tolist()
    return [Match(face, pose, points, *each) for pose, points, each in zip(poses, compared, figures, strict=True)]
