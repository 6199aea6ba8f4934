"""Puts things in order by what each knew of, and finds those that were made unaware of each other."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence

from webapp.book.values import Answer, Id, Verdict


class Answers:
    """What the family has said about things that may be one."""

    def __init__(self, given: Mapping[Id, Answer]) -> None:
        self.given = given
        self.about: dict[Id, set[Id]] = {}
        for answer_id, answer in given.items():
            for thing in answer.things:
                self.about.setdefault(thing, set()).add(answer_id)

    def verdict(self, one: Id, other: Id) -> Verdict | None:
        """Answers that disagree are no answer."""
        said = {self.given[each].verdict for each in self.about.get(one, set()) & self.about.get(other, set())}
        return said.pop() if len(said) == 1 else None

    def saying(self, verdict: Verdict, thing: Id) -> list[Id]:
        return sorted(each for each in self.about.get(thing, ()) if self.given[each].verdict == verdict)


class Lineage:
    """`order` is the same on every device. Where nothing else decides it, `rank` does, or else depth and id."""

    def __init__(self, parents: Mapping[Id, Sequence[Id]], rank: Mapping[Id, str] | None = None) -> None:
        self.order = list(parents)
        self._unaware: dict[int, int] = {}
        """By place, a bit for each earlier place that the thing did not know of."""
        if list(parents.values()) == [(), *zip(self.order[:-1])]:  # one device at a time, as nearly always
            self.depths = {thing: place for place, thing in enumerate(self.order)}
            self.latest = tuple(self.order[-1:])
            return
        held = {thing: {one for one in named if one in parents and one != thing} for thing, named in parents.items()}
        self.depths = _depths_in_order(held, rank)
        self.order = list(self.depths)
        self.latest = tuple(sorted(set(held).difference(*held.values())))
        places = {thing: place for place, thing in enumerate(self.order)}
        for place, thing in enumerate(self.order):
            unaware = (1 << place) - 1
            for parent in map(places.__getitem__, held[thing]):
                unaware &= self._unaware.get(parent, 0) | -2 << parent
            if unaware:
                self._unaware[place] = unaware

    def doubles(self, marks: Callable[[Id], Iterable[Hashable]], answers: Answers) -> list[list[Id]]:
        """Groups that are one thing entered on several devices: they share a mark, or an answer says so.

        A thing that does not count has no marks.
        """
        marked: dict[Hashable, int] = defaultdict(int)
        groups: dict[int, list[int]] = {}
        for place in self._forked():
            thing, unaware, alike = self.order[place], self._unaware.get(place, 0), 0
            if own := list(marks(thing)):
                own += answers.saying("one", thing)
            for mark in own:
                alike |= marked[mark]
                marked[mark] |= 1 << place
            fitting = (
                groups[other]
                for other in _places(alike & unaware)
                if all(
                    unaware >> one & 1 and answers.verdict(thing, self.order[one]) != "both" for one in groups[other]
                )
            )
            groups[place] = next(fitting, [])
            groups[place].append(place)
        firsts = (group for place, group in groups.items() if len(group) > 1 and group[0] == place)
        return [[self.order[place] for place in group] for group in firsts]

    def forks(self, bucket: Callable[[Id], Hashable | None], answers: Answers) -> list[list[Id]]:
        """By bucket, the things made unaware of each other, of which nobody has yet said that both count."""
        members: dict[Hashable, int] = defaultdict(int)
        settled: dict[Id, int] = defaultdict(int)
        found: dict[Hashable, int] = defaultdict(int)
        for place in self._forked():
            if (key := bucket(self.order[place])) is None:
                continue
            others = members[key] & self._unaware.get(place, 0)
            for answer in answers.saying("both", self.order[place]):
                others &= ~settled[answer]
                settled[answer] |= 1 << place
            members[key] |= 1 << place
            if others:
                found[key] |= others | 1 << place
        return [[self.order[place] for place in _places(mask)] for mask in found.values()]

    def _forked(self) -> Iterator[int]:
        mask = 0
        for place, unaware in self._unaware.items():
            mask |= unaware | 1 << place
        return _places(mask)


def _places(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _depths_in_order(parents: Mapping[Id, set[Id]], rank: Mapping[Id, str] | None) -> dict[Id, int]:
    children: dict[Id, list[Id]] = defaultdict(list)
    for thing, named in parents.items():
        for parent in named:
            children[parent].append(thing)
    waiting = {thing: len(named) for thing, named in parents.items()}
    depths: dict[Id, int] = {}
    ready: list[tuple[str, int, Id]] = []

    def release(thing: Id) -> None:
        del waiting[thing]
        depth = max((depths.get(parent, -1) for parent in parents[thing]), default=-1) + 1
        heapq.heappush(ready, (rank[thing] if rank else "", depth, thing))

    for thing in [thing for thing, count in waiting.items() if not count]:
        release(thing)
    while ready or waiting:
        if not ready:  # two upgraded copies disagree about the order
            thing, walked = min(waiting), set[Id]()
            while thing not in walked:  # back to the circle that holds it up
                walked.add(thing)
                thing = min(parents[thing] & waiting.keys())
            release(thing)
        _rank, depth, thing = heapq.heappop(ready)
        depths[thing] = depth
        for child in filter(waiting.__contains__, children[thing]):
            waiting[child] -= 1
            if not waiting[child]:
                release(child)
    return depths
