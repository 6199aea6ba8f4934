"""Drafts, one to a row."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace

from webapp.entry.draft import Draft
from webapp.entry.revisions import TapLog
from webapp.entry.stored import draft_from_json, draft_to_json, taps_from_json, taps_to_json
from webapp.store.database import Db

MOST_COUNTS = 50
_PHOTOGRAPHED = """instr(draft, '"width"')"""


def by_id(db: Db, evening_id: int, draft_id: int) -> tuple[Draft, TapLog] | None:
    row = db.execute("SELECT * FROM drafts WHERE id = ? AND evening_id = ?", (draft_id, evening_id)).fetchone()
    return (_draft(row), taps_from_json(row["taps"])) if row else None


def count_of(db: Db, device: str) -> tuple[Draft, TapLog] | None:
    """The one hand that a phone may count for itself. No other phone can read it."""
    row = db.execute("SELECT * FROM drafts WHERE device = ?", (device,)).fetchone()
    return (_draft(row), taps_from_json(row["taps"])) if row else None


def unscored(db: Db, evening_id: int) -> list[Draft]:
    return list(_select(db, evening_id, "state != 'scored' ORDER BY state, id"))


def newest(db: Db, evening_id: int) -> Draft | None:
    """The open one, or else the last that was scored."""
    return next(_select(db, evening_id, "state != 'editing' ORDER BY state, id DESC LIMIT 1"), None)


def scored_as(db: Db, evening_id: int, round_uid: str) -> list[Draft]:
    """Newest first."""
    return list(_select(db, evening_id, "round_uid = ? AND state = 'scored' ORDER BY id DESC", round_uid))


def photographed(db: Db, evening_id: int) -> Iterator[Draft]:
    """Oldest first, those that have a photo of a hand."""
    return _select(db, evening_id, f"state != 'editing' AND {_PHOTOGRAPHED} ORDER BY id")


def has_photos(db: Db, evening_id: int) -> bool:
    return bool(db.execute(f"SELECT 1 FROM drafts WHERE evening_id = ? AND {_PHOTOGRAPHED}", (evening_id,)).fetchone())


def revisions(db: Db, evening_id: int) -> list[tuple[int, int]]:
    query = "SELECT id, revision FROM drafts WHERE evening_id = ? AND state != 'scored' ORDER BY id"
    return [(draft_id, revision) for draft_id, revision in db.execute(query, (evening_id,))]


def add(db: Db, draft: Draft, taps: TapLog, *, evening_id: int | None = None, device: str | None = None) -> Draft:
    query = "INSERT INTO drafts (evening_id, device, state, round_uid, taps, draft) VALUES (?, ?, ?, ?, ?, ?)"
    row = evening_id, device, draft.state, draft.round_uid, taps_to_json(taps), draft_to_json(draft)
    return replace(draft, id=db.execute(query, row).lastrowid or 0, revision=0)


def save(db: Db, draft: Draft, taps: TapLog) -> None:
    db.execute(
        "UPDATE drafts SET state = ?, round_uid = ?, revision = ?, taps = ?, draft = ? WHERE id = ?",
        (draft.state, draft.round_uid, draft.revision, taps_to_json(taps), draft_to_json(draft), draft.id),
    )


def delete(db: Db, draft_id: int) -> None:
    db.execute("DELETE FROM drafts WHERE id = ?", (draft_id,))


def spent_counts(db: Db, device: str) -> list[int]:
    """Those that go when this phone begins another: its own, and others' after a day or when there are too many."""
    query = """SELECT id FROM drafts WHERE state = 'count' AND (device = ? OR touched < datetime('now', '-1 day')
        OR id <= (SELECT id FROM drafts WHERE state = 'count' ORDER BY id DESC LIMIT 1 OFFSET ?))"""
    return [draft_id for (draft_id,) in db.execute(query, (device, MOST_COUNTS - 1))]


def _select(db: Db, evening_id: int, rest: str, *values: object) -> Iterator[Draft]:
    return map(
        _draft, db.execute(f"SELECT * FROM drafts WHERE evening_id = ? AND {rest}", (evening_id, *values)).fetchall()
    )


def _draft(row: sqlite3.Row) -> Draft:
    return replace(draft_from_json(row["draft"]), **{key: row[key] for key in ("id", "state", "round_uid", "revision")})
