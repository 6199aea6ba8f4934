"""Looks for jokers by their whole faces: many have nothing in the corner that reads as an index."""

from collections.abc import Sequence

import numpy as np

from vision import tuning
from vision.arrays import Floats, as_complex, lengths
from vision.assemble.assignment import Assembled
from vision.read import crops, face_crops
from vision.read.faces import read_faces
from vision.search import IndexSearch

_NO_EDGES = np.empty((0, 2, 2))
_ROW_STEPS = -0.35, 0.35
"""In card widths."""


def _is_known(card: Assembled) -> bool:
    return card.counted and any(not i.is_joker and i.real * i.legible > 0.9 for i in card.indices)


def _near(edges: Floats, others: Floats, distance: float) -> Floats:
    """For each edge and each other one: whether they start together, to within so many card lengths, and run alike."""
    (corners, feet), (other_corners, other_feet) = as_complex(edges).T, as_complex(others).T
    turns = np.angle((feet - corners)[:, None] * np.conj(other_feet - other_corners))
    return np.asarray((np.abs(corners[:, None] - other_corners) < distance * lengths(others)) & (np.abs(turns) < 0.5))


def _unexplained(edges: Floats, known: Floats) -> Floats:
    """`known` holds outlines. A blank top right corner, turned by a quarter, is just like a joker's top left one."""
    own = _near(edges, known[:, [[0, 3], [2, 1]]].reshape(-1, 2, 2), tuning.SAME_CORNER_DISTANCE)
    blank = _near(edges, known[:, [[1, 0], [3, 2]]].reshape(-1, 2, 2), tuning.BLANK_CORNER_DISTANCE)
    return np.asarray(~own.any(1) & ~blank.any(1))


def _distinct(edges: Floats) -> Floats:
    return np.asarray(edges[~np.triu(_near(edges, edges, tuning.SAME_CORNER_DISTANCE / 2), 1).any(0)])


def _found_edges(search: IndexSearch, known: Floats) -> Floats:
    """From the jokers' indices, and all that the finder took for a corner or an index, likeliest first."""
    mirrored = search.reader.mirrored
    spines: list[Floats] = []
    for index in search.read_indices():
        if index.is_joker:
            # A star in the top right corner may be one in the top left, a quarter turn out.
            turned = index.spine[0] + np.outer([-0.2, 0.8], -crops.frame(index.spine, mirrored)[0])
            spines += [index.spine, turned] if index.right > 0.1 else [index.spine]
    looks = search.candidates["corners"] + search.candidates["output"]
    scores = np.concatenate([look.scores for look in looks])
    spines += list(np.concatenate([look.spines for look in looks])[np.argsort(-scores)])
    if not spines:
        return _NO_EDGES
    found = np.array(spines)
    sizes = lengths(found) / np.ptp(face_crops.CORNER_SPINE[:, 1])
    if len(known):
        sizes = lengths(known[:, [0, 3]])[np.abs(as_complex(found[:, :1]) - as_complex(known).mean(1)).argmin(1)]
    return face_crops.edges_of(found, sizes, mirrored)


def _edges_beside(known: Floats) -> Floats:
    """Where the next card of a row would lie, on either side of each known one."""
    edges = np.concatenate([known[:, [0, 3]], known[:, [2, 1]]])
    tops = np.concatenate([known[:, 1] - known[:, 0], known[:, 3] - known[:, 2]])
    return np.concatenate([edges + step * tops[:, None] for step in _ROW_STEPS])


async def look_for_jokers(search: IndexSearch, cards: Sequence[Assembled], thorough: bool = False) -> bool:
    """Notes any in `search.faces`, and says whether there were."""
    if "corners" not in search.candidates:  # an older taught deck
        return False
    known = np.reshape([card.outline for card in cards if _is_known(card)], (-1, 4, 2))
    edges = _found_edges(search, known)
    edges = _distinct(edges[_unexplained(edges, known)][: tuning.MOST_FACES])
    if thorough:
        beside = _edges_beside(known)
        edges = _distinct(np.concatenate([edges, beside[_unexplained(beside, known)]]))
    # The first reading puts the card straight in its crop, and the second judges it.
    for least in (tuning.LEAST_FACE_ODDS - 2, tuning.LEAST_FACE_ODDS):
        faces = [face for face in await read_faces(search.reader, edges) if face.odds > least]
        edges = np.reshape([face.edge for face in faces], (-1, 2, 2))
        faces = [face for face, new in zip(faces, _unexplained(edges, known), strict=True) if new]
        edges = _distinct(np.reshape([face.edge for face in faces], (-1, 2, 2)))
    search.faces = faces
    return bool(faces)
