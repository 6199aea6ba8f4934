"""A deck as one file, to move it between phones and the laptop: its own models, if any, and what it has learnt."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal

from scoring import InputError
from scoring.formats.json_text import parse_json
from vision.classes import CARDS, JOKER
from vision.decks import png
from vision.decks.examples import NO_CARD, SIDES, Example
from vision.decks.memory import MOST_EXAMPLES, Memory
from vision.decks.shelf import LONGEST_NAME, USUAL, DeckError, DeckShelf, TaughtDeck, checked_name
from vision.errors import ModelError

FORMAT, VERSION = "marriage-deck", 1
MAX_BYTES = 25_000_000
USUAL_NAME = "Our cards"
_MANIFEST = "marriage-deck.json"
_ROLES = ("finder", "reader")
_MAX_MODEL_BYTES, _MAX_PICTURE_BYTES, _MOST_HANDS = 12_000_000, 20_000, 1_000_000
_LABELS = (*CARDS, NO_CARD)

FileFault = Literal["too_large", "not_a_deck", "damaged", "newer"]
_CAUSES: dict[FileFault, str] = {
    "too_large": f"a deck file is at most {MAX_BYTES // 1_000_000} MB",
    "not_a_deck": "not a deck file from Marriage Scorer",
    "damaged": "the deck file is damaged; export it again",
    "newer": "the deck file is from a newer Marriage Scorer; update this one",
}


class DeckFileError(ValueError):
    def __init__(self, code: FileFault, detail: str = "") -> None:
        super().__init__(_CAUSES[code] + (f" ({detail})" if detail else ""))
        self.code = code


@dataclass(frozen=True)
class DeckFile:
    name: str
    models: dict[str, bytes]
    """By role: both, or none."""
    examples: list[Example]
    hands: int


def _contents(deck: TaughtDeck) -> DeckFile:
    models = {role: (deck.models / f"{role}.onnx").read_bytes() for role in _ROLES} if deck.has_models else {}
    memory = Memory(deck)
    return DeckFile(USUAL_NAME if deck.name == USUAL else deck.name, models, memory.examples(), memory.state().hands)


def file_name(deck: TaughtDeck) -> str:
    return f"marriage-deck-{USUAL_NAME if deck.name == USUAL else deck.name}.zip"


def export_deck(deck: TaughtDeck) -> bytes:
    """It names no table and no player. Raises `DeckError`."""
    try:
        contents, file = _contents(deck), io.BytesIO()
    except OSError as error:
        raise DeckError(deck.name, "damaged_deck", str(error)) from error
    listed = [{key: value for key, value in vars(each).items() if key != "png"} for each in contents.examples]
    manifest = {"format": FORMAT, "version": VERSION, "name": contents.name, "models": bool(contents.models)}
    with zipfile.ZipFile(file, "w") as archive:
        text = json.dumps(manifest | {"hands": contents.hands, "examples": listed})
        archive.writestr(_MANIFEST, text, zipfile.ZIP_DEFLATED)
        for role, model in contents.models.items():
            archive.writestr(f"{role}.onnx", model)
        for number, example in enumerate(contents.examples):
            archive.writestr(f"examples/{number}.png", example.png)
    return file.getvalue()


def _member(folder: zipfile.Path, name: str, most: int) -> bytes:
    if not (folder / name).is_file():
        raise DeckFileError("damaged", f"{name} is missing")
    with (folder / name).open("rb") as stream:
        if len(content := stream.read(most + 1)) > most:
            raise DeckFileError("damaged", f"{name} is too large")
    return content


def _model(folder: zipfile.Path, role: str) -> bytes:
    """A phone cannot load a model before it answers, so its metadata is sought as ONNX spells it."""
    model = _member(folder, f"{role}.onnx", _MAX_MODEL_BYTES)
    if b"\n\x04role\x12\x06" + role.encode() not in model:
        raise DeckFileError("damaged", f"{role}.onnx is not a {role}")
    if b"\n\x06format\x12\x011" not in model:
        raise DeckFileError("newer", f"{role}.onnx")
    return model


def _example(folder: zipfile.Path, number: int, entry: object) -> Example:
    match entry:
        case {
            "kind": "index" | "face" as kind,
            "card": card,
            "seen": seen,
            "sure": bool(sure),
            "checked": bool(checked),
        }:
            if card in (_LABELS if kind == "index" else [JOKER]) and seen in _LABELS:
                picture = _member(folder, f"examples/{number}.png", _MAX_PICTURE_BYTES)
                png.decode(picture, SIDES[kind])
                return Example(kind, card, seen, sure, checked, picture)
    raise DeckFileError("damaged", f"example {number}")


def _parsed(archive: zipfile.ZipFile) -> DeckFile:
    # Unpacking a download and zipping its folder again puts everything one level down.
    manifests = [name for name in archive.namelist() if name.rpartition("/")[2] == _MANIFEST]
    if len(manifests) != 1:
        raise DeckFileError("not_a_deck")
    folder = zipfile.Path(archive, manifests[0].removesuffix(_MANIFEST))
    match parse_json(_member(folder, _MANIFEST, 1_000_000)):
        case {"format": str(kind)} if kind != FORMAT:
            raise DeckFileError("not_a_deck")
        case {"version": int(version)} if version > VERSION:
            raise DeckFileError("newer")
        case {
            "format": str(),
            "version": 1,
            "name": str(name),
            "models": bool(own),
            "hands": int(hands),
            "examples": list(listed),
        } if 0 <= hands <= _MOST_HANDS and len(listed) <= MOST_EXAMPLES:
            models = {role: _model(folder, role) for role in _ROLES if own}
            return DeckFile(checked_name(name), models, [_example(folder, *each) for each in enumerate(listed)], hands)
    raise DeckFileError("damaged", _MANIFEST)


def parse_deck(data: bytes) -> DeckFile:
    """Raises `DeckFileError`."""
    if len(data) > MAX_BYTES:
        raise DeckFileError("too_large")
    if not data.startswith(b"PK"):
        raise DeckFileError("not_a_deck")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _parsed(archive)
    except DeckFileError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, InputError) as error:
        raise DeckFileError("damaged", " ".join(str(error).splitlines())) from error


def _is_stored(shelf: DeckShelf, name: str, file: DeckFile) -> bool:
    try:
        stored = _contents(shelf.open(name))
    except (DeckError, OSError):
        return False
    return (stored.models, stored.examples) == (file.models, file.examples)


def import_deck(shelf: DeckShelf, file: DeckFile, check_models: Callable[[Path], object] | None = None) -> TaughtDeck:
    """Never replaces a deck: where the name is another's, a number is added. The same file twice adds one deck.

    `check_models` loads the models in a folder, or raises `ModelError`. Raises `DeckError` or `DeckFileError`.
    """
    names = (file.name if n == 1 else f"{file.name[: LONGEST_NAME - 3].rstrip()} {n}" for n in count(1))
    name = next(name for name in names if not shelf.has(name) or _is_stored(shelf, name, file))
    if shelf.has(name):
        return shelf.open(name)
    shelf.check_room(name)
    with shelf.staging() as files:
        for role, model in file.models.items():
            (files / f"{role}.onnx").write_bytes(model)
        try:
            if file.models and check_models:
                check_models(files)
        except ModelError as error:
            raise DeckFileError("damaged", "its models cannot be loaded") from error
        deck = shelf.keep(name, files)
    try:
        Memory(deck).adopt(file.examples, file.hands)
    except DeckError:
        shelf.remove(name)
        raise
    return deck
