"""Evening, book and backup files, out and back in."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import scoring
from scoring.formats.json_text import decode_text, parse_json_text
from webapp.book import changes
from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.refusal import Refused
from webapp.book.values import Id
from webapp.exchange import documents
from webapp.exchange.documents import BACKUP, BOOK, EVENING, VERSION, Data
from webapp.store.inbox import Parcel
from webapp.store.rule_sets import MOST, RuleSet
from webapp.web.refusal import Refusal
from webapp.words import wording
from webapp.words.i18n import _
from webapp.words.refusals import refusal

MAX_BYTES = 30_000_000

_MOST_BRACKETS, _MOST_COMMAS = 1_200_000, 4_000_000
"""More than any of our files of that size has. They bound the memory that reading one takes."""
_NOT_COMPARED = ("log", "at", "changes")
"""What depends on the device that wrote it."""


def of_evening(book: Book, evening_id: Id) -> bytes:
    return json.dumps(_evening(book, evening_id), ensure_ascii=False, indent=1).encode()


def of_book(book: Book) -> bytes:
    return _compact(_with_changes(documents.of_book(book), book))


def backup(books: Sequence[Book], rule_sets: Sequence[RuleSet]) -> bytes:
    lone = [book for book in books if len(book.things) == 2 and book.evenings and not book.title]
    return _compact(
        {
            "format": BACKUP,
            "version": VERSION,
            "books": [_with_changes(documents.of_book(book), book) for book in books if book not in lone],
            "evenings": [_evening(book, book.evenings[0].id) for book in lone],
            "rule_sets": [{"name": one.name, "rules": vars(one.rules)} for one in rule_sets],
        }
    )


def text_of(content: bytes, file_name: str) -> str:
    """Raises `Refusal`, saying what the file is where it is another of ours."""
    with _naming(file_name):
        content = _unzipped(content) if content.startswith(b"PK") and len(content) <= MAX_BYTES else content
        if content.startswith(b"SQLite format"):
            raise Refusal(_("this is a score file. Put it in a laptop's data folder, and export the book from there."))
        if content.startswith((b"\xff\xd8", b"\x89PNG")):
            raise Refusal(_("this is a picture. The scores travel in the family's link, or in an exported file."))
        return decode_text(content, MAX_BYTES)


def read(text: str, file_name: str, here: Sequence[Book] = ()) -> Parcel:
    """Raises `Refusal`, naming the file and the cause."""
    with _naming(file_name):
        if text.lstrip('"').startswith(("round", "day")):
            raise Refusal(_("this is a CSV file, which is only for spreadsheets. Import the JSON file instead."))
        too_dense = text.count("{") + text.count("[") > _MOST_BRACKETS or text.count(",") > _MOST_COMMAS
        data = None if too_dense else parse_json_text(text)
        if not isinstance(data, dict) or data.get("format") not in (EVENING, BOOK, BACKUP):
            raise Refusal(_("this is not an evening or a book exported from Marriage Scorer."))
        if (version := scoring.whole_number(data.get("version"))) not in (1, VERSION):
            found = ascii(data.get("version"))[:20]
            raise Refusal(_("its version is {found}, but this program reads version {n}.", found=found, n=VERSION))
        if version == 1 or data["format"] != BACKUP:
            return Parcel(_changes(data, here))
        entries = [*_objects(data, "books"), *_objects(data, "evenings")]
        saved = [
            [str(one.get("name")), scoring.rules_to_dict(scoring.rules_from_dict(one.get("rules")))]
            for one in _objects(data, "rule_sets")[:MOST]
        ]
        return Parcel([book for entry in entries for book in _changes(entry)], {"rule_sets": saved})


def _evening(book: Book, evening_id: Id) -> Data:
    part = book.only(book.part([evening_id]))
    return _with_changes(documents.of_evening(part, evening_id), part)


def _with_changes(data: Data, book: Book) -> Data:
    return data | {"changes": [changes.to_row(one) for one in book.changes.values()]}


def _compact(data: Data) -> bytes:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()


def _objects(data: Data, key: str) -> list[Data]:
    found = data.get(key, [])
    if not isinstance(found, list) or not all(isinstance(one, dict) for one in found):
        raise Refusal(_("“{key}” is missing or of the wrong kind.", key=key))
    return found


def _changes(data: Data, here: Sequence[Book] = ()) -> list[list[Change]]:
    if "changes" not in data:
        from webapp.upgrade.files import changes_of  # seldom needed, so a phone does not wait for it

        return changes_of(data, here)
    if not isinstance(data["changes"], list):
        raise Refusal(_("“{key}” is missing or of the wrong kind.", key="changes"))
    found = []
    for number, row in enumerate(data["changes"], 1):
        try:
            found.append(changes.from_row(row))
        except ValueError as error:
            raise Refusal(_("change {n} in it is damaged. Ask for the file again.", n=number)) from error
    _check_agrees(data, Book.of(found))
    return [found]


def _check_agrees(data: Data, book: Book) -> None:
    """Whoever edits a round in the file would otherwise see the edit quietly dropped."""
    if data.get("format") == BOOK and book.every_evening:
        derived = documents.of_book(book, with_log=False)
    elif isinstance(data.get("id"), str) and data["id"] in book.every_evening:
        derived = documents.of_evening(book, data["id"], with_log=False)
    else:
        derived = {"id": None}
    if not book.has_newer and (place := next(_differences(data, json.loads(json.dumps(derived))), None)) is not None:
        raise Refusal(
            _(
                "it has been edited at “{place}”, and no longer agrees with its changes. Correct the book in the app "
                "instead, or delete the file's “changes” to import it as a separate book.",
                place=place.strip(" ›")[:80],
            )
        )


def _differences(given: Any, derived: Any, place: str = "") -> Iterator[str]:
    if isinstance(given, dict) and isinstance(derived, dict):
        for key in (key for key in derived | given if key not in _NOT_COMPARED):
            yield from _differences(given.get(key), derived.get(key), f"{place} › {key}")
    elif isinstance(given, list) and isinstance(derived, list) and len(given) == len(derived):
        for number, pair in enumerate(zip(given, derived, strict=True), 1):
            yield from _differences(*pair, f"{place} {number}")
    elif given != derived and str(given) != str(derived):
        yield place


def _unzipped(content: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX") and name[-1] != "/"]
            if any(name.endswith("deck.json") for name in names):
                raise Refusal(_("this is a deck. Import it from an evening's menu, under Deck."))
            if len(names) != 1:
                raise Refusal(_("this zip holds {n} files. Unpack it, and import the book's own file.", n=len(names)))
            with archive.open(names[0]) as file:
                return file.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise Refusal(_("this zip is damaged, cut short or locked with a password.")) from error


@contextmanager
def _naming(file_name: str) -> Iterator[None]:
    try:
        yield
    except scoring.InputError as error:
        raise Refusal(f"{file_name}: {wording.faults(error)}") from error
    except Refused as refused:
        raise Refusal(f"{file_name}: {refusal(refused)}") from refused
    except Refusal as error:
        raise Refusal(f"{file_name}: {error.message}") from error
