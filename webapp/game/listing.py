"""A phone's list of evenings."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from webapp.game import access
from webapp.game.action import Sender
from webapp.records.table import Table
from webapp.store import rounds, tables
from webapp.store.database import Db

_FESTIVAL = timedelta(days=30)  # from Dashain to Tihar


@dataclass(frozen=True)
class Listed:
    """`secret` is the link that the phone was given. `repeat` tells evenings of one name and day apart, from 1."""

    table: Table
    secret: str
    rounds: int
    repeat: int | None


def evenings(db: Db, sender: Sender) -> list[Listed]:
    """Newest first, those that it only watches included."""
    links = {table.id: (table, table.watch_secret) for table in tables.newest_first(db, sender.device, watching=True)}
    links |= {table.id: (table, table.secret) for table in access.own_evenings(db, sender)}
    oldest_first = sorted(links.values(), key=lambda pair: (pair[0].day, pair[0].id))
    alike = Counter((table.name, table.day) for table, _secret in oldest_first)
    so_far: Counter[tuple[str, date]] = Counter()
    listed = []
    for table, secret in oldest_first:
        title = table.name, table.day
        so_far[title] += 1
        listed.append(
            Listed(table, secret, rounds.count_scored(db, table), so_far[title] if alike[title] > 1 else None)
        )
    return listed[::-1]


def book_goes_on(last: Table) -> bool:
    """Whether a new evening most likely belongs in the last one's book."""
    return last.book_id is not None and date.today() - last.day <= _FESTIVAL
