"""`marriage score`: each player's maal, and who pays whom."""

import json
from functools import cache, partial
from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.reader_options import AsJson, Deck, load_reader
from marriage.commands.refusal import BAD_INPUT
from marriage.round_files import RoundFileError, score_files
from marriage.score_json import scores_json
from marriage.score_report import report_lines
from marriage.terminal import say
from scoring import InputError, parse_rate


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
    reader = cache(partial(load_reader, None, deck))
    if deck is not None:
        reader()  # a misspelt deck is refused even if no round has a photo
    try:
        per_point = None if rate is None else parse_rate(rate)
        scores = score_files(rounds, reader)
    except (InputError, RoundFileError) as error:
        say(str(error), err=True)
        raise typer.Exit(BAD_INPUT) from error
    if as_json:
        say(json.dumps(scores_json(scores, per_point)))
        return
    say("\n".join(report_lines(scores, per_point)))
    for warning in scores.warnings:  # last, so that they are still on the screen beside the payments
        say(f"Warning: {warning}", err=True)
