"""The photos that a table is gathering to teach a deck from."""

import json
from dataclasses import asdict, dataclass

from vision.cutting.faults import Fault
from webapp.records.table import Table
from webapp.store.database import Db


@dataclass(frozen=True)
class SuitPhoto:
    """`doubts` are about the order or the suit, on which a player may overrule the models."""

    id: int
    doubts: tuple[Fault, ...]


def save(db: Db, table: Table, suit: str, jpeg: bytes, cut_outs: bytes, doubts: tuple[Fault, ...]) -> None:
    db.execute(
        "INSERT OR REPLACE INTO suit_photos (table_id, suit, jpeg, cut_outs, doubts) VALUES (?, ?, ?, ?, ?)",
        (table.id, suit, jpeg, cut_outs, json.dumps([asdict(doubt) for doubt in doubts])),
    )


def by_suit(db: Db, table: Table) -> dict[str, SuitPhoto]:
    rows = db.execute("SELECT id, suit, doubts FROM suit_photos WHERE table_id = ? ORDER BY id", (table.id,))
    return {
        row["suit"]: SuitPhoto(row["id"], tuple(Fault(**doubt) for doubt in json.loads(row["doubts"]))) for row in rows
    }


def jpegs(db: Db, table: Table) -> dict[str, bytes]:
    rows = db.execute("SELECT suit, jpeg FROM suit_photos WHERE table_id = ?", (table.id,))
    return {row["suit"]: bytes(row["jpeg"]) for row in rows}


def cut_outs(db: Db, table: Table, photo_id: int) -> bytes | None:
    row = db.execute("SELECT cut_outs FROM suit_photos WHERE table_id = ? AND id = ?", (table.id, photo_id)).fetchone()
    return bytes(row["cut_outs"]) if row else None


def drop(db: Db, table: Table, *suits: str) -> None:
    db.executemany("DELETE FROM suit_photos WHERE table_id = ? AND suit = ?", [(table.id, suit) for suit in suits])
