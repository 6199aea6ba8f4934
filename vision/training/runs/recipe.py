"""A run's settings, kept in its folder so that only the same command resumes it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path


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
