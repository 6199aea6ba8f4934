"""What the commands that read photos share."""

import time
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder

if TYPE_CHECKING:
    from vision import CardReader, Photo, Reading

Models = Annotated[Path | None, typer.Option(help="Read with the models that `marriage train` left in this folder.")]
Deck = Annotated[str | None, typer.Option(metavar="NAME", help="Read with this taught deck.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def deck_models(deck: str) -> Path:
    from vision.decks import DeckError, DeckShelf

    try:
        return DeckShelf(data_folder()).open(deck).models
    except DeckError as error:
        refuse(error)


def load_reader(models: Path | None, deck: str | None) -> "CardReader":
    from vision import CardReader, ModelError

    if models and deck is not None:
        refuse("give --models or --deck, not both")
    try:
        return CardReader(models if deck is None else deck_models(deck))
    except ModelError as error:
        refuse(error)


def timed_read(reader: "CardReader", path: Traversable | str, expect: int | None) -> tuple["Photo", "Reading", float]:
    """The seconds run from the file to its cards."""
    from vision import open_photo

    start = time.perf_counter()
    photo = open_photo(path)
    return photo, reader.read(photo, expect), time.perf_counter() - start
