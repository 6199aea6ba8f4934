"""The log of actions."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal

from webapp.records.log import Footprint, Logged, Move, RowChange, Weight
from webapp.records.table import Table
from webapp.store.database import Db

_COLUMNS = """id, uid, table_id, book_id, at, phone, who, kind, weight, facts, moved, first_round, last_round, undone,
    tab, when_ended, undoes, reads, writes, row_changes IS NOT NULL AS reversible"""


def latest_id(db: Db) -> int:
    """What a page names to say what it showed."""
    return int(db.execute("SELECT COALESCE(MAX(id), 0) FROM actions").fetchone()[0])


def mark_restored(db: Db, action_id: int) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES ('restored_by', ?)", (action_id,))


def last_restore(db: Db) -> int:
    """The id of the action that last restored a backup, or 0."""
    row = db.execute("SELECT value FROM settings WHERE name = 'restored_by'").fetchone()
    return int(row["value"]) if row else 0


def answer_to(db: Db, request_key: str) -> list[object] | None:
    """The one answer that this request has already had, in a list."""
    row = db.execute("SELECT answer FROM actions WHERE request_key = ?", (request_key,)).fetchone()
    return [json.loads(row["answer"])] if row else None


def add(db: Db, logged: Logged) -> int:
    moved = {name: [move.points, str(move.money)] for name, move in logged.moved.items()}
    row = db.execute(
        "INSERT INTO actions (uid, table_id, book_id, at, phone, who, kind, weight, facts, moved, first_round,"
        " last_round, undone, when_ended) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (
            *(logged.uid, logged.table_id, logged.book_id, logged.at.isoformat(), logged.phone, logged.who),
            *(logged.kind, logged.weight, json.dumps(logged.facts), json.dumps(moved)),
            *(logged.rounds or (None, None)),
            *(logged.undone, logged.when_ended),
        ),
    ).fetchone()
    return int(row["id"])


def attach(
    db: Db, action_id: int, request_key: str, answer: object, footprint: Footprint, changes: Sequence[RowChange] | None
) -> None:
    """Store what it takes to repeat an action's answer, and to undo it."""
    rows = None if changes is None else json.dumps([[one.source, one.before, one.after] for one in changes])
    lists = (json.dumps(one) for one in (footprint.undoes, sorted(footprint.reads), sorted(footprint.writes)))
    db.execute(
        "UPDATE actions SET request_key = ?, answer = ?, tab = ?, undoes = ?, reads = ?, writes = ?,"
        " row_changes = ? WHERE id = ?",
        (request_key, json.dumps(answer), footprint.tab, *lists, rows, action_id),
    )


def by_id(db: Db, action_id: int) -> tuple[Logged, Footprint] | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM actions WHERE id = ?", (action_id,)).fetchone()
    return (_logged(row), _footprint(row)) if row else None


def since(db: Db, action_id: int) -> Iterator[tuple[Logged, Footprint]]:
    """Every later action that changed something, at any table."""
    query = f"SELECT {_COLUMNS} FROM actions WHERE id > ? AND weight != 'none' ORDER BY id"
    return ((_logged(row), _footprint(row)) for row in db.execute(query, (action_id,)).fetchall())


def row_changes(db: Db, action_id: int) -> list[RowChange]:
    rows = db.execute("SELECT row_changes FROM actions WHERE id = ?", (action_id,)).fetchone()[0]
    return [RowChange(*row) for row in json.loads(rows)]


def toggle_undone(db: Db, action_id: int) -> None:
    """Undoing an undo brings back what that had undone, and so on."""
    row = db.execute("UPDATE actions SET undone = NOT undone WHERE id = ? RETURNING undoes", (action_id,)).fetchone()
    for earlier in json.loads(row["undoes"]):
        toggle_undone(db, earlier)


def of_table(db: Db, table: Table, weights: Sequence[Weight], limit: int = -1, offset: int = 0) -> list[Logged]:
    """Newest first."""
    return _select(db, "table_id = ?", (table.id,), weights, limit, offset)


def of_book(db: Db, book_id: int, weights: Sequence[Weight], limit: int = -1, offset: int = 0) -> list[Logged]:
    """Those that concern the book itself, newest first."""
    return _select(db, "book_id = ?", (book_id,), weights, limit, offset)


def of_whole_book(db: Db, book_id: int, weights: Sequence[Weight], limit: int = -1, offset: int = 0) -> list[Logged]:
    """Those of the book and of all its evenings, newest first."""
    condition = "(book_id = ? OR table_id IN (SELECT id FROM tables WHERE book_id = ?))"
    return _select(db, condition, (book_id, book_id), weights, limit, offset)


def corrections(db: Db, table_ids: Sequence[int], limit: int) -> list[Logged]:
    """The latest actions that moved money, other than by scoring a new round."""
    condition = (
        f"table_id IN ({', '.join('?' * len(table_ids))}) AND moved != '{{}}' AND NOT undone"
        " AND kind NOT IN ('score_round', 'import_evening')"
    )
    return _select(db, condition, table_ids, ["major"], limit, 0)


def last_in_round(db: Db, table: Table, number: int, weights: Sequence[Weight]) -> Logged | None:
    """The latest action on this round that still stands."""
    condition = "table_id = ? AND ? BETWEEN first_round AND last_round AND NOT undone AND kind != 'undo'"
    return next(iter(_select(db, condition, (table.id, number), weights, 1, 0)), None)


def _select(
    db: Db, condition: str, values: Sequence[object], weights: Sequence[Weight], limit: int, offset: int
) -> list[Logged]:
    query = (
        f"SELECT {_COLUMNS} FROM actions WHERE {condition} AND weight IN ({', '.join('?' * len(weights))})"
        " ORDER BY id DESC LIMIT ? OFFSET ?"
    )
    return [_logged(row) for row in db.execute(query, (*values, *weights, limit, offset)).fetchall()]


def _logged(row: sqlite3.Row) -> Logged:
    return Logged(
        id=row["id"],
        uid=row["uid"],
        table_id=row["table_id"],
        book_id=row["book_id"],
        at=datetime.fromisoformat(row["at"]),
        phone=row["phone"],
        who=row["who"],
        kind=row["kind"],
        weight=row["weight"],
        facts=json.loads(row["facts"]),
        moved={name: Move(points, Decimal(money)) for name, (points, money) in json.loads(row["moved"]).items()},
        rounds=(row["first_round"], row["last_round"]) if row["first_round"] else None,
        undone=bool(row["undone"]),
        when_ended=bool(row["when_ended"]),
        reversible=bool(row["reversible"]),
    )


def _footprint(row: sqlite3.Row) -> Footprint:
    reads, writes, undoes = (json.loads(row[column]) for column in ("reads", "writes", "undoes"))
    return Footprint(row["tab"], frozenset(reads), frozenset(writes), tuple(undoes))
