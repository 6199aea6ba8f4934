"""Trains the reader to name an index, to place it on its card, and to turn down what is not one."""

import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Floats, Pixels
from vision.classes import JOKER, RANKS, SUITS
from vision.reader import crops
from vision.training.runs import yolo
from vision.training.runs.crop_batches import FalseAlarms, tile_crops, varied_batch
from vision.training.runs.loop import Batch, Task
from vision.training.runs.tiles import Tiles, near_any, showing, spines_of
from vision.training.runs.word_decoys import word_decoy
from vision.training.scenes.composition import FACES, TILE, legible
from vision.training.scenes.rng import Rng

NONE, IGNORED = crops.KINDS.index("none"), -100
TARGET = np.dtype([("kind", "i8"), ("suit", "i8"), ("right", "f4"), ("legible", "f4"), ("shape", "f4", 8)])
Target = tuple[object, ...]
NO_INDEX: Target = (NONE, IGNORED, 0, 0, np.zeros(8))
_INDICES_PER_TILE = 14
_SHORTEST_SPINE = 15
_LOPSIDED = [FACES.index(rank + suit) for rank in "2345679JK" for suit in SUITS]
_BATCH = 128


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


def _losses(output: torch.Tensor, batch: Batch) -> dict[str, torch.Tensor]:
    kind, suit, clear = batch["kind"], batch["suit"], batch["legible"] > 0
    real, foreign, binary = kind != NONE, kind == IGNORED, functional.binary_cross_entropy_with_logits
    kinds = functional.log_softmax(output[:, crops.KIND], 1)
    # A foreign letter is some rank, whichever. Half covered, it could be part of a known one, and says nothing.
    some_rank, told = kinds[foreign, : len(RANKS)].logsumexp(1), real & (clear | ~foreign)
    return {
        "kind": (functional.nll_loss(kinds, kind, reduction="sum") - some_rank.sum()) / len(kind),
        "foreign": binary(output[told, crops.FOREIGN], foreign[told].float()),
        "suit": functional.cross_entropy(output[:, crops.SUIT], suit, reduction="sum") / len(suit),
        "right": binary(output[real, crops.RIGHT], batch["right"][real]) * 0.7,
        "legible": binary(output[real, crops.LEGIBLE], batch["legible"][real]) * 0.3,
        "shape": functional.smooth_l1_loss(output[real, crops.SHAPE], batch["shape"][real], beta=0.3) * 0.6,
    }


def _at_the_edge(rng: Rng, crop: Pixels) -> Pixels:
    """Black beyond a line that just clears the index, as where the photo ends."""
    turn = rng.uniform(0, 2 * np.pi) if rng.odds(0.6) else rng.randrange(4) * np.pi / 2 + rng.gauss(0, 0.1)
    across, down = np.cos(turn), np.sin(turn)
    y, x = np.ogrid[: crops.SIDE, : crops.SIDE]
    beyond = (x - crops.SIDE / 2) * across + (y - crops.SIDE / 2) * down - 11 * abs(across) - 21 * abs(down)
    return np.asarray(crop * (beyond < rng.uniform(-1, 9))[..., None])


class ReaderTask(Task):
    name = "reader"

    def __init__(self, false_alarms: FalseAlarms) -> None:
        self.network, self._alarms = yolo.classifier(crops.OUTPUTS), false_alarms

    def batch(self, rng: Rng, tiles: Tiles) -> Batch:
        examples: list[tuple[Pixels, Target]] = []
        while len(examples) < _BATCH:
            examples += (more := tile_crops(rng, tiles, self._alarms, index_examples))
            if more and rng.odds(0.3):
                examples.append((word_decoy(rng, more[-1][0]), NO_INDEX))
        table = np.array([target for _, target in examples[:_BATCH]], TARGET)
        wanted = {name: torch.from_numpy(table[name].copy()) for name in TARGET.names or ()}
        pictures = [_at_the_edge(rng, crop) if rng.odds(0.1) else crop for crop, _ in examples[:_BATCH]]
        return {"img": varied_batch(rng, pictures)} | wanted

    def loss(self, batch: Batch) -> tuple[torch.Tensor, Batch]:
        output, kind, suit = yolo.classified(self.network, batch["img"]), batch["kind"], batch["suit"]
        losses = _losses(output, batch)
        named = output[:, crops.KIND].argmax(1) == kind
        named &= (output[:, crops.SUIT].argmax(1) == suit) | (suit == IGNORED)
        legible = named[(batch["legible"] > 0) & (kind != IGNORED)].float().mean()
        return torch.stack(list(losses.values())).sum(), losses | {"legible_named": legible}
