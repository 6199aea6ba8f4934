"""`marriage score`: each player's maal, and who pays whom."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.reader_options import AsJson, Deck, deck_models
from marriage.round_files import RoundFileError, score_files
from marriage.score_json import evening_json
from marriage.score_report import report_lines
from scoring import InputError, parse_rate

# For consoles whose encoding has no suit symbols.
_IN_ASCII = str.maketrans("♠♥♦♣×", "SHDCx")


def score(
    rounds: Annotated[
        list[Path],
        # readable=False leaves a locked file to be reported along with every other fault.
        typer.Argument(metavar="ROUND.json...", help="One round, or an evening's rounds in order.", readable=False),
    ],
    rate: Annotated[str | None, typer.Option(metavar="AMOUNT", help="Money per point, such as 2.50.")] = None,
    deck: Deck = None,
    as_json: AsJson = False,
) -> None:
    """Score rounds given as photos, cards or maal, and say who pays whom."""
    try:
        per_point = None if rate is None else parse_rate(rate)
        evening = score_files(rounds, None if deck is None else deck_models(deck))
    except (InputError, RoundFileError) as error:
        typer.echo(str(error), err=True)
        raise typer.Exit(2) from error
    if as_json:
        typer.echo(json.dumps(evening_json(evening, per_point)))
        return
    typer.echo(_printable("\n".join(report_lines(evening, per_point))))
    for warning in evening.warnings:  # last, so that they are still on the screen beside the payments
        typer.echo(f"Warning: {warning}", err=True)


def _printable(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_IN_ASCII)
    return text.encode(encoding, "backslashreplace").decode(encoding)
