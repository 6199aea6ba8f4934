"""The cache of each counted round's figures, so that a change scores only the rounds that it touches."""

from collections.abc import Sequence
from dataclasses import astuple

from webapp.records.ledger import Result
from webapp.records.table import Table
from webapp.store.database import Db

LAST_ROUND = 1 << 62

_COLUMNS = "number, player_id, status, won, maal, points, fouls, marriages, tunnelas, awaited"


def between(db: Db, table: Table, first: int = 1, last: int = LAST_ROUND) -> list[Result]:
    query = f"SELECT {_COLUMNS} FROM results WHERE table_id = ? AND number BETWEEN ? AND ? ORDER BY number, player_id"
    return [Result(*row) for row in db.execute(query, (table.id, first, last))]


def replace_round(db: Db, table: Table, number: int, results: Sequence[Result]) -> None:
    db.execute("DELETE FROM results WHERE table_id = ? AND number = ?", (table.id, number))
    db.executemany(
        f"INSERT INTO results (table_id, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(table.id, *astuple(result)) for result in results],
    )


def clear(db: Db, table: Table) -> None:
    db.execute("DELETE FROM results WHERE table_id = ?", (table.id,))


def points(db: Db, table: Table, first: int = 1, last: int = LAST_ROUND) -> dict[int, int]:
    """Each player's points over these rounds, by id."""
    query = """SELECT id, (SELECT COALESCE(SUM(points), 0) FROM results
        WHERE table_id = :table AND player_id = players.id AND number BETWEEN :first AND :last)
        FROM players WHERE table_id = :table"""
    return dict(db.execute(query, {"table": table.id, "first": first, "last": last}).fetchall())


def awaited(db: Db, table: Table) -> list[tuple[int, int]]:
    """Round numbers and player ids."""
    query = "SELECT number, player_id FROM results INDEXED BY results_awaited WHERE table_id = ? AND awaited"
    return [(number, player_id) for number, player_id in db.execute(query, (table.id,))]


def engine(db: Db) -> str | None:
    """Which version of the sums filled the cache."""
    row = db.execute("SELECT value FROM settings WHERE name = 'results_engine'").fetchone()
    return row["value"] if row else None


def set_engine(db: Db, version: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES ('results_engine', ?)", (version,))
