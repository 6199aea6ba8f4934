"""`marriage teach`: learns a deck from a photo of each suit."""

import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from marriage.commands.refusal import BAD_INPUT, refuse
from marriage.home import data_folder
from marriage.terminal import say

if TYPE_CHECKING:
    from vision.training.teaching.pipeline import Request
    from vision.training.teaching.reports import Progress, Result

_PLAYING_MAY_DO = (
    "You may not need this: the page learns a deck as you play, and `marriage learn` from a few labelled hands."
)


def _run(request: "Request") -> "Result":
    from rich import progress
    from rich.console import Console

    from vision.training.teaching import pipeline
    from webapp.words.teach_wording import stage

    console, said = Console(stderr=True), set()
    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[left]}"),
    )
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1, left="")

        def show(now: "Progress") -> None:
            left = "" if now.seconds_left is None else "about {}:{:02} left".format(*divmod(now.seconds_left, 60))
            bar.update(task, completed=now.done, description=stage(now.stage), left=left)
            # A log has no bar, so it gets a line for each stage and each tenth.
            if not console.is_terminal and (mark := (now.stage, int(now.done * 10))) not in said:
                said.add(mark)
                say(f"{now.done:4.0%}  {stage(now.stage)}{left and ', '}{left}", err=True)

        return pipeline.teach(data_folder(), request, show)


def _report(result: "Result") -> Iterator[str]:
    for title, change in (("This deck", result.own), ("Other decks", result.general)):
        before, after = change.before, change.after
        yield (
            f"{title}: {before.exact} of {before.hands} hands exact before, {after.exact} after; "
            f"{before.errors} of {before.cards} cards wrong before, {after.errors} after."
        )
    yield "Training saw none of these hands, but this deck's are drawn from the same photos: real ones may read worse."
    if result.hands_used or result.hands_skipped:
        yield f"Learnt from {result.hands_used} of {result.hands_used + len(result.hands_skipped)} labelled hands."
    yield from (f"Left out, as its cards could not be matched to its list: {photo}" for photo in result.hands_skipped)
    if not result.kept:
        yield "The new models read worse, so they were not kept. The deck reads as it did before."
    yield f"Read with it: marriage read --deck {shlex.quote(result.name)} PHOTO"


@contextmanager
def _table_hands(link: str | None) -> Iterator[tuple[Path, ...]]:
    from webapp.exchange.labelled_hands import write_table_hands
    from webapp.store.database import StorageError

    if link is None:
        yield ()
        return
    folder = data_folder() / f"table-hands-{os.getpid()}"
    try:
        try:
            write_table_hands(data_folder(), link, folder)
        except (StorageError, OSError) as error:
            refuse(error)
        yield (folder,)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def teach(
    name: Annotated[str, typer.Argument(help="What to call the deck.")],
    folder: Annotated[
        Path | None,
        typer.Argument(help="Holds photos named spades, hearts, diamonds, clubs and, if you like, jokers."),
    ] = None,
    hands: Annotated[
        list[Path] | None, typer.Option(metavar="LABELS", help="Also learn from the photos in this labels.jsonl.")
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="LINK", help="Also learn from the hands confirmed at this table.")
    ] = None,
    trust_order: Annotated[bool, typer.Option("--trust-order", help="Go on though cards look out of order.")] = False,
    effort: Annotated[float, typer.Option(min=0.01, max=10, help="2 trains twice as long.")] = 1,
    threads: Annotated[int | None, typer.Option(min=1, help="Use only so many cores.")] = None,
) -> None:
    """Learn a deck from a photo of each suit, laid apart from ace to king. Without FOLDER, learn it again."""
    from vision.decks import DeckShelf
    from vision.training.cutting.faults import TeachError
    from vision.training.teaching.pipeline import Request

    if folder:
        say(_PLAYING_MAY_DO, err=True)
    try:
        with _table_hands(table) as confirmed:
            result = _run(Request(name, folder, (*(hands or ()), *confirmed), trust_order, effort, threads))
    except TeachError as error:
        for fault in error.faults:
            say(f"Error: {fault}", err=True)
        if any(fault.is_doubt for fault in error.faults):
            say("If the cards are right as they lie, add --trust-order.", err=True)
        raise typer.Exit(BAD_INPUT) from error
    say(f"The cards that were cut out: {DeckShelf(data_folder()).open(name).sheet}")
    say("\n".join(_report(result)))
