"""Undoing any action, from the rows that the log kept."""

import sqlite3

from webapp.game import parts
from webapp.game.action import Change, action
from webapp.game.refusal import Missing, Outdated
from webapp.records.log import Footprint, Logged, RowChange
from webapp.records.table import Table
from webapp.store import journal, log, rounds, tables
from webapp.store.database import Db


@action(when_ended=True)
def undo(change: Change, action_id: int) -> str | None:
    """It is logged like any action, so it can be undone in turn. Gives the table's link, which it may have changed."""
    db, table = change.db, change.table
    target, footprint = _find(db, table, action_id)
    if target.undone:
        return table.secret
    if table.ended and not target.when_ended:
        raise Outdated("ended")
    if not target.reversible:
        raise Outdated("not_reversible")
    undone = [*_in_the_way(db, target, footprint), target.id]
    kept = [row for one in reversed(undone) for row in log.row_changes(db, one)]
    _revert(change, kept)
    for one in undone:
        log.toggle_undone(db, one)
    _close_reopened_edits(change)

    change.depends_on(*footprint.reads)
    change.undoes, change.weight, change.when_ended = tuple(undone), target.weight, target.when_ended
    change.book_id = target.book_id
    change.rounds |= set(target.rounds or ())
    change.asks_first = bool(target.moved) and log.of_table(db, table, ["major"], 1)[0].id != target.id
    if target.kind == "undo":
        change.note(of=target.facts["of"], facts=target.facts["facts"], again=not target.facts["again"])
    else:
        change.note(of=target.kind, facts=target.facts, again=False)
    after = tables.by_id(db, table.id)
    return after.secret if after else None


def undoable(logged: Logged, table: Table) -> bool:
    """Whether to offer it. A later change that builds on it is found only on trying."""
    return logged.reversible and not logged.undone and (logged.when_ended or not table.ended)


def _find(db: Db, table: Table, action_id: int) -> tuple[Logged, Footprint]:
    found = log.by_id(db, action_id)
    if found is None or not (found[0].table_id == table.id or (table.book_id and found[0].book_id == table.book_id)):
        raise Missing("no_action")
    return found


def _in_the_way(db: Db, target: Logged, footprint: Footprint) -> list[int]:
    """The later actions that only opened a round, and must go too, newest first. Any other one forbids the undo."""
    reads, writes = set(footprint.reads), _facts(footprint)
    along = []
    for later, other in log.since(db, target.id):
        cancelled = later.undone or (other.undoes and min(other.undoes) > target.id)
        clash = parts.overlap(writes, _facts(other) | other.reads) or parts.overlap(reads, _facts(other))
        if clash and not cancelled:
            if later.weight != "incidental":
                raise Outdated("built_on", later=later)
            along.append(later.id)
            writes |= _facts(other)
    return along[::-1]


def _facts(footprint: Footprint) -> set[str]:
    """Totals and lists of payments are sums, in which the order does not matter."""
    return {part for part in footprint.writes if not part.startswith(("money/", "paid/"))}


def _revert(change: Change, kept: list[RowChange]) -> None:
    try:
        journal.revert(change.db, kept)
    except (journal.Diverged, sqlite3.IntegrityError) as error:
        raise Outdated("cannot_undo") from error
    named = {(row.source, journal.key_of(row)) for row in kept}
    if any((row.source, journal.key_of(row)) not in named for row in change.rows):
        raise Outdated("cannot_undo")  # deleting a row took along others, added since


def _close_reopened_edits(change: Change) -> None:
    """Whoever undoes a saved edit wants the round as it was, not the edit lying open."""
    for row in journal.net(change.rows):
        before, after = row.before or {}, row.after or {}
        if row.source == "rounds" and (before.get("state"), after.get("state")) == ("scored", "editing"):
            rounds.delete(change.db, after["id"])
