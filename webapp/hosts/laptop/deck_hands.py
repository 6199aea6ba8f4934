"""Picks the confirmed hands that a deck is taught with, from every evening that plays with it."""

import json

from webapp.exchange import labelled_hands
from webapp.records.hand import Hand
from webapp.records.table import Table
from webapp.store import tables
from webapp.store.database import Db

MOST_PHOTOS = 60
"""As many as a run learns from."""


def _was_corrected(hand: Hand) -> bool:
    return any(held.sighting is None or held.sighting.card != held.card for held in hand.cards)


def _chosen_photos(db: Db, evenings: list[Table]) -> dict[int, Table]:
    """Corrections come first, however old; then the newest hands."""
    photos = {
        (_was_corrected(hand), photo.id): table
        for table in evenings
        for _, hand in labelled_hands.confirmed_hands(db, table)
        for photo in hand.photos
    }
    return {photo_id: photos[corrected, photo_id] for corrected, photo_id in sorted(photos)[-MOST_PHOTOS:]}


def files(db: Db, table: Table, deck: str) -> dict[str, bytes]:
    """Photos and their labels, by name. It is empty where no hand has been confirmed."""
    others = [each for each in tables.newest_first(db, None) if each.deck == deck and each.id != table.id]
    chosen = _chosen_photos(db, [table, *others])
    endings = tuple(f"-{photo_id}.jpg" for photo_id in chosen)
    photos, labels = {}, []
    for evening in {each.id: each for each in chosen.values()}.values():
        for name, content in labelled_hands.files(db, evening):
            if name.endswith(endings):
                photos[name] = content
            elif name == labelled_hands.LABELS:
                labels += [line for line in content.splitlines() if json.loads(line)["photo"] in photos]
    return photos and photos | {labelled_hands.LABELS: b"\n".join(labels)}
