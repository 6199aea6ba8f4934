"""`marriage decks`: lists the decks and what they have learnt; forgets, removes, exports and imports them."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder
from marriage.terminal import say
from vision.decks import USUAL, DeckError, DeckShelf, TaughtDeck, deck_file
from vision.decks.examples import NO_CARD
from vision.decks.memory import Memory
from vision.decks.summary import topics


def _learnt(deck: TaughtDeck) -> str:
    memory = Memory(deck)
    if not (examples := memory.numbered()):
        return ""
    names = ", ".join("print that is no card" if each.name == NO_CARD else each.name for each in topics(examples))
    hands = memory.state().hands
    return f"learnt from {hands} hand{'s' * (hands != 1)} ({names or 'all were read right'})"


def _taught(deck: TaughtDeck) -> str:
    if not deck.has_cards:
        return "has models of its own" if deck.has_models else ""
    note = "" if deck.has_models else ", reads with the shipped models"
    return f"taught {deck.taught.astimezone():%Y-%m-%d %H:%M}{note}; cards in {deck.sheet}"


def _list(shelf: DeckShelf) -> None:
    faults, lines = shelf.unusable(), []
    for deck in (*shelf.decks(), shelf.open(USUAL)):
        facts = [_taught(deck)]
        try:
            facts.append(_learnt(deck))
        except DeckError as error:
            faults.append(error)
        if any(facts) or deck.name != USUAL:
            lines.append(f"{deck.name}: {'; '.join(filter(None, facts)) or 'nothing learnt yet'}")
    for line in lines:
        say(line)
    for fault in faults:
        say(f"Warning: {fault}", err=True)
    if not lines:
        say("No deck has been taught. See: marriage learn --help, and marriage teach --help", err=True)


def _export(deck: TaughtDeck, to: Path | None) -> None:
    to = to or Path()
    target, content = to / deck_file.file_name(deck) if to.is_dir() else to, deck_file.export_deck(deck)
    with target.open("xb") as file:
        file.write(content)
    say(target)


def _import(shelf: DeckShelf, path: Path) -> None:
    from vision import CardReader

    try:
        with path.open("rb") as file:
            deck = deck_file.import_deck(shelf, deck_file.parse_deck(file.read(deck_file.MAX_BYTES + 1)), CardReader)
    except deck_file.DeckFileError as error:
        refuse(f"{path}: {error}")
    say(f"Imported {deck.name}. Read with it: marriage read --deck {shlex.quote(deck.name)} PHOTO")


def decks(
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this deck.")] = None,
    forget: Annotated[str | None, typer.Option(metavar="NAME", help="Drop what it has learnt from hands.")] = None,
    export: Annotated[str | None, typer.Option(metavar="NAME", help="Save this deck as one file.")] = None,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Where --export saves it.")] = None,
    import_: Annotated[Path | None, typer.Option("--import", metavar="FILE", help="Add the deck in this file.")] = None,
) -> None:
    """List the decks and what they have learnt, or remove, forget, export or import one."""
    if sum(each is not None for each in (remove, forget, export, import_)) > 1:
        refuse("give only one of --remove, --forget, --export and --import")
    if to is not None and export is None:
        refuse("--to goes with --export")
    shelf = DeckShelf(data_folder())
    try:
        if remove is not None and remove != USUAL:
            shelf.remove(remove)
            say(f"Removed {remove}.", err=True)
        elif (name := forget if remove is None else remove) is not None:
            Memory(shelf.open(name)).forget()
            say(f"{name} has forgotten what it learnt from hands.", err=True)
        elif export is not None:
            _export(shelf.open(export), to)
        elif import_ is not None:
            _import(shelf, import_)
        else:
            _list(shelf)
    except DeckError as error:
        refuse(error)
    except OSError as error:
        refuse(f"{error.filename or shelf.folder}: {error.strerror}")
