"""Cuts a joker's face from a photo, given a point on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.arrays import Floats
from vision.classes import JOKER
from vision.decks.examples import NO_CARD, SIDES, Example
from vision.decks.face_search import FaceSearch
from vision.decks.faces import PAPER, faces_of
from vision.decks.matching import Guess
from vision.decks.pixels import to_png
from vision.decks.table_view import (
    INDEX_AT,
    Lying,
    TableView,
    grid_of,
    in_sight,
    lying,
    marks_of,
    middle,
    outline_of,
    within,
)
from vision.reader.detection import Detection
from vision.reader.runtime.protocols import Picture

_TURNS = np.arange(-5, 6) * 0.06
_WIDTH, _LENGTH = 56, 80
_SIDE = 192
"""A card's size in pixels while its edges are sought, and that of the square in which they are."""
_SHOWN = 0.25
"""The share of a card's width that shows when its index does."""
_STRONG_EDGE = 0.1
"""An edge against the cloth counts for little more than the faint one between two cards."""
_AIM = 0.12
"""How far, in card widths, a finger lands from where it was meant to."""
_LEAST_SHOWN = 0.12


@dataclass(frozen=True)
class Pointed:
    """A joker, and what the models made of it."""

    point: Floats
    seen: Guess = Guess(NO_CARD, False)  # noqa: RUF009 (frozen)
    downs: tuple[Floats, ...] = ()
    """Ways in which its long edge may run, besides that of its neighbour's."""

    @classmethod
    def at(cls, card: Detection, seen: Guess) -> Self:
        index = min(card.indices, key=lambda index: index.right > 0.5)
        width = index.across if index.right > 0.5 else 0
        return cls(index.spine[0] + index.along * 0.1 - width, seen, (index.along,))


def _along(steps: Floats, count: int) -> Floats:
    """The mean of each run of `count` rows."""
    sums = np.cumsum(steps, 0)
    return np.asarray((sums[count:] - sums[:-count]) / count)


def _edges(grey: Floats) -> Floats:
    """For each place of a card's top left corner, how well the three edges of its strip show."""
    steps = (np.gradient(grey, axis=axis) for axis in (1, 0))
    left, ends = (np.tanh(step * 2 / _STRONG_EDGE) for step in steps)
    left = np.abs(_along(left, _LENGTH))
    ends = np.abs(_along(ends.T, round(_WIDTH * _SHOWN)).T)
    bottom = np.maximum.reduce([np.roll(ends, -_LENGTH - slack, 0) for slack in range(-6, 7)])
    rows, columns = len(left), ends.shape[1]
    return np.asarray(np.sqrt(left[:, :columns]) * 1.5 + ends[:rows] + bottom[:rows] / 2)


async def _settled(picture: Picture, view: TableView, joker: Pointed, others: Sequence[Lying]) -> Floats:
    """The pose whose edges show best, of those that have the point on them, and best near their index."""
    neighbour = min(view.poses, key=lambda pose: np.linalg.norm(middle(pose) - joker.point))[2]
    downs = [
        down for down in joker.downs if abs(down @ neighbour) < 0.95 * np.linalg.norm(down) * np.linalg.norm(neighbour)
    ]
    turns = [np.arctan2(y, x) + turn for x, y in (neighbour, *downs) for turn in _TURNS]
    poses = np.array([view.pose_at(joker.point, np.array([np.cos(turn), np.sin(turn)])) for turn in turns])
    axes = (poses[:, 1:] / [[_WIDTH], [_LENGTH]]).swapaxes(1, 2)
    squares = await picture.crops(np.concatenate([axes, (joker.point - axes.sum(2) * _SIDE / 2)[..., None]], 2), _SIDE)
    greys = squares[..., :3].astype(np.float32) @ (1 / view.paper_at(joker.point) / 3).astype(np.float32)
    near = slice(_SIDE // 2 - _LENGTH, _SIDE // 2), slice(_SIDE // 2 - _WIDTH, _SIDE // 2)
    # Where the point lies on the card, for each place of its corner.
    offsets = np.stack(np.meshgrid(np.arange(_WIDTH, 0, -1) - 0.5, np.arange(_LENGTH, 0, -1) - 0.5), -1) / (
        _WIDTH,
        _LENGTH,
    )
    misses = (((offsets - INDEX_AT) * (1, _LENGTH / _WIDTH) / _AIM) ** 2).sum(-1)
    marks, options = np.concatenate([other.marks for other in others]), []
    for grey, pose in zip(greys, poses, strict=True):
        for way in (1, -1):
            facing = pose * [[1], [way], [way]]
            scores = _edges(grey[::way, ::way])[near] - 0.25 * np.log1p(misses)
            for mark in within(facing, marks):  # the strip of a card beneath has edges too, but also an index
                if np.abs(mark).max() < 1:
                    x, y = np.moveaxis(offsets + mark, -1, 0)
                    scores[(x > -0.05) & (x < _SHOWN) & (y > 0) & (y < 0.25)] = -np.inf
            best = np.unravel_index(scores.argmax(), scores.shape)
            options.append((scores[best], np.array([joker.point - offsets[best] @ facing[1:], *facing[1:]])))
    return max(options, key=lambda option: option[0])[1]


async def _example(
    picture: Picture, view: TableView, pose: Floats, seen: Guess, others: Sequence[Lying]
) -> Example | None:
    side = SIDES["face"]
    points = (grid := grid_of(side, side)) @ pose
    shown = in_sight(pose[None], grid, others)[0] & ((points >= 0) & (points < picture.size)).all(1)
    if shown.mean() < _LEAST_SHOWN:
        return None
    (double,) = await picture.crops(np.column_stack([pose[1:].T / side / 2, pose[0]])[None], side * 2)
    colours = double[..., :3].reshape(side, 2, side, 2, 3).mean((1, 3)) / view.paper_at(pose[0])
    png = to_png(np.clip(colours * PAPER, 0, 255).astype(np.uint8), shown.reshape(side, side))
    return Example("face", JOKER, seen.card, seen.sure, True, png)


async def cut_faces(
    picture: Picture, jokers: Sequence[Pointed], cards: Sequence[Detection], held: int
) -> tuple[list[Example], list[Floats]]:
    """Examples of the jokers' faces, and their outlines. `cards` are the others, and `held` counts the jokers."""
    if not jokers or not cards:
        return [], []
    view, ordinary = await TableView.of(picture, cards), [lying(card) for card in cards]
    poses = []
    for joker in jokers:
        fellows = [Lying(np.zeros((3, 2)), other.point[None]) for other in jokers if other is not joker]
        poses.append(await _settled(picture, view, joker, ordinary + fellows))
    examples = []
    for joker, pose in zip(jokers, poses, strict=True):
        fellows = [Lying(other, marks_of(other)) for other in poses if other is not pose]
        if example := await _example(picture, view, pose, joker.seen, ordinary + fellows):
            examples.append(example)

    def are_particular(faces: Sequence[Example]) -> bool:
        """A finger that missed the joker leaves a picture of the cloth, or of a card, which turns up too often."""
        pointed = [each for each in faces if each.seen != JOKER]
        return not pointed or len(FaceSearch(view, faces_of(pointed), ordinary).everywhere(held + 1)) <= held

    if not are_particular(examples):
        examples = [each for each in examples if are_particular([each])]
    return examples, [outline_of(pose) for pose in poses]
