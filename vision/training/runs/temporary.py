"""Keeps the libraries' temporary files where the user was told that we write."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_TORCH_CACHE = "TORCHINDUCTOR_CACHE_DIR"


@contextmanager
def temporary_files_in(parent: Path) -> Iterator[None]:
    """PyTorch and Ultralytics make folders of their own, some as they are imported: import them inside this."""
    parent.mkdir(parents=True, exist_ok=True)
    folder = tempfile.mkdtemp(prefix="temp-", dir=parent.absolute())
    usual, tempfile.tempdir, had_cache = tempfile.tempdir, folder, _TORCH_CACHE in os.environ
    try:
        yield
    finally:
        tempfile.tempdir = usual
        if not had_cache:  # PyTorch notes its folder there
            os.environ.pop(_TORCH_CACHE, None)
        shutil.rmtree(folder, ignore_errors=True)
