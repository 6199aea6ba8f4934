"""Joins indices into physical cards.

Names alone cannot do it: three 9♠ are a tunnela, while one 9♠ may show four corners. So every set of indices that
could be one card is scored, and the best way to share the indices among cards is solved exactly.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from vision.arrays import logit, sigmoid, softmax
from vision.options import nearest_size
from vision.reader import tuning
from vision.reader.assemble.groups import Group, Groups, clarity, score_groups
from vision.reader.assemble.little_cards import with_little_cards_doubted
from vision.reader.assemble.pairing import outlines
from vision.reader.assemble.partition import Option, best_partition
from vision.reader.detection import Detection

_Choice = list[tuple[Group, bool]]
"""Groups that use each index once, and whether each counts as a card."""


def _best(options: _Choice, cards: int | None = None) -> _Choice:
    scored = [Option(group.members, group.score(counted), counted and cards is not None) for group, counted in options]
    return [options[at] for at in best_partition(scored, cards or 0) or ()]


def _total(choice: _Choice) -> float:
    return sum(group.score(counted) for group, counted in choice)


def _count(choice: _Choice) -> int:
    return sum(counted for _, counted in choice)


def _steered(choice: _Choice, groups: Groups, cards: int, weight: float, guesses: set[int]) -> _Choice:
    """The best choice with this many cards, if it is nearly as good."""
    if not 0 < (gap := abs(_count(choice) - cards)) <= tuning.MOST_STEERED:
        return choice
    near = [group for group in groups.values() if group.fit > -weight]
    counted = [
        (group, True) for group in near if group.exists >= (0.5 if group.members <= guesses else tuning.LEAST_FILLER)
    ]
    steered = _best([(group, False) for group in near] + counted, cards)
    return steered if steered and _total(choice) - _total(steered) < weight * gap else choice


def _grouping_margins(cards: list[Group], groups: Groups) -> list[float]:
    """How much better each card scores than it would split in two, or joined to another."""
    margins, owners = [math.inf] * len(cards), {place: at for at, card in enumerate(cards) for place in card.members}
    for members, group in groups.items():
        held_by = {owners.get(place, -1) for place in members}
        if -1 not in held_by and len(held_by) == 2 and sum(len(cards[at].members) for at in held_by) == len(members):
            margin = sum(cards[at].score(True) for at in held_by) - group.score(True)
            for at in held_by:
                margins[at] = min(margins[at], margin)
    for at, card in enumerate(cards):
        for size in range(1, len(card.members) // 2 + 1):
            for part in map(frozenset, combinations(card.members, size)):
                if part in groups and (rest := groups.get(card.members - part)):
                    margins[at] = min(margins[at], card.score(True) - groups[part].score(True) - rest.score(True))
    return margins


def _voted(cards: Sequence[Detection]) -> list[Detection]:
    """Each card's indices agree on its name, and on whether its letter is foreign."""
    indices = [index for card in cards for index in card.indices]
    starts = np.cumsum([0, *(len(card.indices) for card in cards[:-1])])
    real, legible, foreign = np.array([(index.real, index.legible, index.foreign) for index in indices]).T
    weights, shown = real * (0.3 + 0.7 * legible), real * legible + 1e-6
    evidence = np.add.reduceat(weights[:, None] * np.log(np.array([index.names for index in indices]) + 1e-6), starts)
    # A card's indices share one typeface and so share its mistakes: several count for less than their sum.
    evidence /= np.sqrt(np.add.reduceat(weights, starts) * np.maximum.reduceat(weights, starts))[:, None]
    odds = np.add.reduceat(shown * logit(foreign.clip(1e-6, 1 - 1e-6)), starts) / np.add.reduceat(shown, starts)
    votes = zip(cards, softmax(evidence), sigmoid(odds).tolist(), strict=True)
    return [replace(card, names=names, foreign=foreign) for card, names, foreign in votes]


def assemble(indices: Sequence[Detection], expect: int | None = None, sizes: Sequence[int] = ()) -> list[Detection]:
    """`expect` and `sizes` are as in `ReadOptions`."""
    if not indices:
        return []
    indices = with_little_cards_doubted(indices)
    groups, proportions = score_groups(indices)
    choice = _best([(group, group.exists > 0.5) for group in groups.values() if group.fit >= 0])
    unaided, plain = _count(choice), {group.members for group, _ in choice}
    if wanted := expect or nearest_size(unaided, sizes):
        guesses = {at for at, index in enumerate(indices) if index.guessed}
        choice = _steered(choice, groups, wanted, tuning.COUNT_WEIGHT if expect else tuning.USUAL_SIZE_WEIGHT, guesses)
    if not (choice := [(group, counted) for group, counted in choice if group.exists >= tuning.LEAST_OFFERED]):
        return []
    # The count speaks only for how the indices were shared out. An index that is hard to read stays in doubt.
    support = tuning.COUNT_SUPPORT * (unaided == wanted)
    margins = iter(_grouping_margins([group for group, counted in choice if counted], groups))
    ordered = [sorted(group.corners, key=lambda corner: -clarity(indices[corner.place])) for group, _ in choice]
    # Where the count has put a likely card out, any that is hardly likelier may be the one too many instead.
    ousted = max((group.exists / (1 - group.exists) for group, counted in choice if not counted), default=0)
    cards = []
    for (group, counted), corners, outline in zip(
        choice, ordered, outlines(indices, ordered, proportions), strict=True
    ):
        whole = group.exists
        if counted:
            whole = min(whole / (whole + (1 - whole) * max(ousted, 1)), float(sigmoid(next(margins) + support)))
            if _count(choice) > unaided and group.members not in plain:  # regrouped only to make up the count
                whole = min(whole, 0.5)
        members = tuple(indices[corner.place] for corner in corners)
        guessed = all(index.guessed for index in members)
        filler = counted and group.exists <= (tuning.FIRM_GUESS if guessed else 0.5)
        card = replace(members[0], indices=members, outline=outline, guessed=guessed)
        cards.append(replace(card, whole=whole, counted=counted, filler=filler))
    return _voted(cards)
