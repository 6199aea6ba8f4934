"""`marriage dataset`: writes labelled hands as an Ultralytics dataset."""

from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.reader_options import Deck, deck_models
from marriage.commands.refusal import refuse
from marriage.terminal import say


def dataset(
    labels: Annotated[Path, typer.Argument(help="A labels.jsonl, or a folder or zip file that holds one.")],
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    deck: Deck = None,
) -> None:
    """Write labelled photos as an Ultralytics dataset, with a box on each corner index."""
    from vision import ModelError, PhotoError
    from vision.labels import LabelError, load_cases
    from vision.shipped import shipped_models
    from vision.training.labelled.yolo_export import export_dataset

    try:
        cases = load_cases(labels)
        skipped = export_dataset(cases, shipped_models() if deck is None else deck_models(deck), folder)
    except (LabelError, ModelError, PhotoError, OSError) as error:
        refuse(error)
    for photo in skipped:
        say(f"Warning: {photo}: left out, as its cards could not be matched to its list.", err=True)
    if len(skipped) == len(cases):
        refuse(f"{labels}: no photo could be used. If the deck reads badly, teach it first and give --deck")
    say(f"{folder / 'data.yaml'}: {len(cases) - len(skipped)} of {len(cases)} photos.")
