"""The reader's examples of an index: true ones, slightly out of place, and decoys."""

import numpy as np

from vision.arrays import Floats
from vision.classes import JOKER, SUITS
from vision.reader.read import crops
from vision.training.runs.labels import near_any, showing, spines_of
from vision.training.scenes.composition import FACES, TILE, legible
from vision.training.scenes.rng import Rng

NONE, IGNORED = crops.KINDS.index("none"), -100
TARGET = np.dtype([("kind", "i8"), ("suit", "i8"), ("right", "f4"), ("legible", "f4"), ("shape", "f4", 8)])
Target = tuple[object, ...]
NO_INDEX: Target = (NONE, IGNORED, 0, 0, np.zeros(8))
_INDICES_PER_TILE = 14
_SHORTEST_SPINE = 15
_LOPSIDED = [FACES.index(rank + suit) for rank in "2345679JK" for suit in SUITS]


def _decoy(rng: Rng, spines: Floats) -> Floats:
    """A way of getting an index wrong: upside down, only a part, too wide a view, swung onto a pip, or beside it."""
    if not len(spines) or rng.odds(0.2):
        return rng.arrays.uniform(0, TILE, 2) + rng.arrays.normal(0, 22, (2, 2))
    spine, swing, size = spines[rng.randrange(len(spines))], rng.uniform(0.6, 2.5), rng.uniform(0.8, 1.3)
    ends: object = rng.choice(
        [
            [(0, 0.5), (0, -0.5)],
            rng.arrays.normal((0, rng.choice([-0.25, 0.25])), 0.2, (2, 2)),
            [(0, -rng.uniform(0.5, 1.2)), (0, rng.uniform(1.2, 2))],
            [(0, -0.45), (np.sin(swing) * size * rng.choice([-1, 1]), np.cos(swing) * size - 0.45)],
            [(np.cos(swing) / 2, np.sin(swing) / 2), (-np.cos(swing) / 2, -np.sin(swing) / 2)],
            np.array([(0, -0.5), (0, 0.5)]) + rng.arrays.normal(0, 0.7, 2),
        ]
    )
    return np.asarray(spine.mean(0) + (np.array(ends) + rng.arrays.normal(0, 0.06, (2, 2))) @ crops.frame(spine))


def _skewed_frame(rng: Rng, spine: Floats) -> Floats:
    """As if the type were wider or narrower, or the card bent or seen from another side."""
    spread = 0.1 if rng.odds(0.75) else 0.24
    skew = np.array([(np.exp(rng.gauss(0, spread)), rng.gauss(0, spread * 0.8)), (0, 1)])
    return np.asarray(skew @ crops.frame(spine))


def _target(label: Floats, middle: Floats, frame: Floats) -> Target:
    card = FACES[int(label["card"])]
    rank, suit = (JOKER, IGNORED) if card == JOKER else (card[:-1], SUITS.index(card[-1]))
    kind = crops.KINDS.index(rank) if rank in crops.KINDS else IGNORED
    shape = np.array([label["top"] - middle, label["bottom"] - middle, label["across"], label["along"]])
    shape = (shape @ np.linalg.inv(frame) - crops.USUAL_SHAPE) / crops.SHAPE_UNITS
    return kind, suit, label["right"], legible(label), shape.ravel()


def index_examples(rng: Rng, labels: Floats, false_alarms: Floats) -> list[tuple[Floats, Target]]:
    """Each with the transform that cuts it out of the tile."""
    printed = labels[labels["printed"]]
    every_spine, found = spines_of(printed[printed["rank_seen"] + printed["suit_seen"] > 0.6]), showing(printed)
    found = found[np.linalg.norm(found["bottom"] - found["top"], axis=1) >= _SHORTEST_SPINE]
    found = rng.arrays.permutation(found)[:_INDICES_PER_TILE]
    examples = []
    for label, true_spine in zip(found, spines_of(found), strict=True):
        slip = rng.arrays.normal(0, rng.choice([0.025, 0.05, 0.09]), (2, 2))
        stretch = np.array([[0, -1], [0, 1]]) * rng.gauss(0, 0.03)
        spine = true_spine + (slip + stretch) @ crops.frame(true_spine)
        middle, frame = spine.mean(0), _skewed_frame(rng, spine)
        examples.append((crops.transforms(middle, frame), _target(label, middle, frame)))
        # A mirrored photo is known by reading better the other way round.
        if label["card"] in _LOPSIDED and legible(label) and rng.odds(0.05):
            examples.append((crops.transforms(middle, frame * [[-1], [1]]), NO_INDEX))
    alarms = rng.arrays.permutation(false_alarms)[:2]
    decoys = [*alarms + rng.arrays.normal(0, 1.5, alarms.shape), _decoy(rng, every_spine), _decoy(rng, every_spine)]
    # A monogram or an emblem, where an index would be, must not pass for a rank.
    for spine in rng.arrays.permutation(spines_of(showing(labels[~labels["printed"]])))[: rng.randrange(2)]:
        decoys.append(spine + rng.arrays.normal(0, (0.06, 0.15), (2, 2)) @ crops.frame(spine))
    for spine in decoys:
        if not near_any(spine, every_spine):
            examples.append((crops.transforms(spine.mean(0), _skewed_frame(rng, spine)), NO_INDEX))
    return examples
