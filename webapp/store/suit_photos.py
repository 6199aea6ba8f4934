"""The photos that a table is gathering to teach a deck from."""

import json
from dataclasses import asdict, dataclass

from vision.training.cutting.faults import Fault
from webapp.store import photos
from webapp.store.database import Db
from webapp.store.photo_files import PhotoStore
from webapp.store.tables import Table


@dataclass(frozen=True)
class SuitPhoto:
    """`doubts` are about the order or the suit. They become `overruled` once a player has looked and disagrees."""

    id: int
    doubts: tuple[Fault, ...]
    overruled: tuple[Fault, ...] = ()


def save(db: Db, store: PhotoStore, table: Table, suit: str, jpeg: bytes, cut_outs: bytes) -> None:
    """With no doubts yet."""
    names = photos.put(store, jpeg), photos.put(store, cut_outs)
    drop(db, store, table.id, suit)
    query = "INSERT INTO suit_photos (evening_id, suit, name, cut_outs, size, doubts) VALUES (?, ?, ?, ?, ?, '[]')"
    db.execute(query, (table.id, suit, *names, len(jpeg) + len(cut_outs)))


def save_doubts(db: Db, photo: SuitPhoto) -> None:
    listed = [asdict(doubt) | {"overruled": doubt in photo.overruled} for doubt in photo.doubts + photo.overruled]
    db.execute("UPDATE suit_photos SET doubts = ? WHERE id = ?", (json.dumps(listed), photo.id))


def by_suit(db: Db, table: Table) -> dict[str, SuitPhoto]:
    """In the order in which they were sent."""
    rows = db.execute("SELECT id, suit, doubts FROM suit_photos WHERE evening_id = ? ORDER BY id", (table.id,))
    return {
        row["suit"]: SuitPhoto(row["id"], _doubts(row["doubts"], False), _doubts(row["doubts"], True)) for row in rows
    }


def _doubts(text: str, overruled: bool) -> tuple[Fault, ...]:
    listed = [each for each in json.loads(text) if each.get("overruled", False) == overruled]
    return tuple(Fault(each["code"], each["values"]) for each in listed)


def jpegs(db: Db, store: PhotoStore, table: Table) -> dict[str, bytes]:
    rows = db.execute("SELECT suit, name FROM suit_photos WHERE evening_id = ?", (table.id,))
    return {suit: jpeg for suit, name in rows if (jpeg := store.get(name))}


def cut_outs(db: Db, store: PhotoStore, table: Table, photo_id: int) -> bytes | None:
    query = "SELECT cut_outs FROM suit_photos WHERE evening_id = ? AND id = ?"
    return store.get(row[0]) if (row := db.execute(query, (table.id, photo_id)).fetchone()) else None


def drop(db: Db, store: PhotoStore, table_id: int, suit: str | None = None) -> None:
    """With no suit, all of them."""
    these = "FROM suit_photos WHERE evening_id = ? AND suit = coalesce(?, suit)"
    names = [name for row in db.execute(f"SELECT name, cut_outs {these}", (table_id, suit)) for name in row]
    db.execute(f"DELETE {these}", (table_id, suit))
    for name in names:
        store.delete(name)
