"""What a deck's corner indices look like: its ranks, its suits, its jokers' marks, and print that is no card."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.arrays import Floats, Pixels, logit, sigmoid, softmax
from vision.classes import JOKER, RANKS, SUITS
from vision.decks.descriptors import RANK, SUIT, WHOLE, Window, distances, ink_planes, square_frames
from vision.decks.examples import NO_CARD, Example
from vision.decks.pixels import pixels_of
from vision.decks.prototypes import SAME_PRINT, Labels, Prototypes
from vision.reader import crops

_WIDTHS, _PLAIN_MATCH = (0.72, 0.85, 1.17), 0.025
_ONE_OF_THE_CARDS = 1.5 * SAME_PRINT
_SORTS = ("ranked", JOKER, NO_CARD)
_ALL_RANKS_KNOWN, _SOME_UNKNOWN = 30.0, 0.5
"""How readily a match clears the doubt about a foreign letter: until every rank is known, a D may pass for the B."""
_SURELY_NO_INDEX = 0.99
_KNOWN_RANK = 100.0
"""The most that a known rank multiplies the odds of a legible index by: a strange letter may pass for ornament."""


def _rank(card: str) -> int:
    return RANKS.index(card[:-1]) if _sort(card) == 0 else -1


def _suit(card: str) -> int:
    return SUITS.index(card[-1]) if _sort(card) == 0 else -1


def _sort(card: str) -> int:
    return _SORTS.index(card) if card in _SORTS else 0


def _vetted(examples: Sequence[Example], ink: Floats) -> dict[int, Example]:
    """The examples to go by, with their numbers.

    A player also removes real cards, such as a discard, and may call one a joker by a slip. Those must not be
    unlearnt. But a joker's mark that is unlike this deck's print of a rank is not that rank, however sure the model.
    """
    kept = {n: each for n, each in enumerate(examples) if _sort(each.card) == 0}
    if len(kept) == len(examples):
        return kept
    described, cards = RANK.describe_upright(ink), list(kept)
    jokers = [n for n, each in enumerate(examples) if each.card == JOKER]
    ranks = {_rank(each.card) for each in kept.values()}
    for n, each in ((n, each) for n, each in enumerate(examples) if n not in cards):
        kin = cards + jokers if each.card == NO_CARD else cards
        if (distances(described[[n]], described[kin]) < _ONE_OF_THE_CARDS).any():
            continue
        if each.card == JOKER:
            kept[n] = replace(each, sure=False) if _rank(each.seen) in ranks else each
        elif not each.sure or _rank(each.seen) in ranks:
            kept[n] = each
    return kept


def _labels(examples: Sequence[Example], window: Window) -> tuple[Floats, Labels]:
    """Which of the examples say anything about this part of an index, and what they say."""
    number = {RANK: _rank, SUIT: _suit, WHOLE: _sort}[window]
    rows = np.array([(number(e.card), number(e.seen), e.sure, e.checked) for e in examples], int).reshape(-1, 4)
    truth, seen, sure, checked = rows[taken := rows[:, 0] >= 0].T
    # A doubt is nearly always about the rank, or about a joker, and so is not held against the rest.
    excused = (truth == seen) & {RANK: False, SUIT: True, WHOLE: truth == 0}[window]
    return taken, Labels(truth, seen, (sure > 0) | excused, checked > 0)


def _fitted(examples: Sequence[Example], ink: Floats, window: Window, names: int) -> Prototypes | None:
    """None where the model has never needed telling, which is quickest."""
    taken, labels = _labels(examples, window)
    if not labels.news.any():
        return None
    return Prototypes(window.describe_upright(ink[taken]), labels, names, one_print_each=window is not WHOLE)


class _Batch(NamedTuple):
    """Crops, with the middle and axes of the index in each."""

    ink: Floats
    middles: Floats
    frames: Floats
    real: Floats

    def only(self, rows: Floats) -> "_Batch":
        return _Batch(*(each[rows] for each in self))


def _batch(pixels: Pixels, output: Floats, real: Floats) -> _Batch:
    """Where the model sees no index, it does not say where one lies."""
    shapes = output[:, crops.SHAPE].reshape(-1, 4, 2) * crops.SHAPE_UNITS * real[:, None, None] + crops.USUAL_SHAPE
    top, bottom, across, _ = (shapes * crops.SPINE_PIXELS).swapaxes(0, 1)
    middles, frames = (top + bottom + crops.SIDE - 1) / 2, square_frames(bottom - top, across)
    return _Batch(ink_planes(pixels), middles.astype(np.float32), frames.astype(np.float32), real)


def _gaps(prototypes: Prototypes, window: Window, batch: _Batch, beliefs: Floats) -> Floats:
    """A steep view makes print narrower or wider, so what is in doubt and matches nothing is tried at other widths."""
    ink, middles, frames, real = batch
    gaps = prototypes.gaps(window.describe(ink, middles, frames))
    if len(far := np.flatnonzero(real & (gaps.min(1) > _PLAIN_MATCH) & ~prototypes.bears_out(gaps, beliefs))):
        stretched = frames[far] * np.array([[[[width], [1]]] for width in _WIDTHS], np.float32)
        each = np.tile(far, len(_WIDTHS))
        others = prototypes.gaps(window.describe(ink[each], middles[each], stretched.reshape(-1, 2, 2)))
        gaps[far] = np.minimum(gaps[far], others.reshape(len(_WIDTHS), len(far), -1).min(0))
    return gaps


class LearntIndices:
    def __init__(self, examples: Sequence[Example]) -> None:
        ink = ink_planes(pixels_of(examples, "index"))
        kept = _vetted(examples, ink)
        examples, ink = list(kept.values()), ink[list(kept)]
        self._ranks = _fitted(examples, ink, RANK, len(RANKS))
        self._suits = _fitted(examples, ink, SUIT, len(SUITS))
        self._sorts = _fitted(examples, ink, WHOLE, len(_SORTS))

    def revise(self, output: Floats, pixels: Pixels) -> Floats:
        """See `Adapter.revise`."""
        if not (self._ranks or self._suits or self._sorts):
            return output
        output = output.copy()
        kinds, foreign = softmax(output[:, crops.KIND]), sigmoid(output[:, crops.FOREIGN])
        ranks, suits = softmax(output[:, crops.KIND][:, : len(RANKS)]), softmax(output[:, crops.SUIT])
        sorts = np.column_stack([kinds[:, : len(RANKS)].sum(1), kinds[:, len(RANKS) :]])
        batch = _batch(pixels, output, sorts[:, -1] < _SURELY_NO_INDEX)
        known, never = np.zeros(len(output)), np.zeros(len(output))
        if self._ranks:
            gaps = _gaps(self._ranks, RANK, batch, ranks * (1 - foreign[:, None]))
            ranks, evidence = self._ranks.revise(gaps, ranks, foreign)
            sorts[:, 0] *= 1 + np.minimum(evidence, _KNOWN_RANK)
            sorts /= sorts.sum(1, keepdims=True)
            output[:, crops.LEGIBLE] += np.log1p(np.minimum(evidence, _KNOWN_RANK) * foreign)
            evidence *= _ALL_RANKS_KNOWN if self._ranks.known.all() else _SOME_UNKNOWN
            output[:, crops.FOREIGN] = logit(foreign / (1 + evidence))
        if self._suits and len(asked := np.flatnonzero(self._suits.questions(suits))):
            gaps = _gaps(self._suits, SUIT, batch.only(asked), suits[asked])
            suits[asked], _ = self._suits.revise(gaps, suits[asked], never[asked])
            output[:, crops.SUIT] = np.log(suits + 1e-12)
        if self._sorts:
            sorts, evidence = self._sorts.revise(_gaps(self._sorts, WHOLE, batch, sorts), sorts, never)
            known = evidence / (1 + evidence)
            output[:, crops.FOREIGN] = logit(sigmoid(output[:, crops.FOREIGN]) * (1 - known * sorts[:, 1]))
        output[:, crops.KIND] = np.log(np.column_stack([ranks * sorts[:, :1], sorts[:, 1:]]) + 1e-12)
        return np.column_stack([output, known])
