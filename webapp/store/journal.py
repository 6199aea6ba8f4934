"""Records the rows that a transaction changes, and puts them back. No action has to say how it is undone."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from webapp.records.log import RowChange
from webapp.store.database import Db

KEYS = {
    "books": ("id",),
    "tables": ("id",),
    "players": ("id",),
    "rule_changes": ("table_id", "from_round"),
    "rate_changes": ("table_id", "from_round"),
    "rounds": ("id",),
    "entries": ("round_id", "player_id"),
    "payments": ("id",),
    "merges": ("book_id", "spelling"),
    "rule_sets": ("id",),
    "actions": ("id",),
}
"""The primary key of each table that holds facts. Photos are only ever added, so that an undo finds them again."""

_NOT_FACTS = ("revision",)
_ONLY = {"actions": "WHEN {row}.request_key IS NULL"}  # those that an import brought


class Diverged(Exception):
    """A row is no longer as the change left it."""


def record(db: Db) -> list[RowChange]:
    """A list that grows with every row that this connection changes from now on, cascades included."""
    changes: list[RowChange] = []

    def note(source: str, before: str, after: str) -> None:
        if before != after:
            changes.append(RowChange(source, json.loads(before), json.loads(after)))

    db.create_function("note_change", 3, note)
    for source in KEYS:
        columns = [name for _, name, *_ in db.execute(f"PRAGMA table_info({source})") if name not in _NOT_FACTS]
        old, new = (_as_json(row, columns) for row in ("OLD", "NEW"))
        for event, rows in (("INSERT", f"'null', {new}"), ("UPDATE", f"{old}, {new}"), ("DELETE", f"{old}, 'null'")):
            only = _ONLY.get(source, "").format(row="OLD" if event == "DELETE" else "NEW")
            db.execute(
                f"CREATE TEMP TRIGGER IF NOT EXISTS note_{event}_{source} AFTER {event} ON main.{source} {only}"
                f" BEGIN SELECT note_change('{source}', {rows}); END"
            )
    return changes


def key_of(change: RowChange) -> tuple[Any, ...]:
    return tuple(change.row[column] for column in KEYS[change.source])


def net(changes: Iterable[RowChange]) -> list[RowChange]:
    """Each row that ended up different, from how it began to how it ended."""
    rows: dict[tuple[str, tuple[Any, ...]], RowChange] = {}
    for change in changes:
        key = change.source, key_of(change)
        rows[key] = RowChange(change.source, rows.get(key, change).before, change.after)
    return [change for change in rows.values() if change.before != change.after]


def trimmed(change: RowChange) -> RowChange:
    """Without the columns that an update left alone, so that other actions may change those."""
    before, after = change.before, change.after
    if before is None or after is None:
        return change
    kept = [column for column in after if before[column] != after[column] or column in KEYS[change.source]]
    return RowChange(change.source, {column: before[column] for column in kept}, {one: after[one] for one in kept})


def revert(db: Db, changes: Sequence[RowChange]) -> None:
    """Raises `Diverged`, or `sqlite3.IntegrityError` where a row's place has been taken."""
    db.execute("PRAGMA defer_foreign_keys = ON")  # a cascade's rows come back in any order
    for change in reversed(changes):
        source, before, key = change.source, change.before, key_of(change)
        where = " AND ".join(f"{column} = ?" for column in KEYS[source])
        row = db.execute(f"SELECT * FROM {source} WHERE {where}", key).fetchone()
        if (row and {column: row[column] for column in change.row}) != change.after:
            raise Diverged
        if before is None:
            db.execute(f"DELETE FROM {source} WHERE {where}", key)
        elif row is None:
            marks = ", ".join("?" * len(before))
            db.execute(f"INSERT INTO {source} ({', '.join(before)}) VALUES ({marks})", tuple(before.values()))
        else:
            columns = ", ".join(f"{column} = ?" for column in before)
            db.execute(f"UPDATE {source} SET {columns} WHERE {where}", (*before.values(), *key))
    if any(db.execute(f"PRAGMA foreign_key_check({source})").fetchall() for source in _refilled(changes)):
        raise Diverged


def _refilled(changes: Iterable[RowChange]) -> set[str]:
    return {change.source for change in changes if change.after is None or change.source == "tables"}


def _as_json(row: str, columns: Iterable[str]) -> str:
    return "json_object(" + ", ".join(f"'{column}', {row}.{column}" for column in columns) + ")"
