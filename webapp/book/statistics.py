"""How each person has played, over some evenings. It is all in points, since currencies may differ."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from webapp.book.evening import Evening
from webapp.book.figures import Result
from webapp.book.values import Id


class Record(NamedTuple):
    """Marriages and tunnelas are known only for hands that were entered as cards."""

    rounds: int
    wins: int
    unseen: int
    points: int
    biggest_maal: int
    biggest_round: int
    marriages: int
    tunnelas: int


def records(evenings: Iterable[Evening]) -> dict[Id, Record]:
    """Of everyone who has been dealt in, by points."""
    played: dict[Id, list[Result]] = defaultdict(list)
    for result in (result for evening in evenings for one in evening.scored for result in one.results):
        played[result.person].append(result)
    found = {key: _record(own) for key, own in played.items() if any(one.status != "out" for one in own)}
    return dict(sorted(found.items(), key=lambda pair: -pair[1].points))


def running_totals(steps: Mapping[int, Mapping[Id, int]], most: int) -> dict[int, dict[Id, int]]:
    """From what was won in each round, or evening. It starts at 0, and keeps the last and about `most` others."""
    totals = Counter({person: 0 for won in steps.values() for person in won})
    found = {0: dict(totals)}
    for place, (step, won) in enumerate(steps.items(), 1):
        totals.update(won)
        if (len(steps) - place) % (len(steps) // most + 1) == 0:
            found[step] = dict(totals)
    return found


def _record(own: list[Result]) -> Record:
    dealt_in = [result for result in own if result.status != "out"]
    return Record(
        rounds=len(dealt_in),
        wins=sum(result.won for result in own),
        unseen=sum(result.status == "unseen" for result in own),
        points=sum(result.points for result in own),
        biggest_maal=max(result.maal for result in own),
        biggest_round=max(result.points for result in dealt_in),
        marriages=sum(result.marriages for result in own),
        tunnelas=sum(result.tunnelas for result in own),
    )
