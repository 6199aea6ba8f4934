"""The payments that have been made."""

from datetime import datetime
from decimal import Decimal

from webapp.records.book import Book, PaymentMade
from webapp.records.table import Table
from webapp.store.database import Db


def of_table(db: Db, table: Table) -> list[PaymentMade]:
    return _select(db, "table_id = ?", table.id)


def over_book(db: Db, book: Book) -> list[PaymentMade]:
    """Those that belong to no one evening."""
    return _select(db, "book_id = ?", book.id)


def in_book(db: Db, book: Book) -> list[PaymentMade]:
    """Those over the whole book, and those of each of its evenings."""
    return _select(db, "book_id = ? OR table_id IN (SELECT id FROM tables WHERE book_id = ?)", book.id, book.id)


def add(db: Db, payment: PaymentMade, book: Book | None = None) -> None:
    db.execute(
        "INSERT INTO payments (uid, table_id, book_id, payer, payee, amount, currency, at)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(payment.uid, payment.table_id, book.id if book else None, payment.payer, payment.payee),
            *(f"{payment.amount:f}", payment.currency, payment.at.isoformat()),
        ),
    )


def set_names(db: Db, payment: PaymentMade, payer: str, payee: str) -> None:
    db.execute("UPDATE payments SET payer = ?, payee = ? WHERE id = ?", (payer, payee, payment.id))


def delete(db: Db, payment: PaymentMade) -> None:
    db.execute("DELETE FROM payments WHERE id = ?", (payment.id,))


def _select(db: Db, condition: str, *values: object) -> list[PaymentMade]:
    """Oldest first."""
    found = [
        PaymentMade(
            id=row["id"],
            uid=row["uid"],
            table_id=row["table_id"],
            payer=row["payer"],
            payee=row["payee"],
            amount=Decimal(row["amount"]),
            currency=row["currency"],
            at=datetime.fromisoformat(row["at"]),
        )
        for row in db.execute(f"SELECT * FROM payments WHERE {condition} ORDER BY id", values)
    ]
    return sorted(found, key=lambda payment: payment.at)
