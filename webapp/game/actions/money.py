"""Recording payments, rounding them, and what becomes of a foul left over."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from scoring.balances import Transfer
from webapp.game import fouls, parts, statements
from webapp.game.action import Change, action
from webapp.game.actions.book import book_of
from webapp.game.refusal import Missing, Outdated, Refused
from webapp.records.book import PaymentMade
from webapp.records.table import FoulRuling
from webapp.store import books, payments, rounds, tables


@action(when_ended=True)
def record_payment(change: Change, transfer: Transfer, currency: str, over_book: bool) -> None:
    db, table = change.db, change.table
    book = book_of(change) if over_book else None
    evenings = tables.in_book(db, book.id) if book else [table]
    shown = statements.of_book(db, book, evenings) if book else statements.of_evening(db, table)
    statement = next((one for one in shown if one.currency == currency), None)
    if statement is None or not {transfer.payer, transfer.payee} <= set(statement.accounts):
        raise Outdated("not_in_account")
    if transfer.payer == transfer.payee:
        raise Refused("pays_self")
    if not transfer.amount:
        raise Refused("pays_nothing")
    when = datetime.now().astimezone()
    made = PaymentMade(transfer.payer, transfer.payee, transfer.amount, currency, when, None if book else table.id)
    payments.add(db, made, book)
    for one in evenings:
        change.depends_on(parts.money(one.id), *parts.payments(one), *parts.of_players(one, "name"))
    change.asks_first = transfer.amount > statement.coin - statement.accounts[transfer.payer].balance
    change.note(**_facts(made), overpaid=change.asks_first)


@action(when_ended=True)
def remove_payment(change: Change, payment_id: int) -> None:
    db, table = change.db, change.table
    book = books.by_id(db, table.book_id)
    made = payments.in_book(db, book) if book else payments.of_table(db, table)
    if payment := next((one for one in made if one.id == payment_id), None):
        payments.delete(db, payment)
        change.table_id, change.book_id = payment.table_id or table.id, None if payment.table_id else table.book_id
        change.note(**_facts(payment))


@action(when_ended=True)
def set_coin(change: Change, coin: Decimal) -> None:
    table = change.table
    tables.save(change.db, replace(table, coin=coin))
    change.note(old_amount=f"{table.coin:f}", amount=f"{coin:f}", currency=table.currency)


@action(when_ended=True)
def rule_on_foul(change: Change, player_id: int, ruling: FoulRuling) -> None:
    """A foul that is paid goes to the winner of the last round, in which it was made."""
    db, table = change.db, change.table
    foul = next((one for one in fouls.of_last_round(db, table) if one.entry.player.id == player_id), None)
    if foul is None:
        raise Missing("no_foul")
    if foul.taken:
        raise Outdated("foul_taken", name=foul.entry.player.name)
    if rounds.edit_of(db, table, foul.round.number):
        raise Outdated("being_edited", n=foul.round.number)
    rounds.save_entry(db, foul.round.id, replace(foul.entry, foul_ruling=ruling))
    change.depends_on(*parts.whole_round(foul.round), parts.money(table.id))
    change.kind = f"foul_{ruling or 'owed'}"
    change.note(n=foul.round.number, name=foul.entry.player.name)


def _facts(payment: PaymentMade) -> dict[str, str]:
    return {
        "payment": payment.uid,
        "payer": payment.payer,
        "payee": payment.payee,
        "amount": f"{payment.amount:f}",
        "currency": payment.currency,
    }
