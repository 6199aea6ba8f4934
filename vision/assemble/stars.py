"""Turns a joker's stars the right way up.

A star in a corner looks the same whether the card's long edge runs down from it or across, so the models often take
it a quarter turn out. Only the card's other stars can tell.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from vision.arrays import Floats
from vision.assemble.pairing import Pairs
from vision.read.index import Index

_WORST_MISFIT, _TURNING_COST = 5.0, 1.0


def _turned(index: Index, from_right: bool) -> Index:
    """The same star in the same corner, with the card's long and short edges swapped."""
    width, length = np.linalg.norm([index.across, index.along], axis=1) + 1e-6
    way = -1 if from_right else 1
    down, star = way * index.across / width, np.array([0.75, 0.25]) @ index.spine
    return replace(
        index,
        spine=star + np.outer([-0.25, 0.75], down) * index.length,
        right=0.01 if from_right else 0.99,
        across=-way * index.along / length * width,
        along=down * length,
    )


def _side_cost(indices: Sequence[Index], right: bool) -> Floats:
    return -np.log([(index.right if right else 1 - index.right) + 0.01 for index in indices])


def with_upright_stars(indices: Sequence[Index]) -> list[Index]:
    jokers = [index for index in indices if index.is_joker]
    if len(jokers) < 2:
        return list(indices)
    options = jokers + [_turned(joker, right) for right in (False, True) for joker in jokers]
    pairs, costs = Pairs(options), np.full((len(options),) * 2, np.inf)
    for start, end in product((False, True), repeat=2):
        sides = _side_cost(options, start)[:, None] + _side_cost(options, end)
        costs = np.minimum(costs, pairs.misfit(start, end, np.ones(2)) + sides)
    turning = np.concatenate([np.zeros(len(jokers)), *(_TURNING_COST + _side_cost(jokers, r) for r in (False, True))])
    costs += turning + turning[:, None]
    chosen: dict[int, int] = {}
    for pair in sorted(np.argwhere(costs < _WORST_MISFIT).tolist(), key=lambda pair: costs[tuple(pair)]):
        wanted = {option % len(jokers): option for option in pair}
        if len(wanted) == 2 and all(chosen.get(joker, option) == option for joker, option in wanted.items()):
            chosen |= wanted
    return [index for index in indices if not index.is_joker] + [options[chosen.get(n, n)] for n in range(len(jokers))]
