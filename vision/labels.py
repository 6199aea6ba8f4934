"""Reads `labels.jsonl`, which lists the cards in each photo: alone, in a folder, or in a zip file."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from posixpath import dirname, normpath

from scoring import Card, InputError
from scoring.formats.fields import Fields
from scoring.formats.json_text import decode_text, parse_json_text

FILE_NAME = "labels.jsonl"
MAX_BYTES = 20_000_000

_KEYS = ("set", "photo", "cards", "optional", "expect", "places", "checked", "hands")
_LINE_END = re.compile(r"\r\n?|\n")  # `splitlines` also parts at characters that a name may hold
_OVERHANG = 0.1
"""The index of a card at the photo's edge may be centred just outside it."""


class LabelError(ValueError):
    """A labels file that cannot be used."""


@dataclass(frozen=True)
class Place:
    """A point on one of a card's corner indices, in fractions of the upright photo."""

    card: str
    x: float
    y: float
    checked: bool = False
    """Whether a player corrected this card, or answered a question about it."""


@dataclass(frozen=True)
class Case:
    set: str
    photo: Traversable
    """A path, or a member of a zip file. `open_photo` takes either."""
    cards: Counter[str]
    optional: Counter[str]
    expect: int | None
    places: tuple[Place, ...] = ()
    """Of the cards whose place is given."""
    hands: tuple[Counter[str], ...] | None = None
    """In a photo of the whole table, the cards of each hand."""
    says_checked: bool = False
    """Whether the labels say which cards a player checked, be it none."""


def load_cases(labels: Path) -> list[Case]:
    """`labels` is a JSON Lines file, or a folder or zip file that holds `labels.jsonl`."""
    path = labels
    try:
        file: Path | zipfile.Path
        if zipfile.is_zipfile(path) or path.suffix.lower() == ".zip":
            file = _in_zip(path)
        else:
            file = path = path / FILE_NAME if path.is_dir() else path
        with file.open("rb") as stream:
            text = decode_text(stream.read(MAX_BYTES + 1), MAX_BYTES)
    except OSError as error:
        raise LabelError(f"{path}: {error.strerror or error}") from error
    except (InputError, LabelError) as error:
        raise LabelError(f"{path}: {error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise LabelError(f"{path}: cannot be read as a zip file ({error})") from error
    cases = []
    for number, line in enumerate(_LINE_END.split(text), 1):
        try:
            if bare := line.strip("\ufeff").strip():
                whole = bare.startswith("{") and bare.endswith("}")
                cases.append(_case(parse_json_text(line, number) if whole else None, file))
        except ValueError as error:
            raise LabelError(f"{path}, line {number}: {' '.join(str(error).splitlines())}") from error
    if not cases:
        raise LabelError(f"{path}: names no photos")
    return cases


def _in_zip(path: Path) -> zipfile.Path:
    """Zipping a folder again puts everything one level down."""
    archive = zipfile.ZipFile(path)
    names = [name for name in archive.namelist() if name.rpartition("/")[2] == FILE_NAME]
    if len(names) != 1:
        archive.close()
        raise LabelError(f"the zip file must hold one {FILE_NAME}, but holds {len(names)}")
    return zipfile.Path(archive, names[0])


def _beside(file: Path | zipfile.Path, name: str) -> Traversable:
    name = name.replace("\\", "/")
    if isinstance(file, Path):
        return file.parent / name
    return zipfile.Path(file.root, normpath(f"./{dirname(file.at)}/{name}"))


def _case(record: object, file: Path | zipfile.Path) -> Case:
    if not isinstance(record, dict):
        raise ValueError('each line must be one whole JSON object, with "photo" and "cards"')
    fields = Fields(record, _KEYS)
    fields.require("photo", "cards")
    photo, expect = fields.text("photo"), fields.number("expect")
    cards, optional = fields.cards("cards") or (), fields.cards("optional") or ()
    places, checked, hands = map(fields.entries, ("places", "checked", "hands"))
    if fields.faults or photo is None:
        raise InputError(fields.faults)
    if expect == 0:
        raise ValueError('"expect" must be a whole number above 0')
    return Case(
        str(fields.raw("set") or "photos"),
        _beside(file, photo),
        _counted(cards),
        _counted(optional),
        expect,
        () if places is None else _places(places, checked, cards),
        None if hands is None else _hands(hands, _counted(cards + optional)),
        says_checked=checked is not None,
    )


def _counted(cards: tuple[Card, ...]) -> Counter[str]:
    return Counter(map(str, cards))


def _places(points: Sequence[object], checked: Sequence[object] | None, cards: tuple[Card, ...]) -> tuple[Place, ...]:
    checked = [False] * len(cards) if checked is None else checked
    if len(points) != len(cards):
        raise ValueError(f'"places" must have one [x, y] for each of the {len(cards)} cards, but has {len(points)}')
    if len(checked) != len(cards) or not all(isinstance(each, bool) for each in checked):
        raise ValueError(f'"checked" must have true or false for each of the {len(cards)} cards')
    entries = zip(cards, points, checked, strict=True)
    return tuple(_place(card, point, bool(sure)) for card, point, sure in entries if point is not None)


def _place(card: Card, point: object, checked: bool) -> Place:
    match point:
        case [int() | float() as x, int() | float() as y] if all(map(_is_fraction, (x, y))):
            return Place(str(card), x, y, checked)
    raise ValueError(f'the place of {card} in "places" must be [x, y], as fractions of the photo from 0 to 1')


def _is_fraction(value: float) -> bool:
    return not isinstance(value, bool) and -_OVERHANG <= value <= 1 + _OVERHANG


def _hands(entries: Sequence[object], listed: Counter[str]) -> tuple[Counter[str], ...]:
    hands = []
    for entry in entries:
        fields = Fields({"hands": entry}, ("hands",))
        hands.append(_counted(fields.cards("hands") or ()))
        if fields.faults:
            raise InputError(fields.faults)
    if not all(hands):
        raise ValueError('each of "hands" must list its cards')
    if unlisted := sum(hands, Counter()) - listed:
        raise ValueError(f'"hands" holds cards that are not among "cards": {" ".join(list(unlisted.elements())[:8])}')
    return tuple(hands)
