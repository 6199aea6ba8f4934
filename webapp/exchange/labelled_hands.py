"""An evening's confirmed hands as labelled photos, in the folder format of `marriage evaluate`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import scoring
from vision.classes import JOKER
from vision.decks.examples import Labelled
from vision.labels import Place
from webapp.entry.draft import Draft
from webapp.entry.hand import Hand, HandPhoto, HeldCard
from webapp.entry.plays import to_draft
from webapp.store import database, drafts, photos, tables
from webapp.store.database import Db, StorageError
from webapp.store.photo_files import PhotoStore
from webapp.store.tables import Table

LABELS = "labels.jsonl"


def confirmed_hands(db: Db, table: Table) -> Iterator[tuple[int, Hand]]:
    """Each photographed hand that a player confirmed, and that still counts, with its round's number."""
    kept: dict[str | None, list[Draft]] = {}
    for draft in drafts.photographed(db, table.id):
        kept.setdefault(draft.round_uid, []).insert(0, draft)
    rounds = [(one.number, to_draft(one, kept[one.id])) for one in table.evening.scored if one.id in kept]
    for number, draft in (*rounds, *((len(table.evening.rounds) + 1, one) for one in kept.get(None, ()))):
        yield from ((number, one.hand) for one in draft.entries if one.hand and one.hand.photos and one.hand.confirmed)


def _name(held: HeldCard) -> str:
    """The reader has one name for every printed joker."""
    return JOKER if held.card.is_printed_joker else str(held.card)


def _place(held: HeldCard) -> Place | None:
    if held.sighting:
        x, y = (round(sum(values) / 4, 4) for values in zip(*held.sighting.corner, strict=True))
        return Place(_name(held), x, y, held.checked)
    return Place(_name(held), held.place.x, held.place.y, checked=True) if held.place else None


def labelled(hand: Hand, photo: HandPhoto) -> Labelled:
    """For learning. A card that was added without pointing is left out, since it need not be in the photo."""
    sure = [held for held in hand.cards if hand.confirmed or not held.doubtful]
    places = [place for held in sure if held.photo_id == photo.id and (place := _place(held))]
    complete = hand.confirmed and not photo.carpet and all(held.photo_id for held in hand.cards)
    return Labelled(Counter(place.card for place in places), places, complete, says_checked=True, piles=photo.carpet)


def _label(hands: Sequence[Hand], photo: HandPhoto) -> dict[str, object]:
    """Several hands share a photo of the carpet."""
    groups, optional = [], []
    for hand in hands:
        # A card that was added without pointing may lie in either of two photos.
        here = (photo.id, None) if len(hand.photos) == 1 else (photo.id,)
        groups.append([held for held in hand.cards if held.photo_id in here])
        optional += [_name(held) for held in hand.cards if held.photo_id is None and None not in here]
    places = [_place(held) for group in groups for held in group]
    label: dict[str, object] = {"cards": [_name(held) for group in groups for held in group]}
    if len(hands[0].photos) > 1 or optional:
        label["optional"] = optional
    if photo.carpet:
        label["hands"] = [list(map(_name, group)) for group in groups if group]
    elif len(hands[0].photos) == 1 and len(places) == scoring.HAND_SIZE:
        label["expect"] = scoring.HAND_SIZE
    return label | {
        "places": [place and [place.x, place.y] for place in places],
        "checked": [bool(place and place.checked) for place in places],
    }


def files(db: Db, store: PhotoStore, table: Table) -> Iterator[tuple[str, bytes]]:
    """The name and content of each photo, then of the labels. They name no player."""
    shown: dict[int, tuple[int, HandPhoto, list[Hand]]] = {}
    for number, hand in confirmed_hands(db, table):
        for photo in hand.photos:
            shown.setdefault(photo.id, (number, photo, []))[2].append(hand)
    lines = []
    for number, photo, hands in shown.values():
        if jpeg := photos.jpeg(db, store, photo.id, evening_id=table.id):
            name = f"round-{number}-{photo.id}.jpg"
            lines.append(json.dumps({"set": str(table.evening.day), "photo": name, **_label(hands, photo)}) + "\n")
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
        for name, content in files(db, PhotoStore(data_folder), table):
            (folder / name).write_bytes(content)
