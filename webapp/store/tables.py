"""Tables, their players, their rules, and the phones that have joined them."""

import json
import secrets
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from decimal import Decimal

from scoring import Rules, rules_from_dict
from webapp.records.table import Table, TablePlayer
from webapp.store.database import Db


def create(db: Db, *, form_key: str, starter: str, name: str, day: date, rate: Decimal, currency: str) -> Table:
    row = db.execute(
        "INSERT INTO tables (secret, form_key, starter, name, day, rate, currency)"
        " VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *",
        (secrets.token_urlsafe(16), form_key, starter, name, day.isoformat(), str(rate), currency),
    ).fetchone()
    join(db, row["id"], starter)
    return _table(db, row)


def by_secret(db: Db, secret: str) -> Table | None:
    row = db.execute("SELECT * FROM tables WHERE secret = ?", (secret,)).fetchone()
    return _table(db, row) if row else None


def by_form_key(db: Db, form_key: str) -> Table | None:
    row = db.execute("SELECT * FROM tables WHERE form_key = ?", (form_key,)).fetchone()
    return _table(db, row) if row else None


def newest_first(db: Db, joined_by: str | None) -> list[Table]:
    """The tables that a device has joined, or with None, all of them."""
    rows = db.execute(
        "SELECT * FROM tables WHERE :device IS NULL OR id IN (SELECT table_id FROM members WHERE device = :device)"
        " ORDER BY day DESC, id DESC",
        {"device": joined_by},
    )
    return [_table(db, row) for row in rows.fetchall()]


def join(db: Db, table_id: int, device: str) -> None:
    if not db.execute("SELECT 1 FROM members WHERE table_id = ? AND device = ?", (table_id, device)).fetchone():
        db.execute("INSERT OR IGNORE INTO members VALUES (?, ?)", (table_id, device))


def mark_changed(db: Db, table: Table, *, ledger: bool) -> None:
    db.execute(
        "UPDATE tables SET revision = revision + 1, ledger_revision = ledger_revision + ? WHERE id = ?",
        (ledger, table.id),
    )


def set_details(db: Db, table: Table, name: str, rate: Decimal, currency: str) -> None:
    db.execute("UPDATE tables SET name = ?, rate = ?, currency = ? WHERE id = ?", (name, str(rate), currency, table.id))


def set_deck(db: Db, table: Table, deck: str) -> None:
    db.execute("UPDATE tables SET deck = ? WHERE id = ?", (deck, table.id))


def set_ended(db: Db, table: Table, ended: bool) -> None:
    db.execute("UPDATE tables SET ended = ? WHERE id = ?", (ended, table.id))


def delete(db: Db, table: Table) -> None:
    db.execute("DELETE FROM tables WHERE id = ?", (table.id,))


def add_player(db: Db, table: Table, name: str, resting: bool = False) -> TablePlayer:
    row = db.execute(
        "INSERT INTO players (table_id, name, resting, seat)"
        " SELECT :table, :name, :resting, COALESCE(MAX(seat), 0) + 1 FROM players WHERE table_id = :table RETURNING id",
        {"table": table.id, "name": name, "resting": resting},
    ).fetchone()
    return TablePlayer(row["id"], name, resting)


def save_player(db: Db, player: TablePlayer) -> None:
    db.execute("UPDATE players SET name = ?, resting = ? WHERE id = ?", (player.name, player.resting, player.id))


def remove_player(db: Db, player: TablePlayer) -> None:
    db.execute("DELETE FROM players WHERE id = ?", (player.id,))
    db.execute("UPDATE rounds SET winner_id = NULL WHERE winner_id = ?", (player.id,))


def reseat(db: Db, player_ids: Sequence[int]) -> None:
    db.executemany("UPDATE players SET seat = ? WHERE id = ?", enumerate(player_ids, 1))


def rule_changes(db: Db, table: Table) -> dict[int, Rules]:
    """The rules, by the first round that they apply to, in order."""
    rows = db.execute("SELECT * FROM rule_changes WHERE table_id = ? ORDER BY from_round", (table.id,))
    return {row["from_round"]: rules_from_dict(json.loads(row["rules"])) for row in rows}


def set_rules(db: Db, table: Table, from_round: int, rules: Rules) -> None:
    """These rules hold from that round on, in place of any later change."""
    db.execute("DELETE FROM rule_changes WHERE table_id = ? AND from_round >= ?", (table.id, from_round))
    if list(rule_changes(db, table).values())[-1:] != [rules]:
        db.execute("INSERT INTO rule_changes VALUES (?, ?, ?)", (table.id, from_round, json.dumps(asdict(rules))))


def _table(db: Db, row: sqlite3.Row) -> Table:
    seats = db.execute("SELECT * FROM players WHERE table_id = ? ORDER BY seat", (row["id"],))
    return Table(
        id=row["id"],
        secret=row["secret"],
        starter=row["starter"],
        name=row["name"],
        day=date.fromisoformat(row["day"]),
        rate=Decimal(row["rate"]),
        currency=row["currency"],
        deck=row["deck"],
        ended=bool(row["ended"]),
        revision=row["revision"],
        ledger_revision=row["ledger_revision"],
        players=tuple(TablePlayer(seat["id"], seat["name"], bool(seat["resting"])) for seat in seats),
    )
