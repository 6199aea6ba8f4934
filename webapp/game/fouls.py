"""Fouls that are owed to the winner of a next round which the evening never had."""

from collections.abc import Iterator
from dataclasses import dataclass

from webapp.game import ledger
from webapp.records.book import spelling_key
from webapp.records.table import Entry, Table, TableRound
from webapp.store import results, rounds, tables
from webapp.store.database import Db


@dataclass(frozen=True)
class LastFoul:
    """`taken` says that a later evening has taken it over."""

    round: TableRound
    entry: Entry
    taken: bool


def of_last_round(db: Db, table: Table) -> Iterator[LastFoul]:
    last = rounds.scored_before(db, table, results.LAST_ROUND)
    if last and ledger.rules_for(db, table, last.number).foul_paid == "next":
        takers = set(map(spelling_key, tables.who_brought_fouls_from(db, table)))
        for entry in last.entries:
            if entry.fouls:
                taken = entry.foul_ruling == "carried" and spelling_key(entry.player.name) in takers
                yield LastFoul(last, entry, taken)
