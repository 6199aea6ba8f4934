"""The shrunk copies of the hands' photos."""

from webapp.records.table import Table
from webapp.store import limits
from webapp.store.database import Db


def add(db: Db, table: Table, round_number: int, jpeg: bytes) -> int:
    if db.execute("SELECT count(*) FROM photos").fetchone()[0] >= limits.MOST_PHOTOS:
        raise limits.LimitReached("photos", limits.MOST_PHOTOS)
    query = "INSERT INTO photos (table_id, round_number, jpeg) VALUES (?, ?, ?) RETURNING id"
    return int(db.execute(query, (table.id, round_number, jpeg)).fetchone()["id"])


def jpeg(db: Db, table: Table, photo_id: int) -> bytes | None:
    row = db.execute("SELECT jpeg FROM photos WHERE table_id = ? AND id = ?", (table.id, photo_id)).fetchone()
    return bytes(row["jpeg"]) if row else None
