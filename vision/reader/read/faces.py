"""Asks the joker model whether a whole card is a joker."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.arrays import Floats
from vision.reader.read import crops, face_crops
from vision.reader.read.reader import IndexReader

_BATCH = 64


@dataclass(frozen=True, eq=False)
class Face:
    """What may be a joker, seen from its top left corner, in the photo's pixels."""

    corner: Floats
    axes: Floats
    """From that corner along the card's top, and down its side."""
    odds: float
    """The log-odds that it is one."""

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(self.axes[1]))

    @property
    def edge(self) -> Floats:
        return np.array([self.corner, self.corner + self.axes[1]])

    @property
    def middle(self) -> Floats:
        return np.asarray(self.corner + self.axes.sum(0) / 2)


def edges_of(faces: Sequence[Face]) -> Floats:
    return np.reshape([face.edge for face in faces], (-1, 2, 2))


async def read_faces(reader: IndexReader, edges: Floats) -> list[Face]:
    """One for each edge (see `face_crops`), with the card's corners put right."""
    faces = []
    for at in range(0, len(edges), _BATCH):
        batch = edges[at : at + _BATCH]
        pixels = await reader.picture.crops(face_crops.transforms(batch, reader.mirrored), crops.SIDE)
        output = (await reader.runtime.run("jokers", {"images": crops.standardised(pixels)}))["output"].astype(float)
        corners = output[:, face_crops.CORNERS].reshape(-1, 3, 2) * face_crops.CORNER_UNIT + face_crops.USUAL_CORNERS
        corners = batch[:, :1] + corners @ crops.frame(batch, reader.mirrored)
        faces += [
            Face(points[0], points[1:] - points[0], odds)
            for points, odds in zip(corners, output[:, face_crops.JOKER].tolist(), strict=True)
        ]
    return faces
