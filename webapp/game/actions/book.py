"""Keeping evenings in a book, and saying who is who in it."""

from collections.abc import Collection
from dataclasses import replace

from webapp.game import access, names, parts, people, statements
from webapp.game.action import Change, action
from webapp.game.refusal import Missing, Outdated, Refused
from webapp.records.book import Book, spelling_key
from webapp.records.table import Table
from webapp.store import books, payments, tables


@action(when_ended=True)
def start_book(change: Change, typed: str, others: Collection[int]) -> None:
    """With this evening, and any others of the phone's own."""
    book = books.create(change.db, names.short_text(typed, names.MAX_TITLE))
    for table in (change.table, *_own_evenings(change, others)):
        put_in(change, book, table)
    change.note(book=book.name)


@action(when_ended=True)
def join_book(change: Change, book_id: int) -> None:
    book = next((book for book, _table in access.own_books(change.db, change.sender) if book.id == book_id), None)
    if book is None:
        raise Missing("no_book")
    put_in(change, book, change.table)
    change.note(book=book.name)


@action(when_ended=True)
def add_evenings(change: Change, table_ids: Collection[int]) -> None:
    book, added = book_of(change), _own_evenings(change, table_ids)
    if not added:
        raise Refused("no_evening_chosen")
    for table in added:
        put_in(change, book, table)
    change.note(evenings=", ".join(table.name or table.day.isoformat() for table in added))


@action(when_ended=True)
def leave_book(change: Change) -> None:
    """The evening takes its own payments along; those over the whole book stay."""
    db, table = change.db, change.table
    book = books.by_id(db, table.book_id)
    if book is None:
        return
    evenings, stay = tables.in_book(db, book.id), payments.over_book(db, book)
    if len(evenings) == 1 and stay:
        raise Refused("last_in_book")
    tables.save(db, replace(table, book_id=None))
    tables.mark_changed(db, None, book.id)
    change.depends_on(*(parts.book_of(one) for one in evenings), *parts.payments(table))
    change.asks_first = bool(stay)
    change.note(book=book.name, payments_stay=bool(stay))


@action(when_ended=True)
def rename_book(change: Change, typed: str) -> None:
    book, name = book_of(change), names.short_text(typed, names.MAX_TITLE)
    books.rename(change.db, book, name)
    change.note(old=book.name, new=name)


@action(when_ended=True)
def merge_people(change: Change, spelling: str, person: str) -> None:
    db, book = change.db, book_of(change)
    evenings = tables.in_book(db, book.id)
    known = statements.people_in(book, evenings, payments.in_book(db, book))
    if not {spelling, person} <= set(known.names):
        raise Outdated("not_in_account")
    if spelling == person:
        raise Refused("same_person")
    books.merge(db, book, spelling_key(spelling), person)
    check_people(change, book.id)
    change.depends_on(parts.merges(book), *(part for one in evenings for part in parts.of_players(one, "name")))
    change.note(old=spelling, name=person)


@action(when_ended=True)
def unmerge_people(change: Change, key: str) -> None:
    db, book = change.db, book_of(change)
    if pair := people.People(book, tables.in_book(db, book.id)).merged().get(key):
        books.unmerge(db, book, key)
        change.depends_on(parts.merges(book))
        change.note(old=pair[0], name=pair[1])


def book_of(change: Change) -> Book:
    """The evening's book, in whose log the change is then kept."""
    table = change.table
    book = books.by_id(change.db, table.book_id)
    if book is None:
        raise Outdated("no_book")
    change.book_id = book.id
    change.depends_on(parts.book_of(table))
    return book


def put_in(change: Change, book: Book, table: Table) -> None:
    if table.book_id not in (None, book.id):
        raise Outdated("in_other_book")
    if any(other.uid == table.uid and other.id != table.id for other in tables.in_book(change.db, book.id)):
        raise Refused("copy_in_book")
    tables.save(change.db, replace(table, book_id=book.id))
    check_people(change, book.id)


def check_people(change: Change, book_id: int | None) -> None:
    book = books.by_id(change.db, book_id)
    if book and (pair := people.counted_as_one(book, tables.in_book(change.db, book.id))):
        raise Refused("played_together", name=pair[0], other=pair[1])


def follow_rename(change: Change, old: str, new: str) -> None:
    """The evening's payments take the new name. So does the book, unless the old one lives on in another evening."""
    db, table = change.db, change.table
    made, book = payments.of_table(db, table), books.by_id(db, table.book_id)
    key = spelling_key(old)
    if book and key not in people.People(book, tables.in_book(db, book.id)).spellings:
        made += payments.over_book(db, book)
        for spelling, person in book.merges.items():
            if spelling_key(person) == key and spelling == spelling_key(new):
                books.unmerge(db, book, spelling)
            elif spelling_key(person) == key:
                books.merge(db, book, spelling, new)
    for payment in made:
        payer, payee = (new if _is(name, old, payment.table_id) else name for name in (payment.payer, payment.payee))
        payments.set_names(db, payment, payer, payee)
    check_people(change, table.book_id)


def _is(name: str, old: str, table_id: int | None) -> bool:
    return name == old if table_id else spelling_key(name) == spelling_key(old)


def _own_evenings(change: Change, table_ids: Collection[int]) -> list[Table]:
    return [table for table in access.own_evenings(change.db, change.sender) if table.id in table_ids]
