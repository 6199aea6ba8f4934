"""Finds jokers by their whole faces: many have nothing in the corner that reads as an index.

A *face* is a joker's `Detection` with an outline. The joker model is asked about *edges*: see `face_crops`.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, as_complex, lengths, logit, sigmoid
from vision.classes import CLASS_CARDS, JOKER_CLASS
from vision.reader import crops, face_crops, tuning
from vision.reader.detection import Detection, covers, outlines_of, places_on, spines_of
from vision.reader.face_crops import WIDTH
from vision.reader.read import IndexReader
from vision.reader.search import IndexSearch

_NAMES = np.where(np.arange(len(CLASS_CARDS)) == JOKER_CLASS, 1, 1e-12)
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def face_at(corner: Floats, axes: Floats, real: float, known: bool = False) -> Detection:
    """`axes` run along the card's top and down its side. An index is made up where one would be."""
    spine = face_crops.CORNER_SPINE / (WIDTH, 1)
    across, along = axes * (1 - 2 * spine.mean(0))[:, None]
    index = Detection(corner + spine @ axes, _NAMES, real, legible=1, right=0.001, across=across, along=along)
    return replace(index, whole_face=True, guessed=not known, outline=corner + _SQUARE @ axes)


def edges_of(faces: Sequence[Detection]) -> Floats:
    return outlines_of(faces)[:, ::3]


async def read_faces(reader: IndexReader, edges: Floats) -> list[Detection]:
    """One for each edge, with the card's corners put right."""
    if not len(edges):
        return []
    output = await reader.classify("jokers", face_crops.transforms(edges, reader.mirrored))
    corners = output[:, face_crops.CORNERS].reshape(-1, 3, 2) * face_crops.CORNER_UNIT + face_crops.USUAL_CORNERS
    corners = edges[:, :1] + corners @ crops.frame(edges, reader.mirrored)
    reals, known = sigmoid(output[:, face_crops.JOKER]).tolist(), (output[:, face_crops.KNOWN].sum(1) > 0).tolist()
    return list(map(face_at, corners[:, 0], corners[:, 1:] - corners[:, :1], reals, known))


def _coincide(edges: Floats, others: Floats, distance: float) -> Floats:
    """For each edge and each other one: whether they run alike, and start within so many card lengths."""
    (starts, ends), (other_starts, other_ends) = as_complex(edges).T[..., None], as_complex(others).T
    turns = np.abs(np.angle((ends - starts) * np.conj(other_ends - other_starts)))
    return np.asarray((np.abs(starts - other_starts) < distance * lengths(others)) & (turns < tuning.SAME_WAY))


def _distinct(edges: Floats) -> Floats:
    return np.asarray(edges[~np.triu(_coincide(edges, edges, tuning.SAME_CORNER_DISTANCE / 2), 1).any(0)])


def _edges_beside(cards: Sequence[Detection]) -> Floats:
    """Where the next card of a row or a column would lie, seen from both ends."""
    outlines = np.concatenate([outlines_of(cards), np.roll(outlines_of(cards), 2, 1)])
    steps = np.array(tuning.STEPS_TO_NEXT_CARD) @ (outlines[:, 1::2] - outlines[:, :1])
    return np.reshape(outlines[:, None, ::3] + steps[:, :, None], (-1, 2, 2))


class KnownCards:
    """What the cards that have been read say about a joker among them."""

    def __init__(self, cards: Sequence[Detection], mirrored: bool) -> None:
        read = {card: [i for i in card.indices if not i.is_joker and i.real * i.legible > 0.9] for card in cards}
        self.cards = [card for card in cards if card.counted and read[card]]
        self._outlines, self._mirrored = outlines_of(self.cards), mirrored
        self._marks = spines_of([index for card in self.cards for index in read[card]]).mean(1)
        self._owners = [at for at, card in enumerate(self.cards) for _ in read[card]]

    def _edges(self, *corners: tuple[int, int]) -> Floats:
        return self._outlines[:, np.array(corners)].reshape(-1, 2, 2)

    def _length_near(self, points: Floats) -> Floats:
        """Of the card nearest to each point."""
        nearest = np.abs(as_complex(points)[:, None] - as_complex(self._outlines).mean(1)).argmin(1)
        return np.asarray(lengths(self._edges((0, 3)))[nearest])

    def _outlines_at(self, edges: Floats) -> Floats:
        return np.asarray(edges[:, :1] + _SQUARE * (WIDTH, 1) @ crops.frame(edges, self._mirrored))

    def rule_out(self, edges: Floats) -> Floats:
        """For each edge: whether its corner is one of these cards', or would be hidden by one."""
        own = _coincide(edges, self._edges((0, 3), (2, 1)), tuning.SAME_CORNER_DISTANCE)
        # A blank top right corner, turned by a quarter, is just like a joker's top left one.
        blank = _coincide(edges, self._edges((1, 0), (3, 2)), tuning.BLANK_CORNER_DISTANCE)
        spots = edges[:, 0] + face_crops.CORNER_SPINE.mean(0) @ crops.frame(edges, self._mirrored)
        gaps = (as_complex(spots)[:, None] - as_complex(self._marks)) / np.diff(as_complex(edges))
        taken = (np.abs(gaps.real) < tuning.INDEX_REACH) & (np.abs(gaps.imag) < tuning.SAME_CORNER_DISTANCE)
        # A card whose index shows within the face lies on top of it.
        above = covers(self._outlines_at(edges), self._marks, -0.03)
        covered = covers(self._outlines, spots, -0.03)[self._owners].T
        return np.asarray(own.any(1) | blank.any(1) | (taken | above & covered).any(1))

    def costs(self, edges: Floats) -> Floats:
        """What each edge's place and size say against a joker there."""
        misfit = np.abs(np.log(lengths(edges) / self._length_near(edges.mean(1)) + 1e-6)) if self.cards else 0
        odd_size = tuning.ODD_SIZE_COST * np.maximum(misfit - np.log(tuning.FACE_SIZE_RANGE), 0)
        in_line = _coincide(edges, self._edges((0, 3), (2, 1)), tuning.NEIGHBOUR_DISTANCE).any(1)
        return np.asarray(np.where(in_line, tuning.JOKER_FACE_COST, tuning.LONE_FACE_COST) + odd_size)

    def edges_at(self, spines: Floats) -> Floats:
        """Of cards like these, whose indices would start as the spines do."""
        sizes = (
            self._length_near(spines[:, 0]) if self.cards else lengths(spines) / np.ptp(face_crops.CORNER_SPINE[:, 1])
        )
        return face_crops.edges_at(spines, sizes, self._mirrored)

    def edges_to_try(self, search: IndexSearch, beside: Sequence[Detection]) -> Floats:
        """At the jokers' indices, at all that the finder took for a corner or an index, and beside these cards."""
        marks = list[Floats]()
        for index in (index for index in search.indices() if index.is_joker):
            # A star in the top right corner may be one in the top left, a quarter turn out.
            turned = index.spine[0] + np.outer([-0.2, 0.8], -crops.frame(index.spine, self._mirrored)[0])
            marks += [index.spine, turned] if index.right > 0.1 else [index.spine]
        found = sorted(search.candidates["corners"] + search.candidates["output"], key=lambda each: -each.score)
        edges = self.edges_at(np.concatenate([np.reshape(marks, (-1, 2, 2)), spines_of(found)]))
        more = _edges_beside([card for card in beside if card in self.cards or card.whole_face])
        return np.concatenate([edges[~self.rule_out(edges)][: tuning.MOST_FACES], more[~self.rule_out(more)]])


async def find_faces(search: IndexSearch, cards: Sequence[Detection], short: Sequence[Detection]) -> list[Detection]:
    """`short` are those of the cards whose hand lacks one. Beside them, more is tried and less is asked."""
    known = KnownCards(cards, search.reader.mirrored)
    edges = known.edges_to_try(search, short)
    # The first reading puts the card straight in its crop, and the second judges it.
    for least in (tuning.LEAST_FACE_ODDS - tuning.FIRST_READING_SLACK, tuning.LEAST_FACE_ODDS):
        faces = await read_faces(search.reader, _distinct(edges))
        edges = edges_of(faces)
        wanted = covers(outlines_of(short), outlines_of(faces).mean(1), margin=1.5).any(0)
        odds = logit([face.real for face in faces]) - known.costs(edges) + tuning.MISSING_CARD_SUPPORT * wanted
        kept = np.flatnonzero((odds > least) & ~known.rule_out(edges))
        faces, edges = [replace(faces[at], real=float(sigmoid(odds[at]))) for at in kept], edges[kept]
    return faces


def _place(face: Detection, index: Detection) -> tuple[float, float, float]:
    """How far the index's top is from the card's left side and its top, in card lengths, and the cosine of its turn."""
    [(x, y)], down = places_on(face.outline, index.spine[:1]), index.spine[1] - index.spine[0]
    return x * WIDTH, y, down @ face.along / (index.length * np.linalg.norm(face.along) + 1e-6)


def _is_own_mark(face: Detection, index: Detection) -> bool:
    """Whether this is the joker's own print, and not the index of a card that lies over it."""
    x, y, cosine = _place(face, index)
    # A faint face takes only the marks that agree with it, so that it cannot swallow a joker that lies another way.
    if not (-0.06 < x < WIDTH + 0.06 and -0.08 < y < 1.08) or (face.real <= 0.5 and cosine <= tuning.PARALLEL):
        return False
    if cosine < 0:
        x, y = WIDTH - x, 1 - y
    reach = tuning.JOKER_CORNER_REACH
    if not index.is_joker:
        return bool(x < reach and y < reach and index.real * index.legible < min(face.real, 0.88))
    return bool(abs(cosine) < tuning.PARALLEL or y > reach * 1.5 or not reach < x < WIDTH - reach)


def _is_same_card(face: Detection, other: Detection) -> bool:
    shifts, length = face.outline - other.outline, lengths(edges_of([face]))[0]
    if (cosine := _place(face, other)[2]) > tuning.PARALLEL:
        return bool(np.linalg.norm(shifts[0]) < tuning.SAME_CORNER_DISTANCE * length)
    if abs(cosine) < 1 - tuning.PARALLEL:  # one of its other corners, a quarter turn out
        return bool(covers(face.outline, other.centre[None])[0])
    return bool(np.linalg.norm(shifts.mean(0)) < tuning.SAME_FACE_DISTANCE * length)


def _with_marks(face: Detection, marks: Sequence[Detection]) -> Detection:
    """A word or a star speaks for the face, and in the top left corner it is the face's index."""
    for mark in marks:
        x, y, cosine = _place(face, mark)
        if cosine > tuning.PARALLEL and max(x, y) < tuning.JOKER_CORNER_REACH:
            face = replace(face, spine=mark.spine)
    read = max((mark.real for mark in marks), default=0)
    return replace(face, real=1 - (1 - face.real) * (1 - read), guessed=face.guessed and read <= tuning.JOKER_MARK_READ)


def with_faces(indices: Sequence[Detection], faces: Sequence[Detection]) -> list[Detection]:
    """Each joker that was seen whole gets exactly one index, whatever its corners hold: nothing, or four marks."""
    left, jokers, ranked = list(indices), [], sorted(faces, key=lambda face: (face.guessed, -face.real))
    for at, face in enumerate(ranked):
        if not any(_is_same_card(better, face) for better in ranked[:at]):
            marks = [index for index in left if _is_own_mark(face, index)]
            left = [index for index in left if index not in marks]
            jokers.append(_with_marks(face, [mark for mark in marks if mark.is_joker]))
    return left + jokers
