"""What an evening's rounds come to. Each round is scored when it changes, and its figures are cached."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import pairwise

import scoring
from scoring import RoundResult, Rules
from scoring.ledger import with_carried_fouls
from webapp.game import counting
from webapp.records.ledger import Line, Result, Totals
from webapp.records.log import Move, RowChange
from webapp.records.table import Table, TableRound, in_force
from webapp.store import results, rounds, tables
from webapp.store.database import Db

ENGINE = "1"
"""Raise this when a stored round would score differently: the cache is then worked out again at the next start."""

_FINISHED = ("scored", "removed")


def rules_for(db: Db, table: Table, number: int | None = None) -> Rules:
    """The rules of one round; by default, of the round being played."""
    changes = tables.rule_changes(db, table)
    return in_force(changes, number or max(changes))


def fouls_owed(db: Db, table: Table, number: int) -> dict[str, int]:
    """The earlier fouls that are paid to the winner of this round."""
    earlier = rounds.unpaid_fouls_before(db, table, number)
    if earlier is None:
        return {player.name: player.fouls_brought for player in table.players if player.fouls_brought}
    made_in, fouls = earlier
    if not fouls or rules_for(db, table, made_in).foul_paid != "next":
        return {}
    return {player.name: fouls[player.id] for player in table.players if player.id in fouls}


def score(db: Db, table: Table, round_: TableRound) -> RoundResult:
    """With the fouls carried into it. It also scores a draft that has a winner. Raises `scoring.InputError`."""
    rules = rules_for(db, table, round_.number)
    owed = fouls_owed(db, table, round_.number)
    for entry in round_.entries:
        if entry.foul_ruling == "paid" and rules.foul_paid == "next":
            owed[entry.player.name] = owed.get(entry.player.name, 0) + entry.fouls
    return scoring.score_round(with_carried_fouls(counting.to_round(round_, rules), owed))


def totals(db: Db, table: Table) -> Totals:
    won = winnings(db, table)
    awaited: dict[int, list[str]] = defaultdict(list)
    for number, player_id in results.awaited(db, table):
        awaited[number] += [player.name for player in table.players if player.id == player_id]
    return Totals(
        rounds=rounds.count_scored(db, table),
        points={player.name: won[player.id].points for player in table.players},
        money={player.name: won[player.id].money for player in table.players},
        unpaid_fouls=fouls_owed(db, table, results.LAST_ROUND),
        awaited=dict(awaited),
    )


def winnings(db: Db, table: Table) -> dict[int, Move]:
    """By player id, each round at its own rate."""
    won = {player.id: Move(0, Decimal(0)) for player in table.players}
    for first, following in pairwise([*table.rates, results.LAST_ROUND]):
        for player_id, points in results.points(db, table, first, following - 1).items():
            so_far = won[player_id]
            won[player_id] = Move(so_far.points + points, so_far.money + scoring.money(points, table.rates[first]))
    return won


def moves(db: Db, table: Table, before: Mapping[int, Move]) -> dict[str, Move]:
    """How far each total is from these earlier winnings."""
    now, nothing = winnings(db, table), Move(0, Decimal(0))
    pairs = ((player.name, now[player.id], before.get(player.id, nothing)) for player in table.players)
    return {name: Move(new.points - old.points, new.money - old.money) for name, new, old in pairs if new != old}


def lines(db: Db, table: Table, limit: int = -1, offset: int = 0) -> list[Line]:
    """Finished rounds, newest first."""
    headings = rounds.headings(db, table, limit, offset)
    if not headings:
        return []
    found = {(one.number, one.player_id): one for one in results.between(db, table, headings[-1][0], headings[0][0])}
    rule_starts = set(tables.rule_changes(db, table)) - {1}
    return [
        Line(
            number=number,
            edited=edited,
            multiplier=multiplier,
            new_rules=number in rule_starts,
            new_rate=table.rates.get(number) if number > 1 else None,
            results={one.name: found[number, one.id] for one in table.players if (number, one.id) in found},
        )
        for number, edited, multiplier in headings
    ]


def running_totals(db: Db, table: Table, most_steps: int) -> dict[int, dict[str, int]]:
    """The totals after evenly spaced rounds, by round number, from 0 to the last."""
    last = rounds.next_number(db, table) - 1
    stops = [*range(0, last, -(-last // most_steps) or 1), last]
    running = {0: {player.name: 0 for player in table.players}}
    for start, stop in pairwise(stops):
        gained = results.points(db, table, start + 1, stop)
        running[stop] = {player.name: running[start][player.name] + gained[player.id] for player in table.players}
    return running


def follow(db: Db, changes: Iterable[RowChange]) -> dict[int, set[int]]:
    """Bring the cache up to date with these rows. Gives the rounds whose figures moved, by table id."""
    touched: dict[int, set[int]] = defaultdict(set)
    for change in changes:
        for table_id, numbers in _rounds_touched(db, change):
            touched[table_id].update(numbers)
    found = ((tables.by_id(db, table_id), numbers) for table_id, numbers in touched.items())
    return {table.id: moved for table, numbers in found if table and (moved := rescore(db, table, numbers))}


def rescore(db: Db, table: Table, numbers: Iterable[int]) -> set[int]:
    """Score these rounds again, and each one's next, which pays its fouls. Gives those whose figures moved."""
    wanted = set(numbers)
    wanted |= {after for number in wanted if (after := rounds.next_scored_number(db, table, number))}
    moved = set()
    for number in wanted:
        round_ = rounds.finished_one(db, table, number)
        figures = _figures(db, table, round_) if round_ and round_.state == "scored" else []
        if figures != results.between(db, table, number, number):
            results.replace_round(db, table, number, figures)
            moved.add(number)
    return moved


def rebuild(db: Db, table: Table) -> None:
    results.clear(db, table)
    rescore(db, table, range(1, rounds.next_number(db, table)))


def _rounds_touched(db: Db, change: RowChange) -> list[tuple[int, Iterable[int]]]:
    row = change.row
    if change.source == "rounds":
        states = [side["state"] for side in (change.before, change.after) if side]
        return [(row["table_id"], [row["number"]])] if any(state in _FINISHED for state in states) else []
    if change.source == "entries" and (place := rounds.locate(db, row["round_id"])):
        return [(place[0], [place[1]])] if place[2] in _FINISHED else []
    if change.source == "rule_changes" and (table := tables.by_id(db, row["table_id"])):
        return [(table.id, range(row["from_round"], rounds.next_number(db, table)))]
    if change.source == "players" and any(side and side["fouls_brought"] for side in (change.before, change.after)):
        return [(row["table_id"], [0])]  # the round after none is the first
    return []


def _figures(db: Db, table: Table, round_: TableRound) -> list[Result]:
    awaited = counting.awaited(round_, rules_for(db, table, round_.number))
    ids = {player.name: player.id for player in table.players}
    figures = [
        Result(
            number=round_.number,
            player_id=ids[one.name],
            status=one.player.status,
            won=round_.winner is not None and one.name == round_.winner.name,
            maal=one.counted_maal,
            points=one.net,
            fouls=one.player.fouls,
            marriages=sum(len(item.cards) // 3 for item in one.maal_items if "marriage" in item.code),
            tunnelas=sum(len(item.cards) // 3 for item in one.maal_items if "tunnela" in item.code),
            awaited=one.name in awaited,
        )
        for one in score(db, table, round_).players
    ]
    return sorted(figures, key=lambda one: one.player_id)
