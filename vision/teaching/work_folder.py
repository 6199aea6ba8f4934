"""The folder in which one run at a time trains. Its lock is freed by the system when a run is killed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vision.cutting.faults import Fault, TeachError
from vision.decks import DeckShelf

_TORCH_CACHE = "TORCHINDUCTOR_CACHE_DIR"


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
def _temporary_files_in(folder: Path) -> Iterator[None]:
    """PyTorch and Ultralytics make folders of their own, which would otherwise outlast a killed run."""
    folder.mkdir(parents=True)
    usual, tempfile.tempdir, had_cache = tempfile.tempdir, str(folder.absolute()), _TORCH_CACHE in os.environ
    try:
        yield
    finally:
        tempfile.tempdir = usual
        if not had_cache:  # PyTorch notes its folder there
            os.environ.pop(_TORCH_CACHE, None)


@contextmanager
def work_folder(shelf: DeckShelf) -> Iterator[Path]:
    """Raises `TeachError` while another run has it."""
    shelf.folder.mkdir(parents=True, exist_ok=True)
    try:
        with _emptied(shelf) as work, _temporary_files_in(work / "temp"):
            yield work
    except Timeout as error:
        raise TeachError([Fault("busy")]) from error


def clear_work_folder(shelf: DeckShelf) -> None:
    """Remove what a killed run left, unless another is under way."""
    if (shelf.folder / "work").exists():
        with suppress(OSError), _emptied(shelf):  # a Timeout is one
            pass
