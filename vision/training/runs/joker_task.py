"""Trains the joker model to tell a joker's whole face from other cards, backs and cloth, and to find its corners."""

import numpy as np
import torch
from torch.nn import functional

from vision.arrays import Floats, Pixels, lengths
from vision.reader import crops, face_crops
from vision.training.runs import yolo
from vision.training.runs.crop_batches import FalseAlarms, tile_crops, varied_batch
from vision.training.runs.loop import Batch, Task
from vision.training.runs.tiles import Tiles, on_jokers, showing
from vision.training.scenes.camera import move
from vision.training.scenes.composition import FACES, TILE
from vision.training.scenes.printing import BACK
from vision.training.scenes.rng import Rng

_JOKERS_PER_TILE = 3
_CARDS_TRIED = 24
_SLIVER = 0.13
_SAME_CORNER, _SAME_FOOT = 0.15, 0.55
"""In card lengths: an edge this close to a joker's, at both ends, is no decoy."""
_BATCH = 96


def _edges(labels: Floats) -> Floats:
    return np.asarray(labels["corners"][:, ::2])


def _slipped(rng: Rng, edge: Floats, errors: tuple[float, ...] = (0.35, 0.7, 1.3)) -> Floats:
    """As the finder would put it, or a first reading."""
    error = rng.choice(errors)
    turn = move(turn=rng.gauss(0, 0.12 * error), zoom=np.exp(rng.gauss(0, 0.05 + 0.1 * error)))[:2, :2]
    corner = edge[0] + rng.arrays.normal(0, 0.035 * error, 2) @ crops.frame(edge)
    return np.array([corner, corner + turn @ (edge[1] - edge[0])])


def _decoy(rng: Rng, label: Floats) -> Floats:
    corner, right, foot = label["corners"]
    edge = np.array([corner, foot])
    length, width = np.linalg.norm([foot - corner, right - corner], axis=1)
    way = rng.choices(["own corner", "blank corner", "shifted", "anywhere"], [1 if label["printed"] else 5, 4, 5, 1])[0]
    if way == "blank corner":  # the top right one, which a quarter turn makes a top left one
        return np.array([right, right + (corner - right) * rng.uniform(width, length * 1.15) / width])
    if way == "shifted":
        shift = rng.choice(
            [
                (rng.choice([rng.uniform(0.15, 0.75), rng.uniform(-0.5, -0.15)]), rng.gauss(0, 0.04)),
                rng.arrays.normal(0.15, 0.3, 2),
            ]
        )
        return np.asarray(edge + np.array(shift) @ crops.frame(edge))
    if way == "anywhere":
        turn = move(turn=rng.uniform(0, 2 * np.pi))[:2, :2]
        return np.asarray(rng.arrays.uniform(0, TILE, 2) + np.array([(0, 0), turn @ (foot - corner)]))
    return edge


def _is_a_jokers(edge: Floats, jokers: Floats) -> bool:
    gaps = np.linalg.norm(jokers - edge, axis=2) / lengths(jokers)[:, None]
    return bool((gaps < (_SAME_CORNER, _SAME_FOOT)).all(1).any())


def _in_tile(edge: Floats) -> bool:
    return bool((np.abs(np.array([0.35, 0.65]) @ edge - TILE / 2) < TILE / 2).all())


def _shows_enough(label: Floats, labels: Floats) -> bool:
    """Not where the tile cuts the card short, or the next card leaves only a sliver of it, as in a tight fan."""
    edge, above = label["corners"][::2], labels[labels["owner"] == label["owner"] + 1]
    buried = np.linalg.norm(_edges(above) - edge, axis=2).mean(1) < _SLIVER * lengths(edge[None])
    return not buried.any() and _in_tile(edge)


def decoy_edges(rng: Rng, labels: Floats, spines: Floats) -> Floats:
    """Where a search would try: at the finder's false alarms, and on and beside the cards."""
    if not len(labels := labels[~labels["right"]]):
        return np.empty((0, 2, 2))
    found = face_crops.edges_at(spines, np.full(len(spines), np.median(lengths(_edges(labels)))))
    beside = [_decoy(rng, label) for label in rng.arrays.permutation(labels)[:_CARDS_TRIED]]
    return np.reshape([edge for edge in (*found, *beside) if _in_tile(edge)], (-1, 2, 2))


def false_edges(edges: Floats, labels: Floats) -> Floats:
    jokers = _edges(labels[on_jokers(labels)])
    return np.reshape([edge for edge in edges if not _is_a_jokers(edge, jokers)], (-1, 2, 2))


def face_examples(rng: Rng, labels: Floats, false_faces: Floats) -> list[tuple[Floats, Floats]]:
    """Each as the transform that cuts it out of the tile, and the `face` output that is wanted."""
    labels = labels[~labels["right"]]
    if not len(labels):
        return []
    jokers, examples = labels[on_jokers(labels)], []
    for label in rng.arrays.permutation(showing(jokers))[:_JOKERS_PER_TILE]:
        if not _shows_enough(label, labels):
            continue
        edge = _slipped(rng, label["corners"][::2])
        corners = (label["corners"] - edge[0]) @ np.linalg.inv(crops.frame(edge))
        examples.append(
            (face_crops.transforms(edge), np.append(1, (corners - face_crops.USUAL_CORNERS) / face_crops.CORNER_UNIT))
        )
    backs = labels["card"] == FACES.index(BACK)
    groups = (labels, showing(labels), labels[~labels["printed"] | on_jokers(labels)], labels[backs])
    decoys = [_decoy(rng, cards[rng.randrange(len(cards))]) for cards in groups if len(cards)]
    decoys = [_slipped(rng, decoy) for decoy in decoys if _in_tile(decoy) or rng.odds(0.15)]  # black teaches little
    hard = [_slipped(rng, edge, (0.35, 0.7)) for edge in rng.arrays.permutation(false_faces)[:2]]
    edges = false_edges(np.array([*hard, *rng.sample(decoys, min(len(decoys), 2))]), labels)
    return examples + [(face_crops.transforms(edge), np.zeros(face_crops.OUTPUTS)) for edge in edges]


class JokerTask(Task):
    name = "jokers"

    def __init__(self, false_faces: FalseAlarms) -> None:
        self.network, self._alarms = yolo.classifier(face_crops.OUTPUTS), false_faces

    def batch(self, rng: Rng, tiles: Tiles) -> Batch:
        examples: list[tuple[Pixels, Floats]] = []
        while len(examples) < _BATCH:
            examples += tile_crops(rng, tiles, self._alarms, face_examples)
        faces, targets = zip(*examples[:_BATCH], strict=True)
        return {"img": varied_batch(rng, faces), "face": torch.tensor(np.array(targets, np.float32))}

    def loss(self, batch: Batch) -> tuple[torch.Tensor, Batch]:
        output, target = yolo.classified(self.network, batch["img"]), batch["face"]
        odds, joker = output[:, face_crops.JOKER], target[:, face_crops.JOKER]
        errors = functional.smooth_l1_loss(output, target, reduction="none", beta=0.3)[:, face_crops.CORNERS]
        face, corners = functional.binary_cross_entropy_with_logits(odds, joker), (errors.mean(1) * joker).mean() * 0.6
        return face + corners, {"face": face, "corners": corners, "told": ((odds > 0) == (joker > 0)).float().mean()}
