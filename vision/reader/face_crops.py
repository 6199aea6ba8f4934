"""The joker model's input, a whole card, and its output. Training and reading must agree on them.

An *edge* is a card's top left corner and its bottom left one, with the card seen upright. Places here are in the
edge's own frame (see `crops`), from that corner, so their unit is the card's length.
"""

import numpy as np

from vision.arrays import Floats, lengths
from vision.reader import crops

CORNER_SPINE = np.array([(0.075, 0.04), (0.075, 0.23)])
"""Where the finder puts the spine on a joker that has no index."""

JOKER = 0
CORNERS = slice(1, 7)
"""Less USUAL_CORNERS and over CORNER_UNIT: the card's top left, top right and bottom left corners."""
OUTPUTS = 7
KNOWN = slice(7, 8)
"""1 where an `Adapter` adds it, and the deck knows this face."""
WIDTH = 0.68
USUAL_CORNERS = np.array([(0, 0), (WIDTH, 0), (0, 1)])
CORNER_UNIT = 0.1

_MIDDLE = np.array([0.27, 0.48])
_FRAME = np.diag([0.62, 0.8])
"""Narrower than it is long, since an overlapped card shows only its left side."""


def transforms(edges: Floats, mirrored: bool = False) -> Floats:
    """What `Picture.crops` takes, to show these cards with a margin all round. Takes one edge or many."""
    frames = crops.frame(edges, mirrored)
    return crops.transforms(edges[..., 0, :] + _MIDDLE @ frames, _FRAME @ frames)


def edges_at(spines: Floats, card_lengths: Floats, mirrored: bool = False) -> Floats:
    """The edges of cards of these lengths, whose indices would start as these spines do."""
    frames = crops.frame(spines, mirrored) * (card_lengths / (lengths(spines) + 1e-6))[:, None, None]
    corners = spines[:, 0] - CORNER_SPINE[0] @ frames
    return np.stack([corners, corners + frames[:, 1]], 1)
