"""Trains the reader to name an index, to place it on its card, to turn down what is not one, and to know a joker."""

from collections.abc import Mapping
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Floats, Pixels
from vision.classes import RANKS
from vision.read import crops, face_crops
from vision.runtime import networks
from vision.runtime.pictures import ArrayPicture
from vision.runtime.protocols import run_now
from vision.scenes.camera import greyscale
from vision.scenes.rng import Rng
from vision.training import yolo
from vision.training.face_examples import face_examples
from vision.training.index_examples import IGNORED, NO_INDEX, NONE, TARGET, Target, index_examples
from vision.training.loop import Batch
from vision.training.tiles import TileSource, load_tile
from vision.training.word_decoys import word_decoy

_INDICES, _FACES = 112, 48
"""The crops of a batch, in this order."""
_WIDTHS = {"output": crops.OUTPUTS, "face": face_crops.OUTPUTS}
"""The parts of the last layer, as they are exported."""
_NO_ALARMS = np.empty((0, 2, 2))

FalseAlarms = Mapping[Path, Mapping[str, Floats]]
"""The spines that the finder wrongly gives for each tile, best first, by the name of its output."""


def _varied(rng: Rng, crop: Pixels) -> Pixels:
    """Each tile is seen many times, so its colours and sharpness change from one time to the next."""
    saturation = rng.uniform(0.55, 1.25)
    mix = (np.eye(3) * saturation + (1 - saturation) / 3) * rng.arrays.normal(1, 0.05, (3, 1))
    crop = cv2.transform(crop, mix * rng.uniform(0.7, 1.15))
    if rng.odds(0.12):
        crop = cv2.GaussianBlur(crop, (5, 5), rng.uniform(0.5, 1.2))
    return greyscale(crop) if rng.odds(0.1) else crop


def _cut(picture: ArrayPicture, transforms: list[Floats]) -> list[Pixels]:
    return list(run_now(picture.crops(np.array(transforms), crops.SIDE))) if transforms else []


def _index_losses(output: torch.Tensor, batch: Batch) -> dict[str, torch.Tensor]:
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


def _face_losses(output: torch.Tensor, target: torch.Tensor) -> dict[str, torch.Tensor]:
    joker = target[:, face_crops.JOKER]
    errors = functional.smooth_l1_loss(output, target, reduction="none", beta=0.3)[:, face_crops.CORNERS]
    return {
        "face": functional.binary_cross_entropy_with_logits(output[:, face_crops.JOKER], joker),
        "face_corners": (errors.mean(1) * joker).mean() * 0.6,
    }


class ReaderTask:
    name = "reader"

    def __init__(self, false_alarms: FalseAlarms) -> None:
        self.network = yolo.reader_network(sum(_WIDTHS.values()))
        self._false_alarms = false_alarms

    def batch(self, rng: Rng, tiles: TileSource) -> Batch:
        indices: list[Pixels] = []
        faces: list[Pixels] = []
        index_targets: list[Target] = []
        face_targets: list[Floats] = []
        while len(indices) < _INDICES or len(faces) < _FACES:
            path = tiles.path(rng.randrange(tiles.count))
            pixels, labels = load_tile(path)
            picture, alarms = ArrayPicture(pixels), self._false_alarms.get(path, {})
            if len(indices) < _INDICES:
                examples = index_examples(rng, labels, alarms.get("output", _NO_ALARMS))
                indices += _cut(picture, [transform for transform, _ in examples])
                index_targets += [target for _, target in examples]
                if examples and rng.odds(0.3):
                    indices.append(word_decoy(rng, indices[-1]))
                    index_targets.append(NO_INDEX)
            if len(faces) < _FACES:
                cards = face_examples(rng, labels, alarms.get("corners" if rng.odds(0.7) else "output", _NO_ALARMS))
                faces += _cut(picture, [transform for transform, _ in cards])
                face_targets += [target for _, target in cards]
        targets = np.array(index_targets[:_INDICES], TARGET)
        varied = [_varied(rng, crop) for crop in (*indices[:_INDICES], *faces[:_FACES])]
        arrays = {"img": crops.standardised(varied), "face": np.array(face_targets[:_FACES], np.float32)}
        arrays |= {name: targets[name].copy() for name in TARGET.names or ()}
        return {name: torch.from_numpy(values) for name, values in arrays.items()}

    def loss(self, batch: Batch) -> tuple[torch.Tensor, dict[str, float]]:
        with yolo.fast_arithmetic(batch["img"].device):
            features = self.network.model[:-1](batch["img"])
        output = self.network.model[-1](features.float())
        output = output if self.network.training else output[1]
        index, face = output.split(list(_WIDTHS.values()), 1)
        losses = _index_losses(index[:_INDICES], batch) | _face_losses(face[-_FACES:], batch["face"])
        kind, suit = batch["kind"], batch["suit"]
        named = index[:_INDICES, crops.KIND].argmax(1) == kind
        named &= (index[:_INDICES, crops.SUIT].argmax(1) == suit) | (suit == IGNORED)
        told = (face[-_FACES:, face_crops.JOKER] > 0) == (batch["face"][:, face_crops.JOKER] > 0)
        figures = losses | {
            "legible_named": named[(batch["legible"] > 0) & (kind != IGNORED)].float().mean(),
            "faces_told": told.float().mean(),
        }
        return torch.stack(list(losses.values())).sum(), {name: value.item() for name, value in figures.items()}

    def export(self, path: Path) -> None:
        yolo.export_reader(self.network, _WIDTHS, crops.SIDE, networks.METADATA[self.name], path)
