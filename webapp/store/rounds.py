"""Rounds, from first draft to scored, edited or removed, and each player's entry in them."""

import sqlite3
from collections.abc import Iterator

from webapp.records.hand import CARDS, hand_from_json, hand_to_json
from webapp.records.table import Entry, RoundState, Table, TablePlayer, TableRound
from webapp.store.database import Db

_FINISHED = "state IN ('scored', 'removed')"


def by_id(db: Db, table: Table, round_id: int) -> TableRound | None:
    return next(_select(db, table, "id = ?", round_id), None)


def open_one(db: Db, table: Table) -> TableRound | None:
    return next(_select(db, table, "state = 'open'"), None)


def drafts(db: Db, table: Table) -> list[TableRound]:
    return [*_select(db, table, "state = 'editing'"), *_select(db, table, "state = 'open'")]


def edit_of(db: Db, table: Table, number: int) -> TableRound | None:
    return next(_select(db, table, "number = ? AND state = 'editing'", number), None)


def finished_one(db: Db, table: Table, number: int) -> TableRound | None:
    return next(_select(db, table, f"number = ? AND {_FINISHED}", number), None)


def finished(db: Db, table: Table) -> Iterator[TableRound]:
    return _select(db, table, _FINISHED)


def scored_before(db: Db, table: Table, number: int) -> TableRound | None:
    return next(_select(db, table, "number < ? AND state = 'scored'", number, order="number DESC LIMIT 1"), None)


def unpaid_fouls_before(db: Db, table: Table, number: int) -> tuple[int, dict[int, int]] | None:
    """The last scored round before this one, and by player id its fouls that nobody has ruled on."""
    query = "SELECT * FROM rounds WHERE table_id = ? AND number < ? AND state = 'scored' ORDER BY number DESC LIMIT 1"
    if (row := db.execute(query, (table.id, number)).fetchone()) is None:
        return None
    query = "SELECT player_id, fouls FROM entries WHERE round_id = ? AND fouls AND foul_ruling = ''"
    return row["number"], dict(db.execute(query, (row["id"],)).fetchall())


def next_scored_number(db: Db, table: Table, number: int) -> int | None:
    query = "SELECT number FROM rounds WHERE table_id = ? AND number > ? AND state = 'scored' ORDER BY number LIMIT 1"
    row = db.execute(query, (table.id, number)).fetchone()
    return row["number"] if row else None


def count_scored(db: Db, table: Table) -> int:
    return int(
        db.execute("SELECT COUNT(*) FROM rounds WHERE table_id = ? AND state = 'scored'", (table.id,)).fetchone()[0]
    )


def headings(db: Db, table: Table, limit: int, offset: int) -> list[tuple[int, bool, int]]:
    """The number, edited mark and multiplier of finished rounds, newest first, without loading their hands."""
    query = f"SELECT * FROM rounds WHERE table_id = ? AND {_FINISHED} ORDER BY number DESC LIMIT ? OFFSET ?"
    rows = db.execute(query, (table.id, limit, offset))
    return [(row["number"], bool(row["edited"]), row["multiplier"]) for row in rows]


def confirmed_photo_hands(db: Db, table: Table) -> list[tuple[int, str]]:
    """Each such hand that counts, as it is stored, with its round's number. It is quick enough for every tap."""
    query = (
        "SELECT number, hand FROM rounds JOIN entries ON round_id = rounds.id"
        " WHERE table_id = ? AND state IN ('scored', 'open')"
        " AND json_extract(hand, '$.confirmed') AND json_array_length(hand, '$.photos') ORDER BY number, seat"
    )
    return [(number, hand) for number, hand in db.execute(query, (table.id,))]


def locate(db: Db, round_id: int) -> tuple[int, int, RoundState] | None:
    """A round's table, number and state."""
    row = db.execute("SELECT table_id, number, state FROM rounds WHERE id = ?", (round_id,)).fetchone()
    return (row["table_id"], row["number"], row["state"]) if row else None


def next_number(db: Db, table: Table) -> int:
    """The number of the round being played now."""
    query = "SELECT number FROM rounds WHERE table_id = ? AND state != 'open' ORDER BY number DESC LIMIT 1"
    row = db.execute(query, (table.id,)).fetchone()
    return row["number"] + 1 if row else 1


def has_played(db: Db, player: TablePlayer) -> bool:
    query = (
        "SELECT 1 FROM entries JOIN rounds ON rounds.id = round_id WHERE player_id = ?"
        " AND (hand IS NOT NULL OR fouls > 0 OR (state != 'open' AND status != 'out'))"
    )
    return db.execute(query, (player.id,)).fetchone() is not None


def insert(db: Db, table: Table, round_: TableRound) -> int:
    """Store a round and its entries under a new id."""
    row = db.execute(
        "INSERT INTO rounds (table_id, number, uid, state, replaces, edited, tiplu, winner_id, multiplier, dealer_id)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        (table.id, round_.number, round_.uid, *_facts(round_)),
    ).fetchone()
    for entry in round_.entries:
        save_entry(db, row["id"], entry)
    return int(row["id"])


def save(db: Db, round_: TableRound) -> None:
    """Store a round's own facts; the entries are saved one by one."""
    db.execute(
        "UPDATE rounds SET state = ?, replaces = ?, edited = ?, tiplu = ?, winner_id = ?, multiplier = ?,"
        " dealer_id = ? WHERE id = ?",
        (*_facts(round_), round_.id),
    )


def save_seats(db: Db, round_: TableRound) -> None:
    seats = [(seat, round_.id, entry.player.id) for seat, entry in enumerate(round_.entries)]
    db.executemany("UPDATE entries SET seat = ? WHERE round_id = ? AND player_id = ?", seats)


def set_state(db: Db, round_id: int, state: RoundState) -> None:
    db.execute("UPDATE rounds SET state = ? WHERE id = ?", (state, round_id))


def mark_edited(db: Db, table: Table, number: int) -> None:
    db.execute(f"UPDATE rounds SET edited = 1 WHERE table_id = ? AND number = ? AND {_FINISHED}", (table.id, number))


def fill_dealers(db: Db, table: Table, number: int, dealer: TablePlayer) -> None:
    """In every version of this round that names no dealer."""
    query = "UPDATE rounds SET dealer_id = ? WHERE table_id = ? AND number = ? AND dealer_id IS NULL"
    db.execute(query, (dealer.id, table.id, number))


def delete(db: Db, round_id: int) -> None:
    db.execute("DELETE FROM rounds WHERE id = ?", (round_id,))


def save_entry(db: Db, round_id: int, entry: Entry) -> None:
    """A new entry takes the last seat."""
    hand = hand_to_json(entry.hand) if entry.hand else None
    db.execute(
        "INSERT INTO entries (round_id, player_id, seat, status, fouls, hand, was_unseen, foul_ruling)"
        " VALUES (?, ?, (SELECT COALESCE(MAX(seat) + 1, 0) FROM entries WHERE round_id = ?), ?, ?, ?, ?, ?)"
        " ON CONFLICT (round_id, player_id) DO UPDATE SET status = excluded.status, fouls = excluded.fouls,"
        " hand = excluded.hand, was_unseen = excluded.was_unseen, foul_ruling = excluded.foul_ruling",
        (round_id, entry.player.id, round_id, entry.status, entry.fouls, hand, entry.was_unseen, entry.foul_ruling),
    )


def _facts(round_: TableRound) -> tuple[object, ...]:
    winner_id, dealer_id = (player.id if player else None for player in (round_.winner, round_.dealer))
    tiplu = str(round_.tiplu) if round_.tiplu else None
    return round_.state, round_.replaces, round_.edited, tiplu, winner_id, round_.multiplier, dealer_id


def _select(db: Db, table: Table, condition: str, *values: object, order: str = "number") -> Iterator[TableRound]:
    players = {player.id: player for player in table.players}
    query = f"SELECT * FROM rounds WHERE table_id = ? AND {condition} ORDER BY {order}"
    for row in db.execute(query, (table.id, *values)).fetchall():
        entries = db.execute("SELECT * FROM entries WHERE round_id = ? ORDER BY seat", (row["id"],)).fetchall()
        yield TableRound(
            id=row["id"],
            uid=row["uid"],
            number=row["number"],
            state=row["state"],
            replaces=row["replaces"],
            edited=bool(row["edited"]),
            tiplu=CARDS.get(row["tiplu"]),
            winner=table.player(row["winner_id"]),
            dealer=table.player(row["dealer_id"]),
            multiplier=row["multiplier"],
            entries=tuple(_entry(players[entry["player_id"]], entry) for entry in entries),
        )


def _entry(player: TablePlayer, row: sqlite3.Row) -> Entry:
    hand = hand_from_json(row["hand"]) if row["hand"] else None
    return Entry(player, row["status"], row["fouls"], hand, bool(row["was_unseen"]), row["foul_ruling"])
