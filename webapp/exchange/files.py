"""Evening, book and backup files as bytes."""

import json

from scoring.formats.json_text import parse_json
from webapp.exchange import backup_file, book_file, evening_file, fields
from webapp.records.copies import BackupCopy, BookCopy, EveningCopy

MAX_BYTES = 30_000_000


def write(copy: EveningCopy | BookCopy) -> bytes:
    data = book_file.to_data(copy) if isinstance(copy, BookCopy) else evening_file.to_data(copy)
    return json.dumps(data, ensure_ascii=False, indent=1).encode()


def read(content: bytes, file_name: str) -> EveningCopy | BookCopy | BackupCopy:
    """Raises `Refusal`, naming the file and the place in it."""
    with fields.at(file_name):
        data = parse_json(content, MAX_BYTES)
        if isinstance(data, dict) and data.get("format") == book_file.FORMAT:
            return book_file.from_data(data)
        if isinstance(data, dict) and data.get("format") == backup_file.FORMAT:
            return backup_file.from_data(data)
        return evening_file.from_data(data)
