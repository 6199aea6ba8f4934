"""Copying all of a phone's books and evenings, and bringing them back with nothing doubled."""

from collections import Counter
from dataclasses import replace

from webapp.game import copying, merging
from webapp.game.access import own_books, own_evenings
from webapp.game.action import Change, Sender, action
from webapp.game.actions import importing
from webapp.records.copies import BackupCopy, BookCopy, EveningCopy
from webapp.store import log
from webapp.store.database import Db

_COUNTED = ("evenings", "rounds", "payments", "clashes")


def copy_everything(db: Db, sender: Sender) -> BackupCopy:
    books = [copying.of_book(db, book) for book, _ in reversed(own_books(db, sender))]
    loose = [copying.of_evening(db, table) for table in reversed(own_evenings(db, sender)) if table.book_id is None]
    return BackupCopy(books, loose)


@action(when_ended=True)
def merge_evening(change: Change, copy: EveningCopy) -> dict[str, int]:
    """Gives how much was new. The log tells it as it does a book's."""
    tally = merging.merge_evening(change, change.table, copy, is_new=False)
    counts = {key: tally[key] for key in _COUNTED}
    change.kind = importing.merge_book.name
    change.note(**counts)
    return counts


def bring_back(db: Db, sender: Sender, backup: BackupCopy) -> dict[str, int]:
    """Gives how much was new. Each book or evening is one action, and sending the file again takes up the rest."""
    copies: list[BookCopy | EveningCopy] = [*backup.books, *backup.evenings]
    tally: Counter[str] = Counter()
    for number, copy in enumerate(sorted(copies, key=lambda copy: _evenings(copy)[-1].day)):
        tally.update(_bring(db, replace(sender, key=f"{sender.key}/{number}", seen=log.latest_id(db)), copy))
    return {key: tally[key] for key in _COUNTED}


def _bring(db: Db, sender: Sender, copy: BookCopy | EveningCopy) -> dict[str, int]:
    if isinstance(copy, BookCopy):
        if way_in := importing.way_in(db, sender, copy):
            return importing.merge_book(db, replace(sender, secret=way_in.secret), copy)
        importing.import_book(db, sender, copy)
    elif same := next((table for table in own_evenings(db, sender) if table.uid == copy.uid), None):
        return merge_evening(db, replace(sender, secret=same.secret), copy)
    else:
        importing.import_evening(db, sender, copy)
    return _sizes(copy)


def _evenings(copy: BookCopy | EveningCopy) -> list[EveningCopy]:
    return list(copy.evenings) if isinstance(copy, BookCopy) else [copy]


def _sizes(copy: BookCopy | EveningCopy) -> dict[str, int]:
    evenings = _evenings(copy)
    payments = sum(len(each.payments) for each in evenings) + (len(copy.payments) if isinstance(copy, BookCopy) else 0)
    return {"evenings": len(evenings), "rounds": sum(len(each.rounds) for each in evenings), "payments": payments}
