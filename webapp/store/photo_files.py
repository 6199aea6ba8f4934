"""Photos, as plain files beside the score file."""

import os
from pathlib import Path


class PhotoStore:
    """A file is written before the row that names it, so a crash leaves at most a file that nothing uses."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "photos"

    def put(self, name: str, jpeg: bytes) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with (self.folder / name).open("wb") as file:
            file.write(jpeg)
            file.flush()
            os.fsync(file)

    def get(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def delete(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def names(self) -> list[str]:
        return [path.name for path in self.folder.glob("*")]
