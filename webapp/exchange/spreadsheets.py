"""An evening or a book for a spreadsheet."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

import scoring
from webapp.game import ledger
from webapp.game.statements import Statement
from webapp.records.table import Table
from webapp.store import rounds
from webapp.store.database import Db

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


def of_evening(db: Db, table: Table) -> bytes:
    """One row for each player in each round that counts."""
    return _written(_COLUMNS, _round_rows(db, table))


def of_book(statements: Iterable[Statement]) -> bytes:
    """One row for each person's evening, and two for each payment. A person's amounts add up to their balance."""
    return _written(_BOOK_COLUMNS, (row for statement in statements for row in _book_rows(statement)))


def _round_rows(db: Db, table: Table) -> Iterator[Sequence[object]]:
    points: dict[str, int] = defaultdict(int)
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    awaited = ledger.totals(db, table).awaited
    for round_ in rounds.finished(db, table):
        if round_.state == "removed":
            continue
        scored, rate = ledger.score(db, table, round_), table.rate_at(round_.number)
        for result in scored.players:
            points[result.name] += result.net
            amounts[result.name] += scoring.money(result.net, rate)
            yield (
                round_.number,
                _as_text(result.name),
                result.player.status,
                int(result.name == scored.round.winner),
                round_.tiplu,
                result.maal,
                result.counted_maal,
                result.player.fouls,
                result.net,
                points[result.name],
                f"{amounts[result.name]:f}",
                _as_text(table.currency),
                int(round_.edited),
                f"{rate:f}",
                int(round_.dealer is not None and result.name == round_.dealer.name),
                int(result.name in awaited.get(round_.number, ())),
            )


def _book_rows(statement: Statement) -> Iterator[Sequence[object]]:
    entries = [(one.table.day, "played", one.table.name, one.name, "", one.amount) for one in statement.winnings]
    for one in statement.payments:
        entries.append((one.at.date(), "paid", "", one.payer, one.payee, one.amount))
        entries.append((one.at.date(), "received", "", one.payee, one.payer, 0 - one.amount))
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
