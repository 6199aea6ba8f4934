"""Why a photo or a model cannot be used. Importing this loads nothing heavy."""

from typing import Literal

MAX_BYTES = 60_000_000

PhotoFault = Literal["unopenable", "empty", "too_many_bytes", "too_many_pixels", "not_an_image", "damaged"]

_CAUSES: dict[PhotoFault, str] = {
    "unopenable": "cannot be opened",
    "empty": "the file is empty",
    "too_many_bytes": f"the file is over {MAX_BYTES // 1_000_000} MB",
    "too_many_pixels": "the picture has too many pixels",
    "not_an_image": "not a photo (JPEG, HEIC, PNG, WebP or AVIF)",
    "damaged": "the picture is damaged",
}


class PhotoError(ValueError):
    """A file that cannot be read as a photo."""

    def __init__(self, name: str, code: PhotoFault, detail: str = "") -> None:
        super().__init__(f"{name}: {_CAUSES[code]}" + (f" ({detail})" if detail else ""))
        self.name, self.code, self.detail = name, code, detail


class ModelError(ValueError):
    """A model file is missing, damaged, or not the kind that was expected."""
