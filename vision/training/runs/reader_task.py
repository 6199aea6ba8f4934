"""Trains the reader to name an index, to place it on its card, and to turn down what is not one."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Pixels
from vision.classes import RANKS
from vision.reader.read import crops
from vision.reader.runtime import networks
from vision.training.runs import yolo
from vision.training.runs.crop_batches import cut, varied_batch
from vision.training.runs.false_alarms import NO_ALARMS, FalseAlarms
from vision.training.runs.index_examples import IGNORED, NO_INDEX, NONE, TARGET, Target, index_examples
from vision.training.runs.loop import Batch
from vision.training.runs.tiles import TileSource, load_tile
from vision.training.runs.word_decoys import word_decoy
from vision.training.scenes.rng import Rng

_BATCH = 128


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


class ReaderTask:
    name = "reader"

    def __init__(self, false_alarms: FalseAlarms) -> None:
        self.network = yolo.classifier(crops.OUTPUTS)
        self._false_alarms = false_alarms

    def batch(self, rng: Rng, tiles: TileSource) -> Batch:
        indices: list[Pixels] = []
        targets: list[Target] = []
        while len(indices) < _BATCH:
            path = tiles.path(rng.randrange(tiles.count))
            pixels, labels = load_tile(path)
            examples = index_examples(rng, labels, self._false_alarms.get(path, NO_ALARMS))
            indices += cut(pixels, [transform for transform, _ in examples])
            targets += [target for _, target in examples]
            if examples and rng.odds(0.3):
                indices.append(word_decoy(rng, indices[-1]))
                targets.append(NO_INDEX)
        table = np.array(targets[:_BATCH], TARGET)
        wanted = {name: torch.from_numpy(table[name].copy()) for name in TARGET.names or ()}
        indices = [_at_the_edge(rng, crop) if rng.odds(0.1) else crop for crop in indices[:_BATCH]]
        return {"img": varied_batch(rng, indices)} | wanted

    def loss(self, batch: Batch) -> tuple[torch.Tensor, dict[str, float]]:
        output, kind, suit = yolo.classified(self.network, batch["img"]), batch["kind"], batch["suit"]
        losses = _losses(output, batch)
        named = output[:, crops.KIND].argmax(1) == kind
        named &= (output[:, crops.SUIT].argmax(1) == suit) | (suit == IGNORED)
        figures = losses | {"legible_named": named[(batch["legible"] > 0) & (kind != IGNORED)].float().mean()}
        return torch.stack(list(losses.values())).sum(), {name: value.item() for name, value in figures.items()}

    def export(self, path: Path) -> None:
        yolo.export_classifier(self.network, crops.SIDE, networks.METADATA[self.name], path)
