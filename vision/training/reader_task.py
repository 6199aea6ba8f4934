"""Teaches the reader to name an index, to place it on its card, and to turn down what is not one."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Floats, Pixels
from vision.classes import JOKER, RANKS, SUITS
from vision.read import crops
from vision.runtime import networks
from vision.scenes.composition import FACES, TILE, legible
from vision.scenes.printing import FOREIGN
from vision.scenes.rng import Rng
from vision.training import yolo
from vision.training.finder_task import findable, spines_of
from vision.training.loop import Batch
from vision.training.tiles import TileSource, load_tile
from vision.training.word_decoys import word_decoy

_BATCH, _INDICES_PER_TILE = 128, 14
_NONE, _IGNORED = crops.KINDS.index("none"), -100
_SHORTEST_SPINE = 15
_NO_INDEX: list[float] = [_NONE, _IGNORED, *[0] * 10]


def near_any(spine: Floats, others: Floats) -> bool:
    """Whether the spine is close enough to one of the others to be a sloppy find of it."""
    lengths = np.linalg.norm(others[:, 1] - others[:, 0], axis=1)
    return bool((np.linalg.norm(others - spine, axis=2).mean(1) < 0.33 * lengths).any())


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


def _target(label: Floats, middle: Floats, frame: Floats) -> list[float]:
    card = FACES[int(label["card"])]
    rank, suit = (JOKER, _IGNORED) if card == JOKER else (card[:-1], SUITS.index(card[-1]))
    kind = _IGNORED if rank == FOREIGN else crops.KINDS.index(rank)
    shape = np.array([label["top"] - middle, label["bottom"] - middle, label["across"], label["along"]])
    shape = (shape @ np.linalg.inv(frame) - crops.USUAL_SHAPE) / crops.SHAPE_UNITS
    return [kind, suit, float(label["right"]), float(legible(label)), *shape.ravel()]


def _varied(rng: Rng, crop: Pixels) -> Pixels:
    """Each tile is seen many times, so its colours and sharpness change from one time to the next."""
    saturation = rng.uniform(0.55, 1.25)
    mix = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.arrays.normal(1, 0.05, (3, 1))
    crop = cv2.transform(crop, mix * rng.uniform(0.7, 1.15))
    return cv2.GaussianBlur(crop, (5, 5), rng.uniform(0.5, 1.2)) if rng.odds(0.15) else crop


class ReaderTask:
    name = "reader"

    def __init__(self, false_alarms: Mapping[Path, Floats]) -> None:
        self.network = yolo.reader_network()
        self._false_alarms = false_alarms

    def _examples(self, rng: Rng, tiles: TileSource) -> list[tuple[Pixels, list[float]]]:
        number = rng.randrange(tiles.count)
        picture, labels = load_tile(tiles.path(number))
        every_spine, labels = spines_of(labels[labels["rank_seen"] + labels["suit_seen"] > 0.6]), findable(labels)
        labels = labels[np.linalg.norm(labels["bottom"] - labels["top"], axis=1) >= _SHORTEST_SPINE]
        labels = rng.arrays.permutation(labels)[:_INDICES_PER_TILE]
        aims = []
        for label, true_spine in zip(labels, spines_of(labels), strict=True):
            slip = rng.arrays.normal(0, rng.choice([0.025, 0.05, 0.09]), (2, 2))
            stretch = np.array([[0, -1], [0, 1]]) * rng.gauss(0, 0.03)
            spine = true_spine + (slip + stretch) @ crops.frame(true_spine)
            frame = _skewed_frame(rng, spine)
            aims.append((spine, frame, _target(label, spine.mean(0), frame)))
        alarms = rng.arrays.permutation(self._false_alarms.get(tiles.path(number), np.empty((0, 2, 2))))[:2]
        alarms = alarms + rng.arrays.normal(0, 1.5, alarms.shape)
        for spine in [*alarms, _decoy(rng, every_spine), _decoy(rng, every_spine)]:
            if not near_any(spine, every_spine):
                aims.append((spine, _skewed_frame(rng, spine), _NO_INDEX))
        examples = [(crops.cut(picture, spine.mean(0), frame), target) for spine, frame, target in aims]
        if examples and rng.odds(0.4):
            examples.append((word_decoy(rng, examples[-1][0]), _NO_INDEX))
        return [(_varied(rng, crop), target) for crop, target in examples]

    def batch(self, rng: Rng, tiles: TileSource) -> Batch:
        examples: list[tuple[Pixels, list[float]]] = []
        while len(examples) < _BATCH:
            examples += self._examples(rng, tiles)
        pictures, targets = zip(*examples[:_BATCH], strict=True)
        return {"img": torch.from_numpy(crops.standardised(list(pictures))), "target": torch.tensor(targets).float()}

    def loss(self, batch: Batch) -> tuple[torch.Tensor, dict[str, float]]:
        output = self.network(batch["img"])
        output, target = (output if self.network.training else output[1]), batch["target"]
        kind, suit = target[:, 0].long(), target[:, 1].long()
        real, foreign, clear = kind != _NONE, kind == _IGNORED, target[:, 3] > 0
        kinds = functional.log_softmax(output[:, crops.KIND], 1)
        # A foreign letter is some rank, whichever. Half covered, it could be part of a known one, and says nothing.
        some_rank, told = kinds[foreign, : len(RANKS)].logsumexp(1), real & (clear | ~foreign)
        losses = {
            "kind": (functional.nll_loss(kinds, kind, reduction="sum") - some_rank.sum()) / len(kind),
            "foreign": functional.binary_cross_entropy_with_logits(output[told, crops.FOREIGN], foreign[told].float()),
            "suit": functional.cross_entropy(output[:, crops.SUIT], suit, reduction="sum") / len(suit),
            "right": functional.binary_cross_entropy_with_logits(output[real, crops.RIGHT], target[real, 2]) * 0.7,
            "legible": functional.binary_cross_entropy_with_logits(output[real, crops.LEGIBLE], target[real, 3]) * 0.3,
            "shape": functional.smooth_l1_loss(output[real, crops.SHAPE], target[real, 4:], beta=0.3) * 0.6,
        }
        named = (output[:, crops.KIND].argmax(1) == kind) & ((output[:, crops.SUIT].argmax(1) == suit) | (suit < 0))
        figures = losses | {"legible_named": named[clear & ~foreign].float().mean()}
        return torch.stack(list(losses.values())).sum(), {name: value.item() for name, value in figures.items()}

    def export(self, path: Path) -> None:
        yolo.export(self.network, crops.SIDE, networks.METADATA[self.name], path)
