"""A small copy of the photo in which paper is 1, and the cards that lie in it.

A *pose* is a card's top left corner, its top edge and its left edge, as the rows of a 3 × 2 array.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vision.arrays import Floats, median
from vision.decks.pixels import gaussian_weights, sampled, softened
from vision.reader import crops
from vision.reader.detection import Detection, spines_of
from vision.reader.runtime.protocols import Picture

CARD_PIXELS = 64
"""The length of a card in the view."""
INDEX_AT = np.array([0.1, 0.135])
"""Where an index usually is, in the card's widths and lengths."""
_SIZE_RANGE = 1.45
_LARGEST_VIEW = 900
_PAPER_SHARE = 0.8
_EDGE_SLACK = 0.035
_AROUND_AN_INDEX = np.mgrid[-2:3, -3:4].reshape(2, -1).T * (0.13, 0.17)
_LIGHT_STEP = 16


def pose_of(outline: Floats) -> Floats:
    return np.array([outline[0], outline[1] - outline[0], outline[3] - outline[0]])


def outline_of(pose: Floats) -> Floats:
    return np.asarray(np.array([(1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)]) @ pose)


def turned(pose: Floats) -> Floats:
    """The same card from its other end."""
    return np.array([pose.sum(0), -pose[1], -pose[2]])


def middle(pose: Floats) -> Floats:
    return np.asarray(np.array([1, 0.5, 0.5]) @ pose)


def within(poses: Floats, points: Floats) -> Floats:
    """Rows of points in the frame of a card, in which it covers 0 to 1 both ways. Takes one pose or many."""
    return np.asarray((points - poses[..., :1, :]) @ np.linalg.inv(poses[..., 1:, :] + np.eye(2) * 1e-6))


def covers(poses: Floats, points: Floats, margin: float = 0) -> Floats:
    inside = np.abs(within(poses, points) - 0.5) < 0.5 + margin
    return np.asarray(inside[..., 0] & inside[..., 1])


def of_usual_size(cards: Sequence[Detection]) -> list[bool]:
    """False for the little cards that some jokers show."""
    sizes = np.array([card.indices[0].length for card in cards])
    usual = median(sizes)
    return [
        card.indices[0].is_joker or usual / _SIZE_RANGE < size < usual * _SIZE_RANGE
        for card, size in zip(cards, sizes, strict=True)
    ]


@dataclass(frozen=True)
class Lying:
    """A card that may hide part of another."""

    pose: Floats
    marks: Floats
    """Points of it that are in sight. Where one lies on another card, this one is on top."""


def lying(card: Detection) -> Lying:
    return Lying(pose_of(card.outline), np.array([index.centre for index in card.indices]))


def marks_of(pose: Floats) -> Floats:
    """Where a joker's index would be."""
    return np.asarray(np.array([(1, *INDEX_AT)]) @ pose)


def in_sight(poses: Floats, grid: Floats, others: Sequence[Lying]) -> Floats:
    """For each pose, which points of a grid no other card hides. The grid's rows are (1, x, y) on the card."""
    shown = np.ones((len(poses), len(grid)), bool)
    if others:
        owners = np.repeat(np.eye(len(others), dtype=bool), [len(other.marks) for other in others], 0)
        on_top = covers(poses, np.concatenate([other.marks for other in others])) @ owners
        for number in np.flatnonzero(on_top.any(0)).tolist():
            under = on_top[:, number]
            shown[under] &= ~covers(others[number].pose, grid @ poses[under], _EDGE_SLACK)
    return shown


def grid_of(columns: int, rows: int) -> Floats:
    """Times a pose, this gives evenly spread points of the card, row by row."""
    x, y = np.meshgrid((np.arange(columns) + 0.5) / columns, (np.arange(rows) + 0.5) / rows)
    return np.column_stack([np.ones(x.size), x.ravel(), y.ravel()])


@dataclass(frozen=True)
class TableView:
    planes: Floats
    """Red, green and blue."""
    zoom: float
    poses: Floats
    """Of the ordinary cards. Like every place here, they are in the photo's pixels."""
    papers: Floats
    """The colour of each of them."""

    @classmethod
    async def of(cls, picture: Picture, cards: Sequence[Detection]) -> Self:
        """`cards` give the scale and the light. There must be one."""
        poses = np.array([pose_of(card.outline) for card in cards])
        zoom = min(CARD_PIXELS / median(np.linalg.norm(poses[:, 2], axis=1)), _LARGEST_VIEW / max(picture.size))
        width, height = (max(round(side * zoom), 2) for side in picture.size)
        # From twice the size, since a host smooths no more than it must.
        double = (await picture.resized((0, 0, *picture.size), (width * 2, height * 2)))[..., :3].transpose(2, 0, 1)
        rows = double[:, ::2].astype(np.float32) + double[:, 1::2]
        planes = np.ascontiguousarray(softened(rows[..., ::2] + rows[..., 1::2])) / 4
        spines = spines_of([card.indices[0] for card in cards])
        x, y = ((spines.mean(1, keepdims=True) + _AROUND_AN_INDEX @ crops.frame(spines)) * zoom - 0.5).T
        around = np.sort(sampled(planes, np.arange(3)[:, None, None], x, y), 1)
        view = cls(planes, zoom, poses, around[:, round(len(x) * _PAPER_SHARE)].T + 1)
        across, down = (np.arange(0, side + _LIGHT_STEP, _LIGHT_STEP) for side in (width, height))
        gains = 1 / view.paper_at(np.stack(np.meshgrid(across, down), -1) / zoom).astype(np.float32)
        to_columns, to_rows = (
            gaussian_weights(np.arange(side) / _LIGHT_STEP, len(steps), 0.5)
            for side, steps in ((width, across), (height, down))
        )
        planes *= to_rows @ (gains.transpose(2, 0, 1) @ to_columns.T)
        return view

    def _nearness(self, points: Floats) -> Floats:
        """Weights for the cards, which fall off with their distance from each point."""
        gaps = ((points[..., None, :] - self.poses[:, 0]) ** 2).sum(-1) * (self.zoom / CARD_PIXELS) ** 2
        weights = 1 / (gaps + 0.3) ** 2
        return np.asarray(weights / weights.sum(-1, keepdims=True))

    def paper_at(self, points: Floats) -> Floats:
        return np.asarray(self._nearness(points) @ self.papers)

    def pose_at(self, point: Floats, down: Floats) -> Floats:
        """A card with its top left corner here and its left edge this way, of the size of those nearby."""
        width, length = self._nearness(point) @ np.linalg.norm(self.poses[:, 1:], axis=2)
        x, y = down / (np.linalg.norm(down) + 1e-9)
        hand = np.sign(np.linalg.det(self.poses[:, 1:]).sum())  # negative in a mirrored photo
        return np.array([point, (y * width * hand, -x * width * hand), (x * length, y * length)])

    def colours(self, points: Floats) -> Floats:
        """Red, green and blue, along a new first axis."""
        x, y = np.moveaxis(points * self.zoom - 0.5, -1, 0)
        return sampled(self.planes, np.arange(3).reshape(3, *[1] * x.ndim), x, y)

    @cached_property
    def grey(self) -> Floats:
        """As one plane."""
        return np.asarray(self.planes.mean(0, keepdims=True))

    def greys(self, points: Floats) -> Floats:
        return sampled(self.grey, 0, *np.moveaxis(points * self.zoom - 0.5, -1, 0))
