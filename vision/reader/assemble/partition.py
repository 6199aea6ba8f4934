"""Solves set partitioning exactly, for the small and loosely linked sets that a photo's indices make."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_MOST_STATES = 2000
"""Past this the least promising partial answers are dropped, so that no photo can take minutes."""


@dataclass(frozen=True)
class Option:
    members: frozenset[int]
    score: float
    count: int = 0


_Partial = tuple[float, tuple[int, ...]]
"""A score, and the places of the options that make it."""


def _components(options: Sequence[Option]) -> Iterator[list[int]]:
    """Members that options link, with neighbours near each other in each list."""
    linked: dict[int, set[int]] = defaultdict(set)
    for option in options:
        for member in option.members:
            linked[member] |= option.members
    unseen = set(linked)
    for first in sorted(linked):
        if first in unseen:
            unseen.remove(first)
            component = [first]
            for member in component:
                component += sorted(linked[member] & unseen)
                unseen -= linked[member]
            yield component


def _keep_better(best: dict[tuple[int, int], _Partial], key: tuple[int, int], partial: _Partial) -> None:
    if key not in best or partial[0] > best[key][0]:
        best[key] = partial


def _cover(component: list[int], options: Sequence[Option], holding: dict[int, list[int]]) -> dict[int, _Partial]:
    """The best cover for each count. Members are covered in turn; a state is those covered so far, and the count."""
    bits = {member: 1 << place for place, member in enumerate(component)}
    states: dict[tuple[int, int], _Partial] = {(0, 0): (0.0, ())}
    masked: set[int] = set()
    for member, bit in bits.items():
        starting = [(at, sum(map(bits.__getitem__, options[at].members))) for at in holding[member] if at not in masked]
        masked.update(holding[member])
        following: dict[tuple[int, int], _Partial] = {}
        for (covered, count), (score, taken) in states.items():
            if covered & bit:
                _keep_better(following, (covered, count), (score, taken))
                continue
            for at, mask in starting:
                if not covered & mask:
                    key = covered | mask, count + options[at].count
                    _keep_better(following, key, (score + options[at].score, (*taken, at)))
        states = following
        if len(states) > _MOST_STATES:
            states = dict(heapq.nlargest(_MOST_STATES, states.items(), key=lambda item: item[1][0]))
    return {count: partial for (_, count), partial in states.items()}


def best_partition(options: Sequence[Option], total: int = 0) -> list[int] | None:
    """The places of the best-scoring options that hold each member once, and whose counts sum to `total`."""
    holding = defaultdict(list)
    for at, option in enumerate(options):
        for member in option.members:
            holding[member].append(at)
    best: dict[tuple[int, int], _Partial] = {(0, 0): (0.0, ())}
    for component in _components(options):
        earlier, best = best, {}
        for added, (gain, more) in _cover(component, options, holding).items():
            for (_, count), (score, taken) in earlier.items():
                if count + added <= total:
                    _keep_better(best, (0, count + added), (score + gain, taken + more))
    return sorted(best[0, total][1]) if (0, total) in best else None
