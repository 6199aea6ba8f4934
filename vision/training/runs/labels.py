"""Questions about a tile's labels that the models' tasks ask."""

import numpy as np

from vision.arrays import Floats
from vision.classes import JOKER
from vision.training.scenes.composition import FACES


def showing(labels: Floats) -> Floats:
    """Half-covered indices count too, so that they can be offered as possible cards."""
    chosen: Floats = labels[(labels["rank_seen"] + labels["suit_seen"] >= 0.95) & (labels["rank_seen"] >= 0.3)]
    return chosen


def on_jokers(labels: Floats) -> Floats:
    return np.asarray(labels["card"] == FACES.index(JOKER))


def spines_of(labels: Floats) -> Floats:
    return np.stack([labels["top"], labels["bottom"]], 1)


def near_any(spine: Floats, others: Floats) -> bool:
    """Whether the spine is close enough to one of the others to be a sloppy find of it."""
    lengths = np.linalg.norm(others[:, 1] - others[:, 0], axis=1)
    return bool((np.linalg.norm(others - spine, axis=2).mean(1) < 0.33 * lengths).any())
