"""Which evenings and books a phone may use without being given their link again."""

from webapp.game.action import Sender
from webapp.records.book import Book, RuleSet
from webapp.records.table import Table
from webapp.store import books, rule_sets, tables
from webapp.store.database import Db


def own_evenings(db: Db, sender: Sender) -> list[Table]:
    """Newest first. One that it only watches is not among them."""
    return tables.newest_first(db, None if sender.owner else sender.device)


def own_books(db: Db, sender: Sender) -> list[tuple[Book, Table]]:
    """Each with the newest of its evenings that the phone has joined, through which it is reached."""
    ways_in: dict[int, Table] = {}
    for table in own_evenings(db, sender):
        if table.book_id:
            ways_in.setdefault(table.book_id, table)
    return [(book, table) for book_id, table in ways_in.items() if (book := books.by_id(db, book_id))]


def own_rule_sets(db: Db, sender: Sender) -> list[RuleSet]:
    return rule_sets.known_to(db, None if sender.owner else sender.device)


def may_delete(sender: Sender, table: Table) -> bool:
    return sender.secret == table.secret and (sender.owner or sender.device == table.starter)
