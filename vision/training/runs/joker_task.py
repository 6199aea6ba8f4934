"""Trains the joker model to tell a joker's whole face from other cards, backs and cloth, and to find its corners."""

from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Floats, Pixels
from vision.reader.read import crops, face_crops
from vision.reader.runtime import networks
from vision.training.runs import yolo
from vision.training.runs.crop_batches import cut, varied_batch
from vision.training.runs.face_examples import face_examples
from vision.training.runs.false_alarms import NO_ALARMS, FalseAlarms
from vision.training.runs.loop import Batch
from vision.training.runs.tiles import TileSource, load_tile
from vision.training.scenes.rng import Rng

_BATCH = 96


class JokerTask:
    name = "jokers"

    def __init__(self, false_faces: FalseAlarms) -> None:
        self.network = yolo.classifier(face_crops.OUTPUTS)
        self._false_faces = false_faces

    def batch(self, rng: Rng, tiles: TileSource) -> Batch:
        faces: list[Pixels] = []
        targets: list[Floats] = []
        while len(faces) < _BATCH:
            path = tiles.path(rng.randrange(tiles.count))
            pixels, labels = load_tile(path)
            examples = face_examples(rng, labels, self._false_faces.get(path, NO_ALARMS))
            faces += cut(pixels, [transform for transform, _ in examples])
            targets += [target for _, target in examples]
        return {"img": varied_batch(rng, faces[:_BATCH]), "face": torch.tensor(np.array(targets[:_BATCH], np.float32))}

    def loss(self, batch: Batch) -> tuple[torch.Tensor, dict[str, float]]:
        output, target = yolo.classified(self.network, batch["img"]), batch["face"]
        odds, joker = output[:, face_crops.JOKER], target[:, face_crops.JOKER]
        errors = functional.smooth_l1_loss(output, target, reduction="none", beta=0.3)[:, face_crops.CORNERS]
        losses = {
            "face": functional.binary_cross_entropy_with_logits(odds, joker),
            "corners": (errors.mean(1) * joker).mean() * 0.6,
        }
        figures = losses | {"told": ((odds > 0) == (joker > 0)).float().mean()}
        return torch.stack(list(losses.values())).sum(), {name: value.item() for name, value in figures.items()}

    def export(self, path: Path) -> None:
        yolo.export_classifier(self.network, crops.SIDE, networks.METADATA[self.name], path)
