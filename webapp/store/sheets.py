"""Rounds, from first draft to scored, edited or removed, and each player's entry in them."""

import sqlite3
from collections.abc import Iterator

from webapp.game.hand import hand_from_json, hand_to_json
from webapp.game.records import Entry, Player, RoundState, Sheet, Table
from webapp.store.database import Db


def by_id(db: Db, table: Table, sheet_id: int) -> Sheet | None:
    return next(_select(db, table, "id = ?", sheet_id), None)


def open_one(db: Db, table: Table) -> Sheet | None:
    return next(_select(db, table, "state = 'open'"), None)


def drafts(db: Db, table: Table) -> list[Sheet]:
    return list(_select(db, table, "state IN ('open', 'editing')"))


def edit_of(db: Db, table: Table, number: int) -> Sheet | None:
    return next(_select(db, table, "number = ? AND state = 'editing'", number), None)


def finished_one(db: Db, table: Table, number: int) -> Sheet | None:
    return next(_select(db, table, "number = ? AND state IN ('scored', 'removed')", number), None)


def finished(db: Db, table: Table) -> Iterator[Sheet]:
    return _select(db, table, "state IN ('scored', 'removed')")


def next_number(db: Db, table: Table) -> int:
    """The number of the round being played now."""
    query = "SELECT COALESCE(MAX(number), 0) + 1 FROM rounds WHERE table_id = ? AND state != 'open'"
    return int(db.execute(query, (table.id,)).fetchone()[0])


def has_played(db: Db, player: Player) -> bool:
    query = (
        "SELECT 1 FROM entries JOIN rounds ON rounds.id = round_id WHERE player_id = ?"
        " AND (hand IS NOT NULL OR (state != 'open' AND (status != 'out' OR fouls > 0)))"
    )
    return db.execute(query, (player.id,)).fetchone() is not None


def insert(db: Db, table: Table, sheet: Sheet) -> int:
    """Store a sheet and its entries under a new id."""
    row = db.execute(
        "INSERT INTO rounds (table_id, number, state) VALUES (?, ?, ?) RETURNING id",
        (table.id, sheet.number, sheet.state),
    ).fetchone()
    for entry in sheet.entries:
        save_entry(db, row["id"], entry)
    _write(db, row["id"], sheet)
    return int(row["id"])


def save(db: Db, sheet: Sheet) -> None:
    """Store a sheet's own facts and its seating; the entries are saved one by one."""
    _write(db, sheet.id, sheet)


def set_state(db: Db, sheet_id: int, state: RoundState) -> None:
    db.execute("UPDATE rounds SET state = ? WHERE id = ?", (state, sheet_id))


def mark_edited(db: Db, table: Table, number: int) -> None:
    db.execute("UPDATE rounds SET edited = 1 WHERE table_id = ? AND number = ?", (table.id, number))


def delete(db: Db, sheet: Sheet) -> None:
    db.execute("DELETE FROM rounds WHERE id = ?", (sheet.id,))


def save_entry(db: Db, sheet_id: int, entry: Entry) -> None:
    hand = hand_to_json(entry.hand) if entry.hand else None
    db.execute(
        "INSERT INTO entries (round_id, player_id, status, fouls, hand, version, last_edit)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (round_id, player_id)"
        " DO UPDATE SET status = excluded.status, fouls = excluded.fouls, hand = excluded.hand,"
        " version = excluded.version, last_edit = excluded.last_edit",
        (sheet_id, entry.player.id, entry.status, entry.fouls, hand, entry.version, entry.last_edit),
    )


def _write(db: Db, sheet_id: int, sheet: Sheet) -> None:
    winner_id = sheet.winner.id if sheet.winner else None
    db.execute(
        "UPDATE rounds SET state = ?, replaces = ?, edited = ?, tiplu = ?, winner_id = ?, multiplier = ? WHERE id = ?",
        (sheet.state, sheet.replaces, sheet.edited, sheet.tiplu, winner_id, sheet.multiplier, sheet_id),
    )
    seats = [(seat, sheet_id, entry.player.id) for seat, entry in enumerate(sheet.entries)]
    db.executemany("UPDATE entries SET seat = ? WHERE round_id = ? AND player_id = ?", seats)


def _select(db: Db, table: Table, condition: str, *values: object) -> Iterator[Sheet]:
    players = {player.id: player for player in table.players}
    query = f"SELECT * FROM rounds WHERE table_id = ? AND {condition} ORDER BY number"
    for row in db.execute(query, (table.id, *values)).fetchall():
        entries = db.execute("SELECT * FROM entries WHERE round_id = ? ORDER BY seat", (row["id"],)).fetchall()
        if row["state"] == "open":  # its seats can still move
            entries.sort(key=lambda entry: list(players).index(entry["player_id"]))
        yield Sheet(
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


def _entry(player: Player, row: sqlite3.Row) -> Entry:
    hand = hand_from_json(row["hand"]) if row["hand"] else None
    return Entry(player, row["status"], row["fouls"], hand, row["version"], row["last_edit"])
