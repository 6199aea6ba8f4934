"""A table's confirmed hands as labelled photos, in the folder format of `marriage evaluate`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import scoring
from vision.classes import JOKER
from webapp.records.hand import Hand, HeldCard
from webapp.records.table import Table
from webapp.store import database, photos, rounds, tables
from webapp.store.database import Db, StorageError

LABELS = "labels.jsonl"


def confirmed_hands(db: Db, table: Table) -> Iterator[tuple[int, Hand]]:
    """Each photographed hand that a player confirmed, with its round's number."""
    for round_ in (*rounds.finished(db, table), rounds.open_one(db, table)):
        if round_ and round_.state != "removed":
            hands = (entry.hand for entry in round_.entries)
            yield from ((round_.number, hand) for hand in hands if hand and hand.confirmed and hand.photos)


def _names(cards: Sequence[HeldCard]) -> list[str]:
    """The reader has one name for every printed joker."""
    return [JOKER if held.card.is_printed_joker else str(held.card) for held in cards]


def _label(hand: Hand, photo_id: int) -> dict[str, object]:
    seen = _names([held for held in hand.cards if held.sighting and held.sighting.photo_id == photo_id])
    added = _names([held for held in hand.cards if not held.sighting])
    if len(hand.photos) > 1:
        return {"cards": seen, "optional": added}  # an added card may lie in either photo
    return {"cards": seen + added} | ({"expect": scoring.HAND_SIZE} if len(hand.cards) == scoring.HAND_SIZE else {})


def files(db: Db, table: Table) -> Iterator[tuple[str, bytes]]:
    """The name and content of each photo, then of the labels. They name no player."""
    lines = []
    for number, hand in confirmed_hands(db, table):
        for photo in hand.photos:
            if jpeg := photos.jpeg(db, table, photo.id):
                name = f"round-{number}-{photo.id}.jpg"
                lines.append(json.dumps({"set": str(table.day), "photo": name, **_label(hand, photo.id)}) + "\n")
                yield name, jpeg
    yield LABELS, "".join(lines).encode()


def write_table_hands(data_folder: Path, link: str, folder: Path) -> None:
    """For the command line, where a table is known by its link. Raises `StorageError`."""
    path, secret = data_folder / database.FILE_NAME, urlsplit(link.strip()).path.split("/t/")[-1].split("/")[0]
    if not path.exists():
        raise StorageError(f"{path}: no evening has been played here")
    database.prepare(path)
    with closing(database.connect(path)) as db:
        db.execute("BEGIN")
        if (table := tables.by_secret(db, secret)) is None:
            raise StorageError(f"{link}: no such table in {path}. Copy the link from the table's page")
        if not any(confirmed_hands(db, table)):
            raise StorageError(f"{link}: no photographed hand has been confirmed at this table")
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files(db, table):
            (folder / name).write_bytes(content)
