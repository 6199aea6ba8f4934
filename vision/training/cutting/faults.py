"""Why a deck cannot be taught, as codes with values, so that the page can word them in any language."""

import platform
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.util import find_spec

PHOTO_NAMES = ("spades", "hearts", "diamonds", "clubs", "jokers")
"""In the order of the suits. The last is optional."""
Values = dict[str, int | str]

_ADVICE = {
    "no_folder": "{folder}: not a folder that can be read.",
    "missing_photo": "{folder} has no photo named {suit}, such as {suit}.jpg.",
    "two_photos": "{photo} and {other} are both photos of the {suit}. Keep one.",
    "bad_photo": "{cause}",
    "no_cards": "{photo}: no whole card was found. Lay the cards face up and apart, on a darker cloth.",
    "wrong_count": "{photo}: found {found} cards, not 13 (in rows of {rows}). Lay ace to king apart from each other, "
    "wholly in the picture, with no other card in it.",
    "missing_card": "{photo}: found 12 cards, not 13. The {rank} seems to be missing, at card {place} of row {row}. "
    "If it is there, move it clear of its neighbours and of the picture's edge.",
    "too_small": "{photo}: the cards are too small. Move closer, or lay them in two or three rows.",
    "out_of_order": "{photo}: card {place} of row {row} looks like the {seen}, where the {rank} belongs. "
    "Lay the cards from ace to king, left to right.",
    "unlike_other_suits": "{photo}: card {place} of row {row} looks like the {seen} of the other suits, where the "
    "{rank} belongs. Lay every suit from ace to king, left to right.",
    "wrong_suit": "{photo}: these cards look like {seen}, not {suit}.",
    "stray_suit": "{photo}: card {place} of row {row} looks like one of the {seen}, not the {suit}.",
    "no_indices": "No rank and suit were found in the cards' top left corners. A deck needs them to be read.",
    "blank_joker": "{photo}: card {place} of row {row} has no mark in its corner to read it by. Leave it out.",
    "not_jokers": "{photo}: these are ordinary cards, not jokers. Photograph only the printed jokers, or leave it out.",
    "ordinary_joker": "{photo}: card {place} of row {row} looks like the {seen}, not a joker.",
    "too_many_jokers": "{photo}: found {found} cards. Photograph at most {most} jokers; one of each design is enough.",
    "bad_deck": "{cause}",
    "bad_hands": "{cause}",
    "no_train_extra": "Teaching from suit photos needs the train extra, which takes up to 6 GB of disk. "
    "Install it with: {command}",
    "intel_mac": "Teaching from suit photos needs PyTorch, which has no build for Intel Macs.",
    "busy": "Another deck is being taught. Wait until it is done.",
    "cannot_write": "The deck cannot be saved: {cause}",
}


@dataclass(frozen=True)
class Fault:
    code: str
    values: Values = field(default_factory=dict)

    @property
    def is_doubt(self) -> bool:
        """Whether trusting the order would get past it."""
        return self.code in ("out_of_order", "unlike_other_suits", "wrong_suit", "stray_suit", "ordinary_joker")

    def __str__(self) -> str:
        return _ADVICE[self.code].format(**self.values)


class TeachError(ValueError):
    """Every fault that was found, one to a line."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__("\n".join(map(str, self.faults)))


def missing_extra() -> Fault | None:
    """Looks for the training libraries without loading them."""
    if all(map(find_spec, ("onnx", "torch", "ultralytics", "yaml"))):
        return None
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        return Fault("intel_mac")
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return Fault("no_train_extra", {"command": f'{install} "marriage-scorer[train]"'})
