"""The shrunk copies of the hands' photos: a row for each, and its JPEG in the photo store."""

import secrets
from collections.abc import Collection

from webapp.store import limits
from webapp.store.database import Db
from webapp.store.photo_files import PhotoStore


def put(store: PhotoStore, jpeg: bytes) -> str:
    store.put(name := f"{secrets.token_hex(12)}.jpg", jpeg)
    return name


def add(db: Db, name: str, size: int, *, evening_id: int | None = None, count_id: int | None = None) -> int:
    if db.execute("SELECT count(*) FROM photos").fetchone()[0] >= limits.MOST_PHOTOS:
        raise limits.LimitReached("photos", limits.MOST_PHOTOS)
    query = "INSERT INTO photos (evening_id, count_id, name, size) VALUES (?, ?, ?, ?)"
    return db.execute(query, (evening_id, count_id, name, size)).lastrowid or 0


def jpeg(
    db: Db, store: PhotoStore, photo_id: int, *, evening_id: int | None = None, count_id: int | None = None
) -> bytes | None:
    query = "SELECT name FROM photos WHERE id = ? AND (evening_id = ? OR count_id = ?)"
    row = db.execute(query, (photo_id, evening_id, count_id)).fetchone()
    return store.get(row["name"]) if row else None


def delete_of_count(db: Db, store: PhotoStore, count_id: int, but: Collection[int] = ()) -> None:
    for photo_id, name in db.execute("SELECT id, name FROM photos WHERE count_id = ?", (count_id,)).fetchall():
        if photo_id not in but:
            db.execute("DELETE FROM photos WHERE id = ?", (photo_id,))
            store.delete(name)


def names_in_use(db: Db) -> set[str]:
    query = "SELECT name FROM photos UNION SELECT name FROM suit_photos UNION SELECT cut_outs FROM suit_photos"
    return {name for (name,) in db.execute(query)}


def used(db: Db) -> dict[int, tuple[int, int]]:
    """The count and the bytes, by evening."""
    every = "SELECT evening_id, size FROM photos WHERE evening_id UNION ALL SELECT evening_id, size FROM suit_photos"
    rows = db.execute(f"SELECT evening_id, count(*), sum(size) FROM ({every}) GROUP BY evening_id")
    return {evening_id: (count, size) for evening_id, count, size in rows}


def delete_of(db: Db, evening_id: int) -> int:
    """Gives how many there were. The cards that were read from them stay, and `sweep` deletes the files."""
    every = (
        db.execute(f"DELETE FROM {name} WHERE evening_id = ?", (evening_id,)) for name in ("photos", "suit_photos")
    )
    return sum(deleted.rowcount for deleted in every)


def sweep(db: Db, store: PhotoStore) -> None:
    """Call it inside a write transaction: that is where files are added, just before their rows."""
    for name in set(store.names()) - names_in_use(db):
        store.delete(name)
