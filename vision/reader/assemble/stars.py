"""Turns a joker's stars the right way up.

A star in a corner looks the same whether the card's long edge runs down from it or across, so the models often take
it a quarter turn out. Only the card's other stars can tell.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.arrays import Floats
from vision.reader import tuning
from vision.reader.assemble.pairing import SIDES, Pairs
from vision.reader.read.index import Index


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
    jokers = [index for index in indices if index.is_joker and not index.whole_face]
    if len(jokers) < 2:
        return list(indices)
    options = jokers + [_turned(joker, right) for right in (False, True) for joker in jokers]
    pairs, sides = Pairs(options), [_side_cost(options, right) for right in (False, True)]
    both_sides = [sides[one][pairs.first] + sides[other][pairs.second] for one, other in SIDES]
    turned = [tuning.STAR_TURNING_COST + _side_cost(jokers, right) for right in (False, True)]
    turning = np.concatenate([np.zeros(len(jokers)), *turned])
    costs = (pairs.misfit(np.ones(2)) + both_sides).min(0) + turning[pairs.first] + turning[pairs.second]
    chosen: dict[int, int] = {}
    for at in np.argsort(costs)[: (costs < tuning.STAR_MISFIT).sum()]:
        pair = int(pairs.first[at]), int(pairs.second[at])
        wanted = {option % len(jokers): option for option in pair}
        if len(wanted) == 2 and all(chosen.get(joker, option) == option for joker, option in wanted.items()):
            chosen |= wanted
    return [index for index in indices if index not in jokers] + [options[chosen.get(n, n)] for n in range(len(jokers))]
