"""A table's ledger, derived from its stored rounds and remembered until one of them changes."""

import threading
from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass

from flask import current_app

import scoring
from scoring import Ledger, LedgerEntry, Rules
from webapp.game import counting
from webapp.records.table import Table
from webapp.store import rounds, tables
from webapp.web.context import db

_TABLES_REMEMBERED = 8


@dataclass(frozen=True)
class Line:
    """A finished round. One that was removed has no `scored`."""

    number: int
    winner: str
    tiplu: str | None
    edited: bool
    new_rules: bool
    scored: LedgerEntry | None


@dataclass(frozen=True)
class Evening:
    ledger: Ledger
    lines: list[Line]

    def line(self, number: int) -> Line | None:
        return next((line for line in self.lines if line.number == number), None)


class Evenings:
    """After a round every phone asks at once; the first works it out and the others wait for that."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: OrderedDict[int, tuple[int, Evening]] = OrderedDict()

    def of(self, table: Table) -> Evening:
        with self._lock:
            if table.id not in self._known or self._known[table.id][0] != table.ledger_revision:
                self._known[table.id] = (table.ledger_revision, derive(table))
            self._known.move_to_end(table.id)
            if len(self._known) > _TABLES_REMEMBERED:
                self._known.popitem(last=False)
            return self._known[table.id][1]


def evening_of(table: Table) -> Evening:
    """Not for use in the middle of a change, which might yet be rolled back: `derive` is."""
    evenings: Evenings = current_app.extensions["evenings"]
    return evenings.of(table)


def derive(table: Table) -> Evening:
    changes = tables.rule_changes(db(), table)
    played = [
        (
            round_.number,
            round_.state == "scored",
            round_.edited,
            counting.to_round(round_, rules_at(changes, round_.number)),
        )
        for round_ in rounds.finished(db(), table)
    ]
    ledger = scoring.keep_ledger(
        (round_ for _, counts, _, round_ in played if counts),
        seats=[player.name for player in table.players],
        sitting_out=_sitting_out(table),
    )
    scored = iter(ledger.entries)
    lines = [
        Line(
            number=number,
            winner=round_.winner,
            tiplu=str(round_.tiplu) if round_.tiplu else None,
            edited=edited,
            new_rules=number > 1 and number in changes,
            scored=next(scored) if counts else None,
        )
        for number, counts, edited, round_ in played
    ]
    return Evening(ledger, lines)


def rules_at(changes: Mapping[int, Rules], number: int) -> Rules:
    return changes[max(start for start in changes if start <= number)]


def rules_for(table: Table, number: int | None = None) -> Rules:
    """The rules of one round; by default, of the round being played."""
    changes = tables.rule_changes(db(), table)
    return rules_at(changes, number or max(changes))


def _sitting_out(table: Table) -> list[str]:
    if round_ := rounds.open_one(db(), table):
        return [entry.player.name for entry in round_.entries if entry.status == "out"]
    return [player.name for player in table.players if player.resting]
