"""The photos that a table is gathering to teach a deck from."""

import json
from dataclasses import asdict, dataclass

from vision.training.cutting.faults import Fault
from webapp.records.table import Table
from webapp.store.database import Db


@dataclass(frozen=True)
class SuitPhoto:
    """`doubts` are about the order or the suit. They become `overruled` once a player has looked and disagrees."""

    id: int
    doubts: tuple[Fault, ...]
    overruled: tuple[Fault, ...] = ()


def save(db: Db, table: Table, suit: str, jpeg: bytes, cut_outs: bytes, doubts: tuple[Fault, ...]) -> None:
    db.execute(
        "INSERT OR REPLACE INTO suit_photos (table_id, suit, jpeg, cut_outs, doubts) VALUES (?, ?, ?, ?, ?)",
        (table.id, suit, jpeg, cut_outs, json.dumps([asdict(doubt) for doubt in doubts])),
    )


def save_doubts(db: Db, photo: SuitPhoto) -> None:
    listed = [asdict(doubt) | {"overruled": doubt in photo.overruled} for doubt in photo.doubts + photo.overruled]
    db.execute("UPDATE suit_photos SET doubts = ? WHERE id = ?", (json.dumps(listed), photo.id))


def by_suit(db: Db, table: Table) -> dict[str, SuitPhoto]:
    """In the order in which they were sent."""
    rows = db.execute("SELECT id, suit, doubts FROM suit_photos WHERE table_id = ? ORDER BY id", (table.id,))
    return {
        row["suit"]: SuitPhoto(row["id"], _doubts(row["doubts"], False), _doubts(row["doubts"], True)) for row in rows
    }


def _doubts(text: str, overruled: bool) -> tuple[Fault, ...]:
    listed = [each for each in json.loads(text) if each.get("overruled", False) == overruled]
    return tuple(Fault(each["code"], each["values"]) for each in listed)


def jpegs(db: Db, table: Table) -> dict[str, bytes]:
    rows = db.execute("SELECT suit, jpeg FROM suit_photos WHERE table_id = ?", (table.id,))
    return {row["suit"]: bytes(row["jpeg"]) for row in rows}


def cut_outs(db: Db, table: Table, photo_id: int) -> bytes | None:
    row = db.execute("SELECT cut_outs FROM suit_photos WHERE table_id = ? AND id = ?", (table.id, photo_id)).fetchone()
    return bytes(row["cut_outs"]) if row else None


def drop(db: Db, table: Table, suit: str) -> None:
    db.execute("DELETE FROM suit_photos WHERE table_id = ? AND suit = ?", (table.id, suit))


def drop_all(db: Db, table_id: int) -> None:
    db.execute("DELETE FROM suit_photos WHERE table_id = ?", (table_id,))
