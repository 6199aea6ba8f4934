"""`marriage evaluate`: how well a labelled folder of photos is read."""

import json
from pathlib import Path
from typing import Annotated

import typer

from marriage.commands.reader_options import AsJson, Deck, Models, load_reader
from marriage.commands.refusal import refuse
from marriage.commands.timing import timed_read
from marriage.terminal import say

_ROW = (
    "{name:14} {photos:4} photos  exact {exact:6.1%}  recall {recall:6.1%}  precision {precision:6.1%}  "
    "doubtful {doubtful:5.1%}  sure but wrong {sure_but_wrong:5.2%}  median {seconds:.2f} s"
)
_PILES = "  hands {hands:6.1%}  unsure piles {unsure_piles:5.1%}"


def evaluate(
    labels: Annotated[Path, typer.Argument(help="A labels.jsonl, or a folder or zip file that holds one.")],
    sheet: Annotated[Path, typer.Option(help="Where to save a contact sheet of the errors.")] = Path("errors.jpg"),
    deck: Deck = None,
    models: Models = None,
    as_json: AsJson = False,
) -> None:
    """Measure the reader on labelled photos."""
    from vision import PhotoError
    from vision.labels import LabelError, load_cases
    from vision.options import ReadOptions
    from vision.training.labelled.evaluation import Outcome, figures
    from vision.training.labelled.overlay import MOST_PHOTOS, error_sheet

    reader = load_reader(models, deck)
    try:
        outcomes = [
            Outcome(case, *timed_read(reader, case.photo, ReadOptions(case.expect, piles=case.hands is not None))[1:])
            for case in load_cases(labels)
        ]
    except (LabelError, PhotoError) as error:
        refuse(error)
    names = dict.fromkeys(outcome.case.set for outcome in outcomes)
    sets = {name: figures([outcome for outcome in outcomes if outcome.case.set == name]) for name in names}
    if as_json:
        say(json.dumps({"sets": sets, "all": figures(outcomes)}))
    else:
        for name, row in [*sets.items(), ("all", figures(outcomes))]:
            say((_ROW + _PILES * ("hands" in row)).format(name=name, **row))
    if wrong := [outcome for outcome in outcomes if not outcome.exact]:
        try:
            error_sheet(wrong).save(sheet)
        except (OSError, ValueError) as error:
            refuse(f"{sheet}: cannot be saved ({error})")
        say(f"{sheet} shows {min(len(wrong), MOST_PHOTOS)} of the {len(wrong)} photos with errors.", err=True)
