"""A run's folder: the settings, by which only the same command resumes it, and the libraries' temporary files."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

_TORCH_CACHE = "TORCHINDUCTOR_CACHE_DIR"


class RunError(ValueError):
    """The run cannot start as asked."""


@dataclass(frozen=True)
class Recipe:
    """Everything that decides the result."""

    seed: int
    scenes: int
    finder_steps: int
    reader_steps: int
    joker_steps: int
    start_from: str | None = None
    data: str | None = None
    rate: float = 4e-3
    keep: float = 0
    """The share of its first weights that each model ends with."""
    format: int = 2
    """Of the scenes and checkpoints."""


def claim(folder: Path, recipe: Recipe) -> None:
    record = folder / "recipe.json"
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(asdict(recipe)))
    elif json.loads(record.read_text()) != asdict(recipe):
        raise RunError(
            f"{folder} holds a run with other settings: {record.read_text()}. Repeat them, or use a new folder"
        )


@contextmanager
def temporary_files_in(parent: Path) -> Iterator[None]:
    """PyTorch and Ultralytics make folders of their own, some as they are imported: import them inside this."""
    parent.mkdir(parents=True, exist_ok=True)
    had_cache = _TORCH_CACHE in os.environ
    with TemporaryDirectory(prefix="temp-", dir=parent.absolute(), ignore_cleanup_errors=True) as folder:
        try:
            with mock.patch("tempfile.tempdir", folder):
                yield
        finally:
            if not had_cache:  # PyTorch notes its folder there
                os.environ.pop(_TORCH_CACHE, None)
