"""`marriage decks`: lists and removes taught decks."""

from typing import Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder


def decks(remove: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this deck.")] = None) -> None:
    """List the taught decks, or remove one."""
    from vision.decks import DeckError, DeckShelf

    shelf = DeckShelf(data_folder())
    if remove is not None:
        try:
            shelf.remove(remove)
        except (DeckError, OSError) as error:
            refuse(error)
        typer.echo(f"Removed {remove}.", err=True)
        return
    usable = shelf.decks()
    for deck in usable:
        note = "" if deck.has_models else ", reads with the shipped models"
        typer.echo(f"{deck.name}: taught {deck.taught.astimezone():%Y-%m-%d %H:%M}{note}; cards in {deck.sheet}")
    for fault in shelf.unusable():
        typer.echo(f"Warning: {fault}", err=True)
    if not usable:
        typer.echo("No deck has been taught. See: marriage teach --help", err=True)
