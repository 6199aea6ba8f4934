"""Rounds, from first draft to scored, edited or removed, and each player's entry in them."""

import sqlite3
from collections.abc import Iterator

from webapp.records.hand import hand_from_json, hand_to_json
from webapp.records.table import Entry, RoundState, Table, TablePlayer, TableRound
from webapp.store.database import Db


def by_id(db: Db, table: Table, round_id: int) -> TableRound | None:
    return next(_select(db, table, "id = ?", round_id), None)


def open_one(db: Db, table: Table) -> TableRound | None:
    return next(_select(db, table, "state = 'open'"), None)


def drafts(db: Db, table: Table) -> list[TableRound]:
    return list(_select(db, table, "state IN ('open', 'editing')"))


def edit_of(db: Db, table: Table, number: int) -> TableRound | None:
    return next(_select(db, table, "number = ? AND state = 'editing'", number), None)


def finished_one(db: Db, table: Table, number: int) -> TableRound | None:
    return next(_select(db, table, "number = ? AND state IN ('scored', 'removed')", number), None)


def finished(db: Db, table: Table) -> Iterator[TableRound]:
    return _select(db, table, "state IN ('scored', 'removed')")


def next_number(db: Db, table: Table) -> int:
    """The number of the round being played now."""
    query = "SELECT COALESCE(MAX(number), 0) + 1 FROM rounds WHERE table_id = ? AND state != 'open'"
    return int(db.execute(query, (table.id,)).fetchone()[0])


def has_played(db: Db, player: TablePlayer) -> bool:
    query = (
        "SELECT 1 FROM entries JOIN rounds ON rounds.id = round_id WHERE player_id = ?"
        " AND (hand IS NOT NULL OR (state != 'open' AND (status != 'out' OR fouls > 0)))"
    )
    return db.execute(query, (player.id,)).fetchone() is not None


def insert(db: Db, table: Table, round_: TableRound) -> int:
    """Store a round and its entries under a new id."""
    row = db.execute(
        "INSERT INTO rounds (table_id, number, state) VALUES (?, ?, ?) RETURNING id",
        (table.id, round_.number, round_.state),
    ).fetchone()
    for entry in round_.entries:
        save_entry(db, row["id"], entry)
    _write(db, row["id"], round_)
    return int(row["id"])


def save(db: Db, round_: TableRound) -> None:
    """Store a round's own facts and its seating; the entries are saved one by one."""
    _write(db, round_.id, round_)


def set_state(db: Db, round_id: int, state: RoundState) -> None:
    db.execute("UPDATE rounds SET state = ? WHERE id = ?", (state, round_id))


def mark_edited(db: Db, table: Table, number: int) -> None:
    db.execute("UPDATE rounds SET edited = 1 WHERE table_id = ? AND number = ?", (table.id, number))


def delete(db: Db, round_: TableRound) -> None:
    db.execute("DELETE FROM rounds WHERE id = ?", (round_.id,))


def save_entry(db: Db, round_id: int, entry: Entry) -> None:
    hand = hand_to_json(entry.hand) if entry.hand else None
    db.execute(
        "INSERT INTO entries (round_id, player_id, status, fouls, hand, version, last_edit)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (round_id, player_id)"
        " DO UPDATE SET status = excluded.status, fouls = excluded.fouls, hand = excluded.hand,"
        " version = excluded.version, last_edit = excluded.last_edit",
        (round_id, entry.player.id, entry.status, entry.fouls, hand, entry.version, entry.last_edit),
    )


def _write(db: Db, round_id: int, round_: TableRound) -> None:
    winner_id = round_.winner.id if round_.winner else None
    db.execute(
        "UPDATE rounds SET state = ?, replaces = ?, edited = ?, tiplu = ?, winner_id = ?, multiplier = ? WHERE id = ?",
        (round_.state, round_.replaces, round_.edited, round_.tiplu, winner_id, round_.multiplier, round_id),
    )
    seats = [(seat, round_id, entry.player.id) for seat, entry in enumerate(round_.entries)]
    db.executemany("UPDATE entries SET seat = ? WHERE round_id = ? AND player_id = ?", seats)


def _select(db: Db, table: Table, condition: str, *values: object) -> Iterator[TableRound]:
    players = {player.id: player for player in table.players}
    query = f"SELECT * FROM rounds WHERE table_id = ? AND {condition} ORDER BY number"
    for row in db.execute(query, (table.id, *values)).fetchall():
        entries = db.execute("SELECT * FROM entries WHERE round_id = ? ORDER BY seat", (row["id"],)).fetchall()
        if row["state"] == "open":  # its seats can still move
            entries.sort(key=lambda entry: list(players).index(entry["player_id"]))
        yield TableRound(
            id=row["id"],
            number=row["number"],
            state=row["state"],
            replaces=row["replaces"],
            edited=bool(row["edited"]),
            tiplu=row["tiplu"],
            winner=table.player(row["winner_id"]),
            multiplier=row["multiplier"],
            entries=tuple(_entry(players[entry["player_id"]], entry) for entry in entries),
        )


def _entry(player: TablePlayer, row: sqlite3.Row) -> Entry:
    hand = hand_from_json(row["hand"]) if row["hand"] else None
    return Entry(player, row["status"], row["fouls"], hand, row["version"], row["last_edit"])
