"""An evening's result or a book's balances, as text for a chat."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from webapp.game.statements import Statement
from webapp.records.book import Book
from webapp.records.ledger import Totals
from webapp.records.table import Table
from webapp.words import dates, wording
from webapp.words.i18n import _, money, ngettext, signed


def of_evening(table: Table, totals: Totals, statements: Sequence[Statement]) -> str:
    return _paragraphs(
        [table.name or _("Marriage"), dates.both(table.day), rounds_and_rate(table, totals)],
        [f"{name}: {signed(total)}" for name, total in sorted(totals.points.items(), key=lambda pair: -pair[1])],
        *map(_to_pay, statements),
        loose_ends(totals),
    )


def of_book(
    book: Book, evenings: Sequence[Table], statements: Sequence[Statement], unfinished: Iterable[tuple[Table, Totals]]
) -> str:
    notes = [f"{dates.evening_title(table)}: {note}" for table, totals in unfinished for note in loose_ends(totals)]
    heading = [
        dates.book_title(book),
        ngettext("{n} evening", "{n} evenings", len(evenings)),
        dates.both(evenings[0].day),
    ]
    return _paragraphs(heading, *(lines for one in statements for lines in (_balances(one), _to_pay(one))), notes)


def after_merging(counts: Mapping[str, int]) -> str:
    if not any(counts.values()):
        return _("The file had no evening, round or payment that the book lacked.")
    taken = _("Taken from a file. Evenings: {evenings}; rounds: {rounds}; payments: {payments}", **counts)
    if not counts["clashes"]:
        return taken
    clashes = ngettext(
        "{n} round was changed both here and in the file, and stays as it is here.",
        "{n} rounds were changed both here and in the file, and stay as they are here.",
        counts["clashes"],
    )
    return f"{taken}. {clashes}"


def rounds_and_rate(table: Table, totals: Totals) -> str:
    rates = " → ".join(money(rate, table.currency) for rate in list(table.rates.values())[-3:])
    return f"{ngettext('{n} round', '{n} rounds', totals.rounds)} · {_('{amount} a point', amount=rates)}"


def loose_ends(totals: Totals) -> list[str]:
    fouls = [wording.unpaid_fouls(name, count) for name, count in totals.unpaid_fouls.items()]
    return [*fouls, wording.awaited(totals.awaited)] if totals.awaited else fouls


def signed_money(amount: Decimal, currency: str) -> str:
    return ("+" if amount > 0 else "") + money(amount, currency)


def _balances(statement: Statement) -> list[str]:
    return [f"{name}: {signed_money(one.balance, statement.currency)}" for name, one in statement.accounts.items()]


def _to_pay(statement: Statement) -> list[str]:
    lines = [
        _(
            "{payer} pays {payee} {amount}",
            payer=one.payer,
            payee=one.payee,
            amount=money(one.amount, statement.currency),
        )
        for one in statement.suggested
    ]
    if statement.payments:
        lines.append(
            ngettext("After {n} payment already made.", "After {n} payments already made.", len(statement.payments))
        )
    if statement.carried:
        left = ", ".join(f"{name} {signed_money(one, statement.currency)}" for name, one in statement.carried.items())
        lines.append(_("Left over from rounding: {amounts}", amounts=left))
    return lines


def _paragraphs(*paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))
