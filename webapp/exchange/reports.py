"""An evening for a spreadsheet, and for a chat."""

import csv
import io
from collections import defaultdict
from decimal import Decimal

import scoring
from webapp.game import ledger
from webapp.records.ledger import Totals
from webapp.records.table import Table
from webapp.store import rounds
from webapp.store.database import Db
from webapp.words import wording
from webapp.words.i18n import _, money, ngettext, signed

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
)


def as_csv(db: Db, table: Table) -> bytes:
    """One row for each player in each round that counts."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    points: dict[str, int] = defaultdict(int)
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for round_ in rounds.finished(db, table):
        if round_.state == "removed":
            continue
        scored = ledger.score(db, table, round_)
        for result in scored.players:
            points[result.name] += result.net
            amounts[result.name] += scoring.money(result.net, table.rate_at(round_.number))
            writer.writerow(
                (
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
                )
            )
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Devanagari


def as_message(table: Table, totals: Totals) -> str:
    lines = [
        f"{table.name or _('Marriage')}, {wording.day(table.day)}",
        f"{ngettext('{n} round', '{n} rounds', totals.rounds)}, "
        + _("{amount} a point", amount=money(table.rate, table.currency)),
        "",
        *(f"{name}: {signed(total)}" for name, total in sorted(totals.points.items(), key=lambda pair: -pair[1])),
        "",
    ]
    for payment in scoring.fewest_payments(totals.points):
        amount = money(payment.money(table.rate), table.currency)
        lines.append(_("{payer} pays {payee} {amount}", payer=payment.payer, payee=payment.payee, amount=amount))
    lines += [wording.unpaid_fouls(name, count) for name, count in totals.unpaid_fouls.items()]
    return "\n".join(lines).strip()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and turn a name like 007 into a number.

    Where the list separator is a semicolon, what follows one starts a cell too.
    """
    parts = cell.split(";")
    return ";".join(f"'{part}" if _looks_computed(part.lstrip(' "')) else part for part in parts)


def _looks_computed(text: str) -> bool:
    return text.startswith(tuple("=+-@＝＋－＠")) or text[:1].isdigit()
