"""Tables, their players, their rules and rates, and the phones that have joined them."""

import json
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any

from scoring import Rules, rules_from_dict
from webapp.records.table import Table, TablePlayer, new_uid
from webapp.store.database import Db


def create(db: Db, *, starter: str, name: str, day: date, rate: Decimal, currency: str, uid: str = "") -> Table:
    row = db.execute(
        "INSERT INTO tables (uid, secret, watch_secret, form_key, starter, name, day, rate, currency)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING *",
        (uid or new_uid(), _secret(), _secret(), new_uid(), starter, name, day.isoformat(), str(rate), currency),
    ).fetchone()
    join(db, row["id"], starter, watching=False)
    return _table(db, row)


def by_id(db: Db, table_id: int) -> Table | None:
    return next(iter(_select(db, "id = ?", table_id)), None)


def by_secret(db: Db, secret: str) -> Table | None:
    """By either of its links."""
    return next(iter(_select(db, "secret = ? OR watch_secret = ?", secret, secret)), None)


def is_watch_secret(db: Db, secret: str) -> bool:
    return db.execute("SELECT 1 FROM tables WHERE watch_secret = ?", (secret,)).fetchone() is not None


def in_book(db: Db, book_id: int) -> list[Table]:
    """Newest first."""
    return _select(db, "book_id = ?", book_id)


def newest_first(db: Db, joined_by: str | None, *, watching: bool = False) -> list[Table]:
    """The tables that a device has joined by one kind of link. With None, every table counts as joined in full."""
    if joined_by is None:
        return [] if watching else _select(db, "TRUE")
    return _select(db, "id IN (SELECT table_id FROM members WHERE device = ? AND watching = ?)", joined_by, watching)


def count(db: Db) -> int:
    return int(db.execute("SELECT COUNT(*) FROM tables").fetchone()[0])


def join(db: Db, table_id: int, device: str, *, watching: bool) -> None:
    """A phone that has had the full link keeps it."""
    row = db.execute("SELECT watching FROM members WHERE table_id = ? AND device = ?", (table_id, device)).fetchone()
    if row is None or (row["watching"] and not watching):
        db.execute("INSERT OR REPLACE INTO members VALUES (?, ?, ?)", (table_id, device, watching))


def replace_link(db: Db, table: Table, keeper: str, *, watching: bool) -> None:
    """Whoever joined by the old link, but the `keeper`, loses the table from their list too."""
    db.execute(f"UPDATE tables SET {'watch_secret' if watching else 'secret'} = ? WHERE id = ?", (_secret(), table.id))
    db.execute("DELETE FROM members WHERE table_id = ? AND watching = ? AND device != ?", (table.id, watching, keeper))


def mark_changed(db: Db, table_id: int | None, book_id: int | None) -> None:
    """An evening's pages show its book too."""
    db.execute("UPDATE tables SET revision = revision + 1 WHERE id = ? OR book_id = ?", (table_id, book_id))


def save(db: Db, table: Table) -> None:
    """Store a table's own facts; its players, rules and rates are saved apart."""
    db.execute(
        "UPDATE tables SET name = ?, currency = ?, coin = ?, deck = ?, ended = ?, book_id = ?, dealer_id = ?"
        " WHERE id = ?",
        (
            table.name,
            table.currency,
            str(table.coin),
            table.deck,
            table.ended,
            table.book_id,
            table.dealer_id,
            table.id,
        ),
    )


def delete(db: Db, table: Table) -> None:
    db.execute("DELETE FROM tables WHERE id = ?", (table.id,))


def add_player(db: Db, table: Table, name: str, uid: str = "") -> TablePlayer:
    row = db.execute(
        "INSERT INTO players (table_id, name, uid, seat)"
        " SELECT :table, :name, :uid, COALESCE(MAX(seat), 0) + 1 FROM players WHERE table_id = :table RETURNING *",
        {"table": table.id, "name": name, "uid": uid or new_uid()},
    ).fetchone()
    return _player(row)


def save_player(db: Db, player: TablePlayer) -> None:
    db.execute(
        "UPDATE players SET name = ?, resting = ?, fouls_brought = ?, fouls_from = ? WHERE id = ?",
        (player.name, player.resting, player.fouls_brought, player.fouls_from, player.id),
    )


def who_brought_fouls_from(db: Db, table: Table) -> list[str]:
    return [row["name"] for row in db.execute("SELECT name FROM players WHERE fouls_from = ?", (table.uid,))]


def remove_player(db: Db, player: TablePlayer) -> None:
    db.execute("DELETE FROM players WHERE id = ?", (player.id,))
    db.execute("UPDATE rounds SET winner_id = NULL WHERE winner_id = ?", (player.id,))


def reseat(db: Db, player_ids: Sequence[int]) -> None:
    db.executemany("UPDATE players SET seat = ? WHERE id = ?", enumerate(player_ids, 1))


def rule_changes(db: Db, table: Table) -> dict[int, Rules]:
    """The rules, by the first round that they apply to, in order."""
    rows = db.execute("SELECT * FROM rule_changes WHERE table_id = ? ORDER BY from_round", (table.id,))
    return {row["from_round"]: rules_from_json(row["rules"]) for row in rows}


def set_rule_changes(db: Db, table: Table, changes: Mapping[int, Rules]) -> None:
    if (steps := _steps(changes)) != rule_changes(db, table):
        db.execute("DELETE FROM rule_changes WHERE table_id = ?", (table.id,))
        rows = [(table.id, start, rules_to_json(rules)) for start, rules in steps.items()]
        db.executemany("INSERT INTO rule_changes VALUES (?, ?, ?)", rows)


def set_rates(db: Db, table: Table, rates: Mapping[int, Decimal]) -> None:
    db.execute("UPDATE tables SET rate = ? WHERE id = ?", (str(rates[1]), table.id))
    db.execute("DELETE FROM rate_changes WHERE table_id = ?", (table.id,))
    rows = [(table.id, start, str(rate)) for start, rate in _steps(rates).items() if start > 1]
    db.executemany("INSERT INTO rate_changes VALUES (?, ?, ?)", rows)


def rules_to_json(rules: Rules) -> str:
    return json.dumps(asdict(rules))


@lru_cache(maxsize=64)  # every page asks, and checking them is slow on a phone
def rules_from_json(text: str) -> Rules:
    return rules_from_dict(json.loads(text))


def _steps(changes: Mapping[int, object]) -> dict[int, Any]:
    """In order, without those that repeat the one before."""
    starts = sorted(changes)
    return {
        start: changes[start] for at, start in enumerate(starts) if not at or changes[start] != changes[starts[at - 1]]
    }


def _secret() -> str:
    return secrets.token_urlsafe(16)


def _select(db: Db, condition: str, *values: object) -> list[Table]:
    rows = db.execute(f"SELECT * FROM tables WHERE {condition} ORDER BY day DESC, id DESC", values).fetchall()
    return [_table(db, row) for row in rows]


def _table(db: Db, row: sqlite3.Row) -> Table:
    seats = db.execute("SELECT * FROM players WHERE table_id = ? ORDER BY seat", (row["id"],))
    rates = db.execute("SELECT from_round, rate FROM rate_changes WHERE table_id = ? ORDER BY from_round", (row["id"],))
    return Table(
        id=row["id"],
        uid=row["uid"],
        secret=row["secret"],
        watch_secret=row["watch_secret"],
        starter=row["starter"],
        name=row["name"],
        day=date.fromisoformat(row["day"]),
        rates={1: Decimal(row["rate"])} | {start: Decimal(rate) for start, rate in rates},
        currency=row["currency"],
        coin=Decimal(row["coin"]),
        deck=row["deck"],
        ended=bool(row["ended"]),
        book_id=row["book_id"],
        dealer_id=row["dealer_id"],
        revision=row["revision"],
        players=tuple(map(_player, seats)),
    )


def _player(row: sqlite3.Row) -> TablePlayer:
    return TablePlayer(
        row["id"], row["name"], bool(row["resting"]), row["fouls_brought"], row["fouls_from"], row["uid"]
    )
