"""The decks in a data folder: those taught from suit photos, and those learnt by playing.

A deck's `deck.json` names the edition folder that holds its files. A new edition is complete before that one file is
replaced, so whenever a run is stopped, either the earlier deck or the new one is whole.
"""

import json
import os
import re
import shutil
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from vision.shipped import shipped_models

FORMAT = 1
LONGEST_NAME = 40
MOST_DECKS = 20
USUAL = ":usual"
"""The deck of every table that has picked none. No other can have this name."""
_RECORD, _EDITION = "deck.json", re.compile("edition-[0-9a-f]+")

DeckFault = Literal[
    "bad_name",
    "no_such_deck",
    "damaged_deck",
    "newer_format",
    "damaged_memory",
    "cannot_store",
    "name_taken",
    "too_many_decks",
]
_CAUSES: dict[DeckFault, str] = {
    "bad_name": f"a deck's name is 1 to {LONGEST_NAME} letters, digits, spaces, hyphens or underscores",
    "no_such_deck": "no such deck has been taught",
    "damaged_deck": "the deck is damaged; teach it again from its photos, or remove it",
    "newer_format": "the deck was taught by a newer Marriage Scorer; update this one",
    "damaged_memory": "what the deck has learnt is damaged; forget it with `marriage decks --forget`",
    "cannot_store": "what the deck has learnt cannot be read or stored",
    "name_taken": "there is already a deck of this name",
    "too_many_decks": f"there are already {MOST_DECKS} decks; remove one first",
}


class DeckError(ValueError):
    def __init__(self, name: str, code: DeckFault, detail: str = "") -> None:
        super().__init__(f"{name!r}: {_CAUSES[code]}" + (f" ({detail})" if detail else ""))
        self.name, self.code = name, code


@dataclass(frozen=True)
class TaughtDeck:
    name: str
    taught: datetime
    edition: Path
    """Holds the cut-out cards, if there are any. Teaching again makes a new one."""
    has_models: bool
    """False where teaching did not beat the shipped models."""

    @property
    def models(self) -> Path:
        """The folder to give `CardReader`."""
        return self.edition if self.has_models else shipped_models()

    @property
    def sheet(self) -> Path:
        return self.edition / "sheet.jpg"

    @property
    def has_cards(self) -> bool:
        """Whether it was taught from suit photos, and so can be taught again without them."""
        return (self.edition / "cards.json").exists()

    @property
    def learnt(self) -> Path:
        """The file of what it has learnt by playing, which outlasts its editions."""
        return self.edition.parent / "learnt.sqlite"


def checked_name(name: str) -> str:
    """The name as it is stored. Any script will do."""
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    allowed = all(unicodedata.category(each)[0] in "LMN" or each in " -_\u200c\u200d" for each in tidy)
    if not allowed or not 0 < len(tidy) <= LONGEST_NAME or tidy.startswith("-"):
        raise DeckError(name, "bad_name")
    return tidy


def _load(folder: Path) -> TaughtDeck:
    name, path = folder.name.removeprefix("deck-"), folder / _RECORD
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= FORMAT:
            edition = folder / "".join(_EDITION.findall(record["edition"])[:1] or ["missing"])
            if record.get("has_files", True):
                edition.stat()
            taught = datetime.fromisoformat(record["taught"])
            return TaughtDeck(checked_name(record["name"]), taught, edition, bool(record["has_models"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DeckError(name, "damaged_deck", str(path)) from error
    raise DeckError(name, "newer_format", str(path))


class DeckShelf:
    """Names are matched whatever their letter case."""

    def __init__(self, data_folder: Path) -> None:
        self.folder = data_folder / "decks"

    def _folder_of(self, name: str) -> Path:
        # The prefix keeps clear of names that Windows reserves, and of the work folder. UTF-8, whatever the locale.
        return self.folder / os.fsdecode(f"deck-{checked_name(name).casefold()}".encode())

    def _stored(self) -> list[TaughtDeck | DeckError]:
        stored: list[TaughtDeck | DeckError] = []
        for record in sorted(self.folder.glob(f"deck-*/{_RECORD}")):
            try:
                stored.append(_load(record.parent))
            except DeckError as error:
                stored.append(error)
        return stored

    def decks(self) -> list[TaughtDeck]:
        return [each for each in self._stored() if isinstance(each, TaughtDeck)]

    def unusable(self) -> list[DeckError]:
        return [each for each in self._stored() if isinstance(each, DeckError)]

    def has(self, name: str) -> bool:
        """Whether the name is taken, even by a deck that cannot be used."""
        return (self._folder_of(name) / _RECORD).exists()

    def _existing(self, name: str) -> Path:
        if not self.has(name):
            names = ", ".join(deck.name for deck in self.decks())
            raise DeckError(name, "no_such_deck", names and f"there is {names}")
        return self._folder_of(name)

    def open(self, name: str) -> TaughtDeck:
        if name == USUAL:
            return TaughtDeck(USUAL, datetime.fromtimestamp(0, UTC), self.folder / "usual/edition", has_models=False)
        return _load(self._existing(name))

    def check_room(self, name: str) -> None:
        """Raises `DeckError` unless a new deck of this name can be added."""
        if self.has(name):
            raise DeckError(name, "name_taken")
        if len(self._stored()) >= MOST_DECKS:
            raise DeckError(name, "too_many_decks")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder to fill and give to `keep`."""
        (files := self.folder / f"new-{uuid.uuid4().hex[:12]}").mkdir(parents=True)
        try:
            yield files
        finally:
            shutil.rmtree(files, ignore_errors=True)

    def create(self, name: str) -> TaughtDeck:
        """A deck that reads with the shipped models, and has learnt nothing yet."""
        self.check_room(name)
        with self.staging() as files:
            return self.keep(name, files)

    def remove(self, name: str) -> None:
        folder = self._existing(name)
        (folder / _RECORD).unlink()
        shutil.rmtree(folder)

    def keep(self, name: str, files: Path) -> TaughtDeck:
        """Move the folder `files`, which must be on the same disk, into place as the deck's new edition."""
        folder = self._folder_of(name)
        folder.mkdir(parents=True, exist_ok=True)
        edition = files.rename(folder / f"edition-{uuid.uuid4().hex[:12]}")
        record = {
            "format": FORMAT,
            "name": checked_name(name),
            "taught": datetime.now(UTC).isoformat(timespec="seconds"),
            "edition": edition.name,
            "has_models": (edition / "reader.onnx").exists(),
            "has_files": any(edition.iterdir()),  # a browser's storage or a backup may not keep an empty folder
        }
        (edition / _RECORD).write_text(json.dumps(record, indent=1))
        for path in filter(Path.is_file, edition.rglob("*")):
            with path.open("rb+") as file:  # so that a power cut cannot leave the record naming empty files
                os.fsync(file.fileno())
        (edition / _RECORD).replace(folder / _RECORD)
        for earlier in set(folder.glob("edition-*")) - {edition}:
            shutil.rmtree(earlier, ignore_errors=True)
        return _load(folder)
