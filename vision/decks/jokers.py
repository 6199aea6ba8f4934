"""Adds the jokers that are known by their faces to a reading, in place of whatever their pictures were taken for."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from vision.arrays import Floats, median
from vision.classes import CLASS_CARDS, JOKER_CLASS
from vision.decks.face_search import FaceSearch, coincide
from vision.decks.faces import GRID, Face, Match
from vision.decks.table_view import INDEX_AT, TableView, lying, of_usual_size, pose_of, turned, within
from vision.options import ReadOptions, nearest_size
from vision.reader import tuning
from vision.reader.detection import Detection
from vision.reader.runtime.protocols import Picture

_PLAIN = 0.9
_SLIVER_LIKENESS, _SURE_LIKENESS = 0.5, 0.8
_ON_THE_CORNER = 0.15
_MOST_JOKERS = 12
_MOST_UNSURE = 6
_JOKER = np.where(np.arange(len(CLASS_CARDS)) == JOKER_CLASS, 1, 1e-9)
_SPANS = np.array([[0.8], [0.73]])
"""From index to index, in a card's widths and lengths."""


def _is_plain(card: Detection) -> bool:
    """Whether there is surely a card with a rank here, whichever it is."""
    index = card.indices[0]
    return card.counted and not index.is_joker and index.real * card.whole > _PLAIN


def _is_sure_joker(card: Detection) -> bool:
    index = card.indices[0]
    return card.counted and index.is_joker and not index.guessed and index.sureness * card.whole >= tuning.SURE


def _poses(view: TableView, card: Detection) -> list[Floats]:
    """Where a joker would lie that has been taken for this card."""
    index = card.indices[0]
    by_mark = view.pose_at(index.spine[0], index.along)
    by_mark[0] -= np.array([0.9 if index.right > 0.5 else 0.1, 0.04]) @ by_mark[1:]
    own = pose_of(card.outline)
    if index.guessed:  # the models saw the whole card
        return [own]
    return [by_mark, turned(by_mark), *([] if coincide(own, by_mark) else [own, turned(own)])]


def _index(match: Match, length: float, sure: bool) -> Detection:
    pose = match.pose
    spine = pose[0] + INDEX_AT @ pose[1:] + np.outer([-0.5, 0.5], pose[2] / np.linalg.norm(pose[2])) * length
    across, along = pose[1:] * _SPANS
    return Detection(spine, _JOKER, 0.9999, 1, 1e-4, across, along, guessed=not sure, whole_face=True)


def _is_print_on(index: Detection, match: Match) -> bool:
    place = within(match.pose, index.centre)
    compared = np.abs(GRID[match.compared, 1:] - place).max(1).min() < 0.05
    return bool(compared or (index.is_joker and np.abs(place - (1 - INDEX_AT)).max() < 0.2))


def _vouched_for(index: Detection, search: FaceSearch) -> Detection:
    """A joker that the models inferred is no guess where it looks as this deck's does, however bare that is."""
    gaps = (np.abs(within(each.pose, index.centre) - INDEX_AT).max() for each in search.possible)
    return replace(index, guessed=False) if index.guessed and min(gaps, default=1) < _ON_THE_CORNER else index


def _likeliest(search: FaceSearch, others: Sequence[Detection]) -> list[Match]:
    """Of the places that show only a sliver of a joker's picture."""
    chosen: list[Match] = []
    for match in sorted(search.possible, key=lambda match: -match.likeness):
        taken = any(coincide(match.pose, each.pose) for each in (*search.found, *chosen))
        if match.likeness > _SLIVER_LIKENESS and not taken and not any(_is_print_on(each, match) for each in others):
            chosen.append(match)
    return chosen


async def with_jokers(
    picture: Picture, faces: Sequence[Face], cards: Sequence[Detection], options: ReadOptions
) -> list[Detection]:
    """All the indices, or none where nothing changes."""
    if not cards:
        return []
    count = sum(card.counted for card in cards)
    size = options.expect or nearest_size(count, options.sizes)
    plain = [_is_plain(card) and usual for card, usual in zip(cards, of_usual_size(cards), strict=True)]
    ordinary = list(compress(cards, plain))
    # With a card too many, even a sure joker may be one that was counted twice.
    firm = [taken or (_is_sure_joker(card) and count <= (size or 0)) for card, taken in zip(cards, plain, strict=True)]
    settled = list(compress(cards, firm))
    unsure = sorted((card for card, taken in zip(cards, firm, strict=True) if not taken), key=lambda card: -card.whole)
    believed = [card for card in unsure if card.counted and card.whole > 0.5]
    jokers = [card for card in unsure if card.indices[0].is_joker]
    whole_hand = size is not None and len(settled) + len(believed) == count == size
    if not ordinary or (whole_hand and not any(card.counted for card in jokers)):
        return []
    view = await TableView.of(picture, ordinary)
    search = FaceSearch(view, faces, list(map(lying, settled)), list(map(lying, believed)))
    room = size - len(settled) if size else _MOST_JOKERS
    suspects = jokers if whole_hand else unsure
    search.at([pose for card in suspects[:_MOST_UNSURE] for pose in _poses(view, card)], max(room, 1))
    for look in () if whole_hand or options.piles else (search.under_cards, search.everywhere):
        if len(search.found) < room:
            look(room)
    if not search.found and not search.possible:
        return []
    length = median([card.indices[0].length for card in ordinary])
    others = (index for card in unsure for index in card.indices)
    kept = [_vouched_for(index, search) for index in others if not any(_is_print_on(index, m) for m in search.found)]
    found = [_index(each, length, each.likeness >= _SURE_LIKENESS) for each in search.found]
    missing = (options.expect or 0) - len(settled) - len(found) - sum(index.real > 0.5 for index in kept)
    found += [_index(each, length, sure=False) for each in _likeliest(search, kept)[: max(missing, 0)]]
    return [*(index for card in settled for index in card.indices), *kept, *found]
