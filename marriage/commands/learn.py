"""`marriage learn`: learns a deck from labelled hands, with no training."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.refusal import refuse
from marriage.home import data_folder
from marriage.terminal import say


def learn(
    name: Annotated[str, typer.Argument(help="The deck to add to, or what to call a new one.")],
    labels: Annotated[Path, typer.Argument(help="A labels.jsonl, or a folder or zip file that holds one.")],
) -> None:
    """Learn a deck's letters and jokers from labelled hands, in seconds."""
    from vision import ModelError, PhotoError
    from vision.decks import DeckError, DeckShelf
    from vision.decks.labelled_photos import learn_cases
    from vision.labels import LabelError, load_cases

    try:
        outcomes = learn_cases(DeckShelf(data_folder()), name, load_cases(labels))
    except (DeckError, LabelError, ModelError, PhotoError, OSError) as error:
        refuse(error)
    for outcome in outcomes:
        if outcome.unmatched:
            hint = "" if outcome.case.places else ' Give "places" to learn from them too.'
            cards = " ".join(outcome.unmatched.elements())
            say(f"Warning: {outcome.case.photo}: not found in the photo, or not told apart: {cards}.{hint}", err=True)
    used = [outcome for outcome in outcomes if outcome.unmatched != outcome.case.cards]
    if not used:
        refuse("nothing was learnt: no listed card could be found in its photo")
    cards_used = sum((outcome.case.cards - outcome.unmatched).total() for outcome in used)
    corrected = sum(outcome.corrected for outcome in used)
    say(f"Learnt from {cards_used} cards in {len(used)} of {len(outcomes)} photos; {corrected} needed correcting.")
    say(f"Read with it: marriage read --deck {shlex.quote(name)} PHOTO")
