"""Adds the jokers that are known by their faces to a reading, in place of whatever their pictures were taken for."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats
from vision.assemble.assignment import Assembled
from vision.classes import CLASS_CARDS, JOKER_CLASS
from vision.learning.face_search import FaceSearch, coincide
from vision.learning.faces import GRID, Face, Match
from vision.learning.pixels import median
from vision.learning.table_view import INDEX_AT, TableView, lying, of_usual_size, pose_of, turned, within
from vision.options import ReadOptions
from vision.read.index import Index
from vision.runtime.protocols import Picture

_PLAIN = 0.9
_SURE_LIKENESS = 0.8
_MOST_JOKERS = 12
_MOST_UNSURE = 10
_JOKER = np.where(np.arange(len(CLASS_CARDS)) == JOKER_CLASS, 1, 1e-9)
_SPANS = np.array([[0.8], [0.73]])
"""From index to index, in a card's widths and lengths."""


def _is_plain(card: Assembled) -> bool:
    """Whether there is surely a card with a rank here, whichever it is."""
    index = card.indices[0]
    return card.counted and not index.is_joker and index.real * card.whole * max(index.sureness, index.foreign) > _PLAIN


def _poses(view: TableView, card: Assembled) -> list[Floats]:
    """Where a joker would lie that has been taken for this card."""
    index = card.indices[0]
    by_mark = view.pose_at(index.spine[0], index.along)
    by_mark[0] -= np.array([0.9 if index.right > 0.5 else 0.1, 0.04]) @ by_mark[1:]
    own = pose_of(card.outline)
    return [by_mark, turned(by_mark), *([] if coincide(own, by_mark) else [own, turned(own)])]


def _index(match: Match, length: float, sure: bool) -> Index:
    pose = match.pose
    spine = pose[0] + INDEX_AT @ pose[1:] + np.outer([-0.5, 0.5], pose[2] / np.linalg.norm(pose[2])) * length
    across, along = pose[1:] * _SPANS
    return Index(spine, _JOKER, real=0.9999, legible=1, right=1e-4, across=across, along=along, guessed=not sure)


def _is_print_on(index: Index, match: Match) -> bool:
    place = within(match.pose, index.centre)
    compared = np.abs(GRID[match.compared, 1:] - place).max(1).min() < 0.05
    return bool(compared or (index.is_joker and np.abs(place - (1 - INDEX_AT)).max() < 0.2))


async def with_jokers(
    picture: Picture, faces: Sequence[Face], cards: Sequence[Assembled], options: ReadOptions
) -> list[Index]:
    """All the indices, or none where nothing changes."""
    plain = (
        [_is_plain(card) and usual for card, usual in zip(cards, of_usual_size(cards), strict=True)] if cards else []
    )
    ordinary = [card for card, taken in zip(cards, plain, strict=True) if taken]
    unsure = sorted((card for card, taken in zip(cards, plain, strict=True) if not taken), key=lambda card: -card.whole)
    missed = faces[0].missed and not options.piles
    if not ordinary or not (unsure or (len(ordinary) < options.expect if options.expect else missed)):
        return []
    view = await TableView.of(picture, ordinary)
    search = FaceSearch(
        view, faces, [lying(card) for card in ordinary], [lying(card) for card in unsure if card.counted]
    )
    most = max(options.expect - len(ordinary), 0) if options.expect else _MOST_JOKERS
    search.at([pose for card in unsure[:_MOST_UNSURE] for pose in _poses(view, card)], _MOST_JOKERS)
    if len(search.found) < most and (options.expect or missed):
        search.everywhere(most)
    if not search.found:
        return []
    length = float(median(np.array([card.indices[0].length for card in ordinary])))
    kept = [
        index
        for card in unsure
        for index in card.indices
        if not any(_is_print_on(index, each) for each in search.found)
    ]
    jokers = [_index(each, length, each.likeness >= _SURE_LIKENESS) for each in search.found]
    return [*(index for card in ordinary for index in card.indices), *kept, *jokers]
