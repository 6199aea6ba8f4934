"""The folder in which one run at a time trains. Its lock is freed by the system when a run is killed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vision.decks import DeckShelf
from vision.training.cutting.faults import Fault, TeachError
from vision.training.runs.folder import temporary_files_in


@contextmanager
def _emptied(shelf: DeckShelf) -> Iterator[Path]:
    work = shelf.folder / "work"
    with FileLock(shelf.folder / "work.lock", timeout=0):
        shutil.rmtree(work, ignore_errors=True)
        try:
            yield work
        finally:
            shutil.rmtree(work, ignore_errors=True)


@contextmanager
def work_folder(shelf: DeckShelf) -> Iterator[Path]:
    """Raises `TeachError` while another run has it."""
    shelf.folder.mkdir(parents=True, exist_ok=True)
    try:
        with _emptied(shelf) as work, temporary_files_in(work):
            yield work
    except Timeout as error:
        raise TeachError([Fault("busy")]) from error


def clear_work_folder(shelf: DeckShelf) -> None:
    """Remove what a killed run left, unless another is under way."""
    if (shelf.folder / "work").exists():
        with suppress(OSError), _emptied(shelf):  # a Timeout is one
            pass
