"""How each person has played, over an evening or a book."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from webapp.records.ledger import Result
from webapp.records.table import Table
from webapp.store import results
from webapp.store.database import Db


@dataclass(frozen=True)
class Record:
    """Marriages and tunnelas are known only for hands that were entered as cards."""

    rounds: int
    wins: int
    seen: int
    points: int
    biggest_maal: int
    biggest_round: int
    marriages: int
    tunnelas: int


def records(db: Db, evenings: Sequence[Table], name_of: Callable[[str], str] = str) -> dict[str, Record]:
    """Of everyone who has been dealt in, by points."""
    played: dict[str, list[Result]] = defaultdict(list)
    for table in evenings:
        names = {player.id: name_of(player.name) for player in table.players}
        for result in results.between(db, table):
            played[names[result.player_id]].append(result)
    found = {name: _record(own) for name, own in played.items() if any(one.status != "out" for one in own)}
    return dict(sorted(found.items(), key=lambda pair: -pair[1].points))


def points_by_evening(db: Db, evenings: Sequence[Table], name_of: Callable[[str], str]) -> dict[int, dict[str, int]]:
    """The running totals after each evening, given newest first. They are points, since currencies may differ."""
    running = {0: {name_of(player.name): 0 for table in reversed(evenings) for player in table.players}}
    for number, table in enumerate(reversed(evenings), 1):
        running[number], gained = dict(running[number - 1]), results.points(db, table)
        for player in table.players:
            running[number][name_of(player.name)] += gained[player.id]
    return running


def _record(own: Sequence[Result]) -> Record:
    dealt_in = [result for result in own if result.status != "out"]
    return Record(
        rounds=len(dealt_in),
        wins=sum(result.won for result in own),
        seen=sum(result.status != "unseen" for result in dealt_in),
        points=sum(result.points for result in own),
        biggest_maal=max(result.maal for result in own),
        biggest_round=max(result.points for result in dealt_in),
        marriages=sum(result.marriages for result in own),
        tunnelas=sum(result.tunnelas for result in own),
    )
