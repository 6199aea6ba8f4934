"""`marriage read`: the cards in each photo."""

import json
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marriage.commands.reader_options import AsJson, Deck, Models, load_reader, timed_read
from marriage.commands.refusal import BAD_INPUT, refuse

if TYPE_CHECKING:
    from vision import Photo, Reading


def _print_json(name: str, reading: "Reading", seconds: float) -> None:
    line = {"photo": name, **asdict(reading), "seconds": round(seconds, 3)}
    line["warnings"] = [{**asdict(notice), "message": str(notice)} for notice in reading.warnings]
    typer.echo(json.dumps(line))


def _print_for_people(name: str, reading: "Reading") -> None:
    typer.echo(f"{name}: {len(reading.cards)} card{'' if len(reading.cards) == 1 else 's'}")
    if reading.cards:
        typer.echo("  " + " ".join(card.card + "?" * card.doubtful for card in reading.cards))
    for card in reading.cards:
        if card.doubtful:
            others = "".join(f", or {guess.card}" for guess in card.runners_up if guess.confidence >= 0.01)
            typer.echo(f"  Check {card.card} ({card.confidence:.0%} sure){others}")
    if reading.possible:
        typer.echo("  Half seen, not counted: " + " ".join(card.card for card in reading.possible))
    for notice in reading.warnings:
        typer.echo(f"Warning: {name}: {notice}", err=True)


def _save_marked(photo: "Photo", reading: "Reading", name: str, folder: Path, taken: set[Path]) -> None:
    """`taken` holds the photos and the pictures saved so far, so that none of them is written over."""
    from vision.labelled.overlay import marked

    names = (f"{Path(name).stem}-read{f'-{n}' if n > 1 else ''}.jpg" for n in count(1))
    target = next(folder / each for each in names if (folder / each).resolve() not in taken)
    taken.add(target.resolve())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        marked(photo, reading).save(target, quality=88)
    except OSError as error:
        refuse(f"{target}: cannot be saved ({error.strerror})")


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...")],
    expect: Annotated[int | None, typer.Option(min=1, help="How many cards each photo should hold.")] = None,
    draw: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each photo here, marked.")] = None,
    deck: Deck = None,
    models: Models = None,
    as_json: AsJson = False,
) -> None:
    """Read the face-up cards in each photo."""
    from vision import PhotoError

    reader, taken, failed = load_reader(models, deck), {Path(name).resolve() for name in photos if draw}, False
    for name in photos:
        try:
            photo, reading, seconds = timed_read(reader, name, expect)
        except PhotoError as error:
            failed = True
            typer.echo(f"Error: {error}", err=True)
            if as_json:
                typer.echo(json.dumps({"photo": name, "error": str(error)}))
            continue
        if as_json:
            _print_json(name, reading, seconds)
        else:
            _print_for_people(name, reading)
        if draw:
            _save_marked(photo, reading, name, draw, taken)
    if failed:
        raise typer.Exit(BAD_INPUT)
