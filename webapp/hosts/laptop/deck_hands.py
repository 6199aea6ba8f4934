"""Picks the confirmed hands that a deck is taught with, from every evening that plays with it."""

import json

from webapp.exchange import labelled_hands
from webapp.store import tables
from webapp.store.database import Db
from webapp.store.photo_files import PhotoStore
from webapp.store.tables import Table

MOST_PHOTOS = 60
"""As many as a run learns from."""


def _chosen_photos(db: Db, evenings: list[Table]) -> dict[int, Table]:
    """Corrections come first, however old; then the newest hands."""
    photos = {
        (hand.was_misread, photo.id): table
        for table in evenings
        for _, hand in labelled_hands.confirmed_hands(db, table)
        for photo in hand.photos
    }
    return {photo_id: photos[corrected, photo_id] for corrected, photo_id in sorted(photos)[-MOST_PHOTOS:]}


def files(db: Db, store: PhotoStore, table: Table, deck: str) -> dict[str, bytes]:
    """Photos and their labels, by name. It is empty where no hand has been confirmed."""
    ids = db.execute("SELECT id FROM evenings WHERE deck = ? AND id != ?", (deck, table.id)).fetchall()
    others = [other for (other_id,) in ids if (other := tables.by_id(db, other_id))]
    chosen = _chosen_photos(db, [table, *others])
    endings = tuple(f"-{photo_id}.jpg" for photo_id in chosen)
    photos, labels = {}, []
    for evening in {each.id: each for each in chosen.values()}.values():
        for name, content in labelled_hands.files(db, store, evening):
            if name.endswith(endings):
                photos[name] = content
            elif name == labelled_hands.LABELS:
                labels += [line for line in content.splitlines() if json.loads(line)["photo"] in photos]
    return photos and photos | {labelled_hands.LABELS: b"\n".join(labels)}
