"""Joins indices into physical cards.

Names alone cannot do it: three 9♠ are a tunnela, while one 9♠ may show four corners. So every set of indices that
could be one card is scored, as a log-likelihood, and the best way to share the indices among cards is solved exactly.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from vision.arrays import Floats, sigmoid
from vision.assemble.pairing import Corner, Pairs, outline, steadied
from vision.assemble.partition import Option, best_partition
from vision.assemble.stars import with_upright_stars
from vision.classes import CARDS, JOKER
from vision.read.index import Index

_JOIN_REWARD = 10.0
"""How much likelier two indices of one name, perfectly placed, are to be one card than two."""
_WEAKEST_JOIN = -4.0
_FURTHER_JOINS = 0.12
_NAME_WEIGHT = 1.3
_MISREAD, _MISREAD_SUIT = 1e-4, 0.04
"""Weights for two sure indices of one card differing at all, and only as the two suits of one colour do."""
_TWINS = [CARDS.index(card if card == JOKER else card[:-1] + "CDHS"["SHDC".index(card[-1])]) for card in CARDS]
_WRONG_SIDE, _SIDE_WEIGHT = 0.002, 1.8
_CLARITY_EXPONENT = 2
"""An index that the reader half believes in is more often print or pattern than its own odds say."""
_LEAST_POSSIBLE = 0.1**_CLARITY_EXPONENT
_MOST_PARTNERS = 10
_COUNT_WEIGHT = 4.0
"""How much likelihood may be given up, for each card, to reach the expected count."""


@dataclass(frozen=True)
class Assembled:
    indices: tuple[Index, ...]
    outline: Floats
    counted: bool
    """False for a half-seen card."""
    whole: float
    """The probability that these indices are exactly one card: not none, not two, and not part of another."""


@dataclass(frozen=True)
class _Group:
    corners: tuple[Corner, ...]
    fit: float
    exists: float

    @property
    def members(self) -> frozenset[int]:
        return frozenset(corner.index for corner in self.corners)

    def score(self, counted: bool) -> float:
        return self.fit + math.log(self.exists if counted else 1 - self.exists)


_Choice = list[tuple[_Group, bool]]
"""Groups that use each index once, and whether each counts as a card."""
_Groups = dict[frozenset[int], _Group]


def clarity(index: Index) -> float:
    """How far this index alone shows that there is a card."""
    sureness = index.sureness
    shown = index.real * math.sqrt(sureness) * (index.legible + (1 - index.legible) * 0.4 * sureness)
    return math.pow(shown, _CLARITY_EXPONENT)


def _joins(indices: Sequence[Index], pairs: Pairs, proportions: Floats | None) -> dict[Corner, dict[Corner, float]]:
    """For each corner, the later corners that could share its card, and the score of that."""
    names = np.array([index.names for index in indices])
    real = np.log([index.real for index in indices]) / 2
    alike = names @ (names + _MISREAD_SUIT * names[:, _TWINS]).T + _MISREAD
    agreement = _JOIN_REWARD + _NAME_WEIGHT * np.log(alike) + real + real[:, None]
    joins: dict[Corner, dict[Corner, float]] = {Corner(*at): {} for at in product(range(len(indices)), (False, True))}
    for sides in product((False, True), repeat=2):
        scores = agreement - pairs.misfit(sides[0], sides[1], proportions)
        for first, second in np.argwhere(np.triu(scores > _WEAKEST_JOIN, 1)).tolist():
            joins[Corner(first, sides[0])][Corner(second, sides[1])] = scores[first, second]
    return {
        corner: dict(sorted(partners.items(), key=lambda item: -item[1])[:_MOST_PARTNERS])
        for corner, partners in joins.items()
    }


def _cliques(joins: dict[Corner, dict[Corner, float]], corners: tuple[Corner, ...]) -> Iterator[tuple[Corner, ...]]:
    yield corners
    for partner in joins[corners[-1]] if len(corners) < 4 else ():
        if all(partner in joins[corner] for corner in corners):
            yield from _cliques(joins, (*corners, partner))


def _fit(joins: dict[Corner, dict[Corner, float]], corners: tuple[Corner, ...]) -> float:
    """The best joins that link the corners count in full. The others mostly repeat the same errors."""
    # Among at most four corners, the best n - 1 joins link them all unless they form a triangle, which is near enough.
    scores = sorted((joins[a][b] for a, b in combinations(corners, 2)), reverse=True)
    linking, others = scores[: len(corners) - 1], scores[len(corners) - 1 :]
    return sum(linking) + sum(others) * _FURTHER_JOINS


def _side_costs(indices: Sequence[Index]) -> list[list[float]]:
    """The cost of taking each index as a left one and as a right one.

    This is all that tells the two ends of an overlapped tunnela from the two top corners of one card, so it weighs
    heavily, and more so where nothing in the photo suggests a four-index deck.
    """
    odds = np.array([(1 - index.right, index.right) for index in indices]) + _WRONG_SIDE
    costs = np.log(odds) * _SIDE_WEIGHT
    costs[:, 1] += math.log(min(2 * np.average(odds[:, 1], weights=[clarity(index) + 1e-6 for index in indices]), 1))
    return list((costs - costs.max(1, keepdims=True)).tolist())


def _groups(indices: Sequence[Index], pairs: Pairs, proportions: Floats | None) -> _Groups:
    """Each set of indices that could be one card, with the sides that suit it best."""
    joins, clear = _joins(indices, pairs, proportions), [clarity(index) for index in indices]
    side_costs = _side_costs(indices)
    best: _Groups = {}
    for start in joins:
        for corners in _cliques(joins, (start,)):
            fit = _fit(joins, corners) + sum(side_costs[corner.index][corner.right] for corner in corners)
            exists = 1 - math.prod(1 - clear[corner.index] for corner in corners)
            group = _Group(corners, fit, min(max(exists, 1e-3), 1 - 1e-4))
            if group.members not in best or fit > best[group.members].fit:
                best[group.members] = group
    return best


def _choose(groups: _Groups, cards: int | None = None) -> _Choice:
    """The best choice, or the best with this many cards. Empty where there is none."""
    if cards is None:
        options = [(group, group.exists > 0.5) for group in groups.values() if group.fit >= 0]
    else:
        near = [group for group in groups.values() if group.fit > -_COUNT_WEIGHT]
        options = [(group, False) for group in near]
        options += [(group, True) for group in near if group.exists >= _LEAST_POSSIBLE]
    scored = [Option(group.members, group.score(counted), counted and cards is not None) for group, counted in options]
    return [options[at] for at in best_partition(scored, cards or 0) or ()]


def _total(choice: _Choice) -> float:
    return sum(group.score(counted) for group, counted in choice)


def _count(choice: _Choice) -> int:
    return sum(counted for _, counted in choice)


def _margin(group: _Group, choice: _Choice, groups: _Groups) -> float:
    """How much better this card scores than the nearest reading with one card more or fewer in its place."""
    margins = [group.score(True) - group.score(False)]
    for size in range(1, len(group.members) // 2 + 1):
        for part in map(frozenset, combinations(group.members, size)):
            if part in groups and (rest := groups.get(group.members - part)):
                margins.append(group.score(True) - groups[part].score(True) - rest.score(True))
    for other, counted in choice:
        if counted and other is not group and (merged := groups.get(group.members | other.members)):
            margins.append(group.score(True) + other.score(True) - merged.score(True))
    return min(margins)


def assemble(indices: Sequence[Index], expect: int | None = None) -> list[Assembled]:
    if not indices:
        return []
    indices = with_upright_stars(steadied(indices))
    pairs = Pairs(indices)
    rough = _choose(_groups(indices, pairs, None))
    proportions = pairs.proportions([group.corners for group, counted in rough if counted])
    groups = _groups(indices, pairs, proportions)
    choice = _choose(groups)
    # A count that comes out right unaided speaks for every card; one that had to be steered does not.
    support = _COUNT_WEIGHT / 2 if _count(choice) == expect else 0
    if expect and 0 < (gap := abs(_count(choice) - expect)) <= 3:
        steered = _choose(groups, expect)
        if steered and _total(choice) - _total(steered) < _COUNT_WEIGHT * gap:
            choice = steered
    cards = []
    for group, counted in choice:
        if group.exists < _LEAST_POSSIBLE:
            continue
        corners = sorted(group.corners, key=lambda corner: -clarity(indices[corner.index]))
        whole = float(sigmoid(_margin(group, choice, groups) + support)) if counted else group.exists
        members = tuple(indices[corner.index] for corner in corners)
        cards.append(Assembled(members, outline(indices, corners, proportions), counted, whole))
    return cards
