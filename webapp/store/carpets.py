"""Photos of the whole table: what was read in each, and how far a round has sorted it out."""

from webapp.records.carpet import (
    Carpet,
    Progress,
    carpet_from_json,
    carpet_to_json,
    progress_from_json,
    progress_to_json,
)
from webapp.records.table import Table
from webapp.store.database import Db


def add(db: Db, carpet: Carpet) -> None:
    db.execute("UPDATE photos SET carpet = ? WHERE id = ?", (carpet_to_json(carpet), carpet.photo.id))


def by_photo(db: Db, table: Table, photo_id: int) -> Carpet | None:
    row = db.execute("SELECT carpet FROM photos WHERE table_id = ? AND id = ?", (table.id, photo_id)).fetchone()
    return carpet_from_json(row["carpet"]) if row and row["carpet"] else None


def progress(db: Db, round_id: int) -> Progress | None:
    row = db.execute("SELECT carpet FROM rounds WHERE id = ?", (round_id,)).fetchone()
    return progress_from_json(row["carpet"]) if row and row["carpet"] else None


def went_clockwise(db: Db, table: Table) -> bool:
    """As the evening's latest carpet was seated."""
    query = "SELECT carpet FROM rounds WHERE table_id = ? AND carpet IS NOT NULL ORDER BY number DESC, id DESC LIMIT 1"
    row = db.execute(query, (table.id,)).fetchone()
    return row is not None and progress_from_json(row["carpet"]).clockwise


def save_progress(db: Db, round_id: int, progress: Progress | None) -> None:
    db.execute("UPDATE rounds SET carpet = ? WHERE id = ?", (progress and progress_to_json(progress), round_id))
