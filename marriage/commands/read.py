"""`marriage read`: the cards in each photo."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marriage.commands.reader_options import AsJson, Deck, Models, load_reader
from marriage.commands.refusal import BAD_INPUT, refuse
from marriage.commands.timing import timed_read
from marriage.terminal import say

if TYPE_CHECKING:
    from vision import Photo, ReadCard, Reading


_PILE_KEYS = ("pile", "bearings", "regroupings")


def _print_json(name: str, reading: "Reading", seconds: float, piles: bool) -> None:
    found = asdict(reading, dict_factory=lambda items: {k: v for k, v in items if piles or k not in _PILE_KEYS})
    line = {"photo": name, **found, "seconds": round(seconds, 3)}
    line["warnings"] = [{**asdict(notice), "message": str(notice)} for notice in reading.warnings]
    say(json.dumps(line))


def _listed(cards: Iterable["ReadCard"]) -> str:
    return " ".join(card.card + "?" * card.doubtful for card in cards)


def _pile_lines(reading: "Reading") -> Iterator[str]:
    for number, cards in reading.piles.items():
        yield f"Pile {number}: {_listed(cards)}"
    if left_out := [card for card in reading.cards if card.pile is None]:
        yield f"In no hand: {_listed(left_out)}"
    for doubt in reading.regroupings:
        pile = f"pile {doubt.pile}" if doubt.pile in reading.piles else "a pile apart" if doubt.pile else "no hand"
        yield f"Check whether these belong in {pile}: {_listed(reading.cards[at] for at in doubt.cards)}"


def _print_for_people(name: str, reading: "Reading", piles: bool) -> None:
    say(f"{name}: {len(reading.cards)} card{'' if len(reading.cards) == 1 else 's'}")
    if reading.cards:
        for line in _pile_lines(reading) if piles else [_listed(reading.cards)]:
            say(f"  {line}")
    for card in reading.cards:
        if card.doubtful:
            others = "".join(f", or {guess.card}" for guess in card.runners_up if guess.confidence >= 0.01)
            say(f"  Check {card.card} ({card.confidence:.0%} sure){others}")
    if reading.possible:
        say("  Half seen, not counted: " + " ".join(card.card for card in reading.possible))
    for notice in reading.warnings:
        say(f"Warning: {name}: {notice}", err=True)


def _save_marked(photo: "Photo", reading: "Reading", name: str, folder: Path, taken: set[Path]) -> None:
    """`taken` holds the photos and the pictures saved so far, so that none of them is written over."""
    from vision.training.labelled.overlay import marked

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
    piles: Annotated[bool, typer.Option("--piles", help="Group the cards of a whole table into hands.")] = False,
    draw: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each photo here, marked.")] = None,
    deck: Deck = None,
    models: Models = None,
    as_json: AsJson = False,
) -> None:
    """Read the face-up cards in each photo."""
    from vision import PhotoError
    from vision.options import ReadOptions

    reader, taken, failed = load_reader(models, deck), {Path(name).resolve() for name in photos if draw}, False
    for name in photos:
        try:
            photo, reading, seconds = timed_read(reader, name, ReadOptions(expect, piles=piles))
        except PhotoError as error:
            failed = True
            say(f"Error: {error}", err=True)
            if as_json:
                say(json.dumps({"photo": name, "error": str(error)}))
            continue
        if as_json:
            _print_json(name, reading, seconds, piles)
        else:
            _print_for_people(name, reading, piles)
        if draw:
            _save_marked(photo, reading, name, draw, taken)
    if failed:
        raise typer.Exit(BAD_INPUT)
