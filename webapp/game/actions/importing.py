"""Taking in an evening or a book from a file."""

from webapp.game import ledger, merging
from webapp.game.access import own_books, own_evenings
from webapp.game.action import Change, Sender, action
from webapp.game.actions.book import book_of, check_people, put_in
from webapp.game.actions.evening import create_table
from webapp.game.actions.settings import Settings
from webapp.game.merging import Tally
from webapp.records.book import Book
from webapp.records.copies import BookCopy, EveningCopy
from webapp.records.table import Table
from webapp.store import books, log, payments, tables
from webapp.store.database import Db

_COUNTED = ("evenings", "rounds", "payments", "clashes")


@action(final=True)
def import_evening(change: Change, copy: EveningCopy) -> str:
    """Always a new table, in no book. Gives its secret."""
    return _add_evening(change, copy).secret


@action(final=True)
def import_book(change: Change, copy: BookCopy) -> str:
    """For a book of which the phone has no evening yet. Gives the secret of its newest one."""
    book = books.create(change.db, copy.name, copy.uid)
    change.book_id = book.id
    _merge(change, book, copy, is_new=True)
    return change.table.secret


@action(when_ended=True)
def merge_book(change: Change, copy: BookCopy) -> dict[str, int]:
    """Comes through an evening that is in the book, or that the copy says is. Gives how much was new."""
    table = change.table
    is_new = table.book_id is None
    if is_new:
        put_in(change, books.create(change.db, copy.name, copy.uid), table)
    counts = _merge(change, book_of(change), copy, is_new)
    change.table_id = table.id
    return counts


def way_in(db: Db, sender: Sender, copy: BookCopy) -> Table | None:
    """The evening through which `merge_book` reaches what the phone already has of this book."""
    uids = {evening.uid for evening in copy.evenings}
    in_the_book = (table for book, table in own_books(db, sender) if book.uid == copy.uid)
    loose = (table for table in own_evenings(db, sender) if table.book_id is None and table.uid in uids)
    return next(in_the_book, None) or next(loose, None)


def _add_evening(change: Change, copy: EveningCopy) -> Table:
    table = create_table(change, Settings(copy.name, copy.rate, copy.currency, copy.rules), copy.day, copy.uid)
    merging.merge_evening(change, table, copy, is_new=True)
    ledger.rebuild(change.db, change.table)
    return change.table


def _merge(change: Change, book: Book, copy: BookCopy, is_new: bool) -> dict[str, int]:
    db, tally = change.db, Tally()
    loose = [table for table in own_evenings(db, change.sender) if table.book_id is None]
    here = {table.uid: table for table in (*loose, *tables.in_book(db, book.id))}
    for evening in copy.evenings:
        if table := here.get(evening.uid):
            tally += merging.merge_evening(change, table, evening, is_new=False)
            table = tables.by_id(db, table.id) or table
        else:
            table = _add_evening(change, evening)
            tally["evenings"] += 1
        put_in(change, book, table)
    own_log = log.of_book(db, book.id, ["major"])
    ahead, behind = merging.only_in(own_log, copy.log), merging.only_in(copy.log, own_log)
    if is_new or behind or tally:
        tally += merging.merge_payments(db, book, payments.over_book(db, book), copy.payments, ahead, behind)
        _merge_spellings(change, book, copy, take_over=not ahead)
        merging.copy_log(db, own_log, copy.log, book_id=book.id)
    counts = {key: tally[key] for key in _COUNTED}
    change.note(**counts)
    return counts


def _merge_spellings(change: Change, book: Book, copy: BookCopy, take_over: bool) -> None:
    """Where the book has changed on both sides, who is who stays as it is here."""
    if take_over:
        books.rename(change.db, book, copy.name)
        for spelling in set(book.merges) - set(copy.merges):
            books.unmerge(change.db, book, spelling)
        for spelling, person in copy.merges.items():
            books.merge(change.db, book, spelling, person)
    check_people(change, book.id)
