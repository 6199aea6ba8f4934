"""What the cards that have been read say about a joker's face among them. Faces are given as edges."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, as_complex, lengths
from vision.reader import tuning
from vision.reader.assemble.assignment import Assembled
from vision.reader.read import crops, face_crops

_SAME_WAY = 0.5
"""In radians."""
_FACE_SIZE = np.array([face_crops.USUAL_CORNERS[1, 0], 1])
_INSIDE_MARGIN = 0.03


def _turns(edges: Floats, others: Floats) -> Floats:
    downs, other_downs = (as_complex(each[:, 1] - each[:, 0]) for each in (edges, others))
    return np.asarray(np.angle(downs[:, None] * np.conj(other_downs)))


def coincide(edges: Floats, others: Floats, distance: float) -> Floats:
    """For each edge and each other one: whether they run alike, and start within so many card lengths."""
    gaps = np.abs(as_complex(edges[:, 0])[:, None] - as_complex(others[:, 0]))
    return np.asarray((gaps < distance * lengths(others)) & (np.abs(_turns(edges, others)) < _SAME_WAY))


def _inside(points: Floats, corners: Floats, axes: Floats) -> Floats:
    """For each parallelogram and each point."""
    places = (points - corners[:, None]) @ np.linalg.inv(axes + np.eye(2) * 1e-6)
    return np.asarray((np.abs(places - 0.5) < 0.5 - _INSIDE_MARGIN).all(2))


class KnownCards:
    def __init__(self, cards: Sequence[Assembled], mirrored: bool) -> None:
        read = [[i for i in card.indices if not i.is_joker and i.real * i.legible > 0.9] for card in cards]
        read = [indices if card.counted else [] for card, indices in zip(cards, read, strict=True)]
        self._outlines = np.reshape([c.outline for c, indices in zip(cards, read, strict=True) if indices], (-1, 4, 2))
        self._spines = np.reshape([index.spine for indices in read for index in indices], (-1, 2, 2))
        self._owners = np.repeat(np.arange(len(self)), [len(indices) for indices in read if indices])
        self._mirrored = mirrored

    def __len__(self) -> int:
        return len(self._outlines)

    def _edges(self, *corners: tuple[int, int]) -> Floats:
        return self._outlines[:, np.array(corners)].reshape(-1, 2, 2)

    def length_near(self, points: Floats) -> Floats:
        """Of the card nearest to each point."""
        nearest = np.abs(as_complex(points)[:, None] - as_complex(self._outlines).mean(1)).argmin(1)
        return np.asarray(lengths(self._edges((0, 3)))[nearest])

    def edges_beside(self, right: float, down: float) -> Floats:
        """Where the next card would lie, so many widths and lengths from each, seen from both ends."""
        edges, tops = self._edges((0, 3), (2, 1)), self._edges((0, 1), (2, 3))
        return np.asarray(edges + right * np.diff(tops, axis=1) + down * np.diff(edges, axis=1))

    def rule_out(self, edges: Floats) -> Floats:
        """For each face: whether its corner is one of these cards', or would be hidden by one."""
        own = coincide(edges, self._edges((0, 3), (2, 1)), tuning.SAME_CORNER_DISTANCE)
        # A blank top right corner, turned by a quarter, is just like a joker's top left one.
        blank = coincide(edges, self._edges((1, 0), (3, 2)), tuning.BLANK_CORNER_DISTANCE)
        frames = crops.frame(edges, self._mirrored)
        spots = edges[:, 0] + face_crops.CORNER_SPINE.mean(0) @ frames
        gaps = np.abs(as_complex(spots)[:, None] - as_complex(self._spines).mean(1))
        taken = gaps < tuning.SAME_CORNER_DISTANCE * lengths(edges)[:, None]
        # A card whose index shows within the face lies on top of it.
        above = _inside(self._spines.mean(1), edges[:, 0], frames * _FACE_SIZE[:, None])
        corners = self._outlines[:, 0]
        covered = _inside(spots, corners, self._outlines[:, [1, 3]] - corners[:, None])[self._owners].T
        return np.asarray(own.any(1) | blank.any(1) | (taken | above & covered).any(1))

    def in_line(self, edges: Floats) -> Floats:
        """For each face: whether it lies next to one of these cards and much the same way, as in a meld."""
        others = self._edges((0, 3), (2, 1))
        return np.asarray(coincide(edges, others, tuning.NEIGHBOUR_DISTANCE).any(1))
