"""What the commands that read photos share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder
from vision.decks import DeckError, DeckShelf, TaughtDeck

if TYPE_CHECKING:
    from vision import CardReader

Models = Annotated[Path | None, typer.Option(help="Read with the models that `marriage train` left in this folder.")]
Deck = Annotated[str | None, typer.Option(metavar="NAME", help="Read with this taught or learnt deck.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def _opened(deck: str) -> TaughtDeck:
    try:
        return DeckShelf(data_folder()).open(deck)
    except DeckError as error:
        refuse(error)


def deck_models(deck: str) -> Path:
    return _opened(deck).models


def load_reader(models: Path | None, deck: str | None) -> "CardReader":
    from vision import CardReader, ModelError
    from vision.decks.adapter import recall

    if models and deck is not None:
        refuse("give --models or --deck, not both")
    try:
        if deck is None:
            return CardReader(models)
        return CardReader((opened := _opened(deck)).models, adapter=recall(opened))
    except (DeckError, ModelError) as error:
        refuse(error)
