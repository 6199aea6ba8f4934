"""Every book and evening of a phone as one JSON file, out and back in."""

import json
from typing import Any

from webapp.exchange import book_file, evening_file, fields
from webapp.exchange.fields import get
from webapp.records.copies import BackupCopy
from webapp.words.i18n import _

FORMAT = "marriage-backup"
VERSION = 1


def write(backup: BackupCopy) -> bytes:
    data = {
        "format": FORMAT,
        "version": VERSION,
        "books": [book_file.to_data(book) for book in backup.books],
        "evenings": [evening_file.to_data(evening) for evening in backup.evenings],
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode()


def from_data(data: dict[str, Any]) -> BackupCopy:
    """For use within `fields.at`."""
    fields.check_version(data, VERSION)
    fields.only(data, "format", "version", "books", "evenings")
    books, evenings = [], []
    for number, entry in enumerate(get(data, "books", list), 1):
        with fields.at(_("Book {n}", n=number)):
            if not isinstance(entry, dict):
                raise fields.wrong("books")
            books.append(book_file.from_data(entry))
    for number, entry in enumerate(get(data, "evenings", list), 1):
        with fields.at(_("Evening {n}", n=number)):
            evenings.append(evening_file.from_data(entry))
    return BackupCopy(books, evenings)
