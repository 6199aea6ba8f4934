"""Where the shipped models are."""

from importlib.resources import files
from pathlib import Path


def shipped_models() -> Path:
    return Path(str(files("marriage.models")))
