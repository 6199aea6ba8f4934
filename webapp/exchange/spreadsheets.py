"""An evening or a book for a spreadsheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal

import scoring
from webapp.book import figures, statements
from webapp.book.book import Book
from webapp.book.evening import Evening
from webapp.book.statements import Statement

_COLUMNS = (
    "round",
    "player",
    "status",
    "winner",
    "tiplu",
    "maal",
    "counted_maal",
    "fouls",
    "points",
    "total",
    "total_money",
    "currency",
    "edited",
    "rate",
    "dealer",
    "incomplete",
)
_BOOK_COLUMNS = ("day", "entry", "evening", "person", "other", "amount", "balance", "currency")


def of_evening(evening: Evening) -> bytes:
    """One row for each player in each round that counts."""
    return _written(_COLUMNS, _round_rows(evening))


def of_book(book: Book) -> bytes:
    """One row for each person's evening, and two for each payment. A person's amounts add up to their balance."""
    return _written(_BOOK_COLUMNS, (row for one in statements.of_book(book) for row in _book_rows(book, one)))


def _round_rows(evening: Evening) -> Iterator[Sequence[object]]:
    points: dict[str, int] = defaultdict(int)
    amounts: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for round_ in evening.scored:
        play, (rate, currency, rules) = round_.play, round_.terms
        held = {evening.people[one.name].id: one for one in figures.to_round(play, rules).players}
        for result in round_.results:
            name = evening.people[result.person].name
            items = scoring.maal_items(held[result.person], play.tiplu, rules) if result.person in held else ()
            points[name] += result.points
            amounts[name, currency] += scoring.money(result.points, rate)
            yield (
                round_.number,
                _as_text(name),
                result.status,
                int(result.won),
                play.tiplu,
                sum(item.points for item in items),
                result.maal,
                result.fouls,
                result.points,
                points[name],
                f"{amounts[name, currency]:f}",
                _as_text(currency),
                int(play.edited),
                f"{rate:f}",
                int(result.person == evening.people[play.dealer].id),
                int(result.awaited),
            )


def _book_rows(book: Book, statement: Statement) -> Iterator[Sequence[object]]:
    entries = [
        (evening.day, "played", evening.title, book.people[person].name, "", amount)
        for evening, person, amount in statement.winnings
    ]
    for made in (paid.payment for paid in statement.payments):
        day, payer, payee = date.fromtimestamp(made.at), book.people[made.payer].name, book.people[made.payee].name
        entries += [(day, "paid", "", payer, payee, made.amount), (day, "received", "", payee, payer, 0 - made.amount)]
    balances: dict[str, Decimal] = defaultdict(Decimal)
    for day, kind, evening, person, other, amount in sorted(entries, key=lambda entry: entry[0]):
        balances[person] += amount
        texts = map(_as_text, (evening, person, other))
        yield day, kind, *texts, f"{amount:f}", f"{balances[person]:f}", _as_text(statement.currency)


def _written(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([columns, *rows])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Devanagari


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and turn a name like 007 into a number.

    Where the list separator is a semicolon, what follows one starts a cell too.
    """
    parts = cell.split(";")
    return ";".join(f"'{part}" if _looks_computed(part.lstrip(' "')) else part for part in parts)


def _looks_computed(text: str) -> bool:
    return text.startswith(tuple("=+-@＝＋－＠")) or text[:1].isdigit()
