import random
from itertools import combinations

import pytest

from vision.reader.assemble.partition import Option, best_partition


def partitions(options, left):
    if not left:
        yield []
    for option in options:
        if min(left, default=None) in option.members and option.members <= left:
            yield from ([option, *rest] for rest in partitions(options, left - option.members))


@pytest.mark.parametrize("seed", range(40))
def test_it_equals_trying_every_partition(seed):
    rng, members = random.Random(seed), frozenset(range(8))
    sets = [{member} for member in members] + [
        rng.sample(range(8), rng.randint(2, 4)) for _ in range(rng.randint(2, 16))
    ]
    options = [Option(frozenset(each), rng.gauss(0, 3), rng.randrange(2)) for each in sets]
    total = rng.randrange(7)
    allowed = [each for each in partitions(options, members) if sum(option.count for option in each) == total]
    best = max(allowed, key=lambda each: sum(option.score for option in each), default=None)
    assert best_partition(options, total) == (best and sorted(map(options.index, best)))


def test_a_hopelessly_tangled_problem_still_gets_a_partition():
    rng = random.Random(0)
    sets = [(member,) for member in range(26)] + list(combinations(range(26), 2))
    options = [Option(frozenset(each), rng.random() * len(each) ** 2) for each in sets]
    assert sorted(member for at in best_partition(options) for member in options[at].members) == list(range(26))
