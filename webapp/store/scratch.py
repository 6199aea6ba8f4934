"""The one hand that each phone may count for itself. It belongs to no evening, and no other phone can read it."""

from dataclasses import dataclass

from scoring import Card, Rules
from webapp.records.hand import CARDS, Hand, hand_from_json, hand_to_json
from webapp.store.database import Db
from webapp.store.tables import rules_from_json, rules_to_json

MOST_KEPT = 50


@dataclass(frozen=True)
class Scratch:
    """`request_key` is that of the request that last changed it."""

    rules: Rules
    tiplu: Card | None = None
    hand: Hand | None = None
    request_key: str = ""
    id: int = 0


def of_device(db: Db, device: str) -> Scratch | None:
    row = db.execute("SELECT * FROM scratch_hands WHERE device = ?", (device,)).fetchone()
    if row is None:
        return None
    hand = hand_from_json(row["hand"]) if row["hand"] else None
    return Scratch(rules_from_json(row["rules"]), CARDS.get(row["tiplu"]), hand, row["request_key"], row["id"])


def begin(db: Db, device: str, rules: Rules) -> Scratch:
    """It takes the place of the phone's last one. Those of other phones go after a day, or when there are too many."""
    db.execute(
        "DELETE FROM scratch_hands WHERE device = ? OR begun < datetime('now', '-1 day')"
        " OR id <= (SELECT id FROM scratch_hands ORDER BY id DESC LIMIT 1 OFFSET ?)",
        (device, MOST_KEPT - 1),
    )
    query = "INSERT INTO scratch_hands (device, rules) VALUES (?, ?) RETURNING id"
    return Scratch(rules, id=db.execute(query, (device, rules_to_json(rules))).fetchone()["id"])


def save(db: Db, scratch: Scratch) -> None:
    """Photos that the hand no longer uses are deleted."""
    hand, tiplu = scratch.hand and hand_to_json(scratch.hand), scratch.tiplu and str(scratch.tiplu)
    db.execute(
        "UPDATE scratch_hands SET rules = ?, tiplu = ?, hand = ?, request_key = ? WHERE id = ?",
        (rules_to_json(scratch.rules), tiplu, hand, scratch.request_key, scratch.id),
    )
    used = [photo.id for photo in scratch.hand.photos] if scratch.hand else []
    query = f"DELETE FROM scratch_photos WHERE hand_id = ? AND id NOT IN ({', '.join('?' * len(used))})"
    db.execute(query, (scratch.id, *used))


def add_photo(db: Db, scratch: Scratch, jpeg: bytes) -> int:
    query = "INSERT INTO scratch_photos (hand_id, jpeg) VALUES (?, ?) RETURNING id"
    return int(db.execute(query, (scratch.id, jpeg)).fetchone()["id"])


def jpeg(db: Db, scratch: Scratch, photo_id: int) -> bytes | None:
    row = db.execute("SELECT jpeg FROM scratch_photos WHERE hand_id = ? AND id = ?", (scratch.id, photo_id)).fetchone()
    return bytes(row["jpeg"]) if row else None
