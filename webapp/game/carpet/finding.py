"""Finds a round's carpet."""

from scoring import Status
from webapp.game.carpet.spread import Spread
from webapp.records.carpet import Progress
from webapp.records.table import Table, TableRound
from webapp.store import carpets
from webapp.store.database import Db


def spread_of(db: Db, table: Table, round_: TableRound) -> Spread | None:
    if progress := carpets.progress(db, round_.id):
        carpet = carpets.by_photo(db, table, progress.photo_id)
        return Spread(round_, carpet, progress) if carpet else None
    # An edit is made on a copy of the round, which has only the hands. All was answered when it was scored.
    photos = (photo for entry in round_.entries if entry.hand for photo in entry.hand.photos if photo.carpet)
    if (photo := next(photos, None)) is None or (carpet := carpets.by_photo(db, table, photo.id)) is None:
        return None
    answered = (
        "photo",
        *(f"regrouping-{number}" for number in range(len(carpet.regroupings))),
        *(f"short-{number}" for number in set(carpet.piles.values())),
        *(f"seen-{entry.player.id}" for entry in round_.entries),
    )
    statuses: dict[int, Status] = {entry.player.id: entry.status for entry in round_.entries if entry.status != "out"}
    winner_id, clockwise = round_.winner.id if round_.winner else None, carpets.went_clockwise(db, table)
    return Spread(round_, carpet, Progress(photo.id, (), answered, statuses, winner_id, clockwise))
