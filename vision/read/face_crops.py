"""The reader model's second input: a whole card, to tell whether it is a joker's face. Training must agree on it.

An *edge* is a card's top left corner and its bottom left one, with the card seen upright. Places here are in the
edge's own frame (see `crops`), from that corner, so their unit is the card's length.
"""

import numpy as np

from vision.arrays import Floats
from vision.read import crops

CORNER_SPINE = np.array([(0.075, 0.04), (0.075, 0.23)])
"""Where the finder puts the spine on a joker that has no index."""

JOKER = 0
CORNERS = slice(1, 7)
"""Less USUAL_CORNERS and over CORNER_UNIT: the card's top left, top right and bottom left corners."""
OUTPUTS = 7
USUAL_CORNERS = np.array([(0, 0), (0.68, 0), (0, 1)])
CORNER_UNIT = 0.1

_SPINE = np.array([(0.27, 0.1), (0.27, 0.9)])


def crop_spine(edge: Floats) -> Floats:
    """The spine whose crop shows this card, with a margin all round."""
    return np.asarray(edge[0] + _SPINE @ crops.frame(edge))


def edge_of(spine: Floats, card_length: float | None = None) -> Floats:
    """The edge of the card that would have this as its CORNER_SPINE, stretched to the card's length if known."""
    top, bottom = CORNER_SPINE
    axes = crops.frame(spine) / (bottom - top)[1]
    if card_length:
        axes *= card_length / (np.linalg.norm(axes[1]) + 1e-6)
    corner = spine[0] - top @ axes
    return np.array([corner, corner + axes[1]])
