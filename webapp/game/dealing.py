"""Whose turn it is to deal. Each round stores who really did."""

from collections.abc import Collection, Sequence

from webapp.records.table import Table, TablePlayer, TableRound
from webapp.store import results, rounds
from webapp.store.database import Db


def dealer_now(db: Db, table: Table) -> TablePlayer | None:
    """Of the open round, or else of the next."""
    if open_round := rounds.open_one(db, table):
        return dealer_of(open_round)
    playing = [player for player in table.players if not player.resting]
    if (chosen := table.player(table.dealer_id)) in playing:
        return chosen
    last = rounds.scored_before(db, table, results.LAST_ROUND)
    return next_in_turn(table.players, last.dealer if last else None, playing)


def dealer_of(round_: TableRound) -> TablePlayer | None:
    """Nobody deals a round that they sit out."""
    dealt_in = [entry.player for entry in round_.entries if entry.status != "out"]
    if round_.dealer in dealt_in:
        return round_.dealer
    return next_in_turn([entry.player for entry in round_.entries], round_.dealer, dealt_in)


def next_in_turn(
    seats: Sequence[TablePlayer], last: TablePlayer | None, dealt_in: Collection[TablePlayer]
) -> TablePlayer | None:
    start = seats.index(last) + 1 if last and last in seats else 0
    return next((player for player in (*seats[start:], *seats[:start]) if player in dealt_in), None)


def fill_in(db: Db, table: Table) -> None:
    """For rounds from before dealers were stored: the deal went round, a removed round included."""
    last = None
    for round_ in filter(None, (*rounds.finished(db, table), rounds.open_one(db, table))):
        dealt_in = [entry.player for entry in round_.entries if entry.status != "out"]
        last = round_.dealer or next_in_turn([entry.player for entry in round_.entries], last, dealt_in)
        if last:
            rounds.fill_dealers(db, table, round_.number, last)
