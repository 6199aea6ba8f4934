"""An evening for a spreadsheet, and for a chat."""

import csv
import io

import scoring
from webapp.game.evening import Evening
from webapp.records.table import Table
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


def as_csv(table: Table, evening: Evening) -> bytes:
    """One row for each player in each round that counts."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for line in evening.lines:
        if line.scored is None:
            continue
        for result in line.scored.result.players:
            total = line.scored.totals[result.name]
            writer.writerow(
                (
                    line.number,
                    _as_text(result.name),
                    result.player.status,
                    int(result.name == line.winner),
                    line.tiplu,
                    result.maal,
                    result.counted_maal,
                    result.player.fouls,
                    result.net,
                    total,
                    f"{scoring.money(total, table.rate):f}",
                    _as_text(table.currency),
                    int(line.edited),
                )
            )
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Devanagari


def as_message(table: Table, evening: Evening) -> str:
    ledger = evening.ledger
    lines = [
        f"{table.name or _('Marriage')}, {wording.day(table.day)}",
        f"{ngettext('{n} round', '{n} rounds', len(ledger.entries))}, "
        + _("{amount} a point", amount=money(table.rate, table.currency)),
        "",
        *(f"{name}: {signed(total)}" for name, total in sorted(ledger.totals.items(), key=lambda pair: -pair[1])),
        "",
    ]
    for payment in ledger.payments:
        amount = money(payment.money(table.rate), table.currency)
        lines.append(_("{payer} pays {payee} {amount}", payer=payment.payer, payee=payment.payee, amount=amount))
    lines += [wording.unpaid_fouls(name, count) for name, count in ledger.unpaid_fouls.items()]
    return "\n".join(lines).strip()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and turn a name like 007 into a number.

    Where the list separator is a semicolon, what follows one starts a cell too.
    """
    parts = cell.split(";")
    return ";".join(f"'{part}" if _looks_computed(part.lstrip(' "')) else part for part in parts)


def _looks_computed(text: str) -> bool:
    return text.startswith(tuple("=+-@＝＋－＠")) or text[:1].isdigit()
