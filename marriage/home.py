"""Where a user's data lives."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("MARRIAGE_HOME") or platformdirs.user_data_dir("marriage-scorer", appauthor=False))
