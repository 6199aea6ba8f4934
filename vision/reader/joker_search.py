"""Looks for jokers by their whole faces: many have nothing in the corner that reads as an index."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from vision.arrays import Floats, lengths
from vision.reader import tuning
from vision.reader.assemble.assignment import Assembled
from vision.reader.assemble.known_cards import KnownCards, coincide
from vision.reader.read import crops, face_crops
from vision.reader.read.faces import edges_of, read_faces
from vision.reader.search import IndexSearch

_STEPS = (-0.35, 0), (0.35, 0), (0, 0.3)
"""From one card of a row or a column to the next, in card widths and lengths."""
_FIRST_READING_SLACK = 2.0


def _distinct(edges: Floats) -> Floats:
    return np.asarray(edges[~np.triu(coincide(edges, edges, tuning.SAME_CORNER_DISTANCE / 2), 1).any(0)])


def _found_edges(search: IndexSearch, known: KnownCards) -> Floats:
    """From the jokers' indices, and then all that the finder took for a corner or an index, likeliest first."""
    mirrored = search.reader.mirrored
    marks: list[Floats] = []
    for index in search.read_indices():
        if index.is_joker:
            # A star in the top right corner may be one in the top left, a quarter turn out.
            turned = index.spine[0] + np.outer([-0.2, 0.8], -crops.frame(index.spine, mirrored)[0])
            marks += [index.spine, turned] if index.right > 0.1 else [index.spine]
    looks = search.candidates["corners"] + search.candidates["output"]
    order = np.argsort(-np.concatenate([look.scores for look in looks]))
    spines = np.concatenate([np.reshape(marks, (-1, 2, 2)), np.concatenate([look.spines for look in looks])[order]])
    sizes = known.length_near(spines[:, 0]) if known else lengths(spines) / np.ptp(face_crops.CORNER_SPINE[:, 1])
    return face_crops.edges_at(spines, sizes, mirrored)


def _costs(edges: Floats, known: KnownCards) -> Floats:
    """What each face's place and size say against it."""
    misfit = np.abs(np.log(lengths(edges) / known.length_near(edges.mean(1)) + 1e-6)) if known else 0
    odd_size = tuning.ODD_SIZE_COST * np.maximum(misfit - np.log(tuning.FACE_SIZE_RANGE), 0)
    return np.asarray(np.where(known.in_line(edges), tuning.JOKER_FACE_COST, tuning.LONE_FACE_COST) + odd_size)


async def look_for_jokers(search: IndexSearch, cards: Sequence[Assembled], thorough: bool = False) -> bool:
    """Notes any in `search.faces`, and says whether there were. A thorough look, for a short hand, tries more."""
    if "corners" not in search.candidates:  # a deck taught with earlier models
        return False
    known = KnownCards(cards, search.reader.mirrored)
    edges = _found_edges(search, known)
    edges = edges[~known.rule_out(edges)][: tuning.MOST_FACES]
    if thorough:
        beside = np.concatenate([known.edges_beside(*step) for step in _STEPS])
        edges = np.concatenate([edges, beside[~known.rule_out(beside)]])
    # The first reading puts the card straight in its crop, and the second judges it.
    for slack in (_FIRST_READING_SLACK, 0):
        faces = await read_faces(search.reader, _distinct(edges))
        edges = edges_of(faces)
        costs = (_costs(edges, known) - tuning.MISSING_CARD_SUPPORT * thorough).tolist()
        faces = [replace(face, odds=face.odds - cost) for face, cost in zip(faces, costs, strict=True)]
        faces = [face for face in compress(faces, ~known.rule_out(edges)) if face.odds + slack > tuning.LEAST_FACE_ODDS]
        edges = edges_of(faces)
    search.faces = faces
    return bool(faces)
