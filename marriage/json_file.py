"""Reads a small JSON file as people and their editors save it."""

import json
import re
import unicodedata
from pathlib import Path

MAX_BYTES = 1_000_000
MAX_DEPTH = 20

# The closing quote is optional so that a broken file is still scanned only once.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_BRACKET = re.compile(_STRING + r"|[\[\]{}]", re.DOTALL)
_SLIP = re.compile(_STRING + r"|,(?=\s*+[\]}])|[०-९\u00a0\ufeff]", re.DOTALL)


class FileError(ValueError):
    """Why a file cannot be read as JSON."""


class _Key(str):
    """Equal only to itself, so that a key typed twice is kept twice, to be reported rather than overwritten."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__


def read_json(path: Path) -> object:
    text = _SLIP.sub(_mend, _decode(_read(path)))
    if not text.strip():
        raise FileError("The file is empty.")
    _check_depth(text)
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: {_Key(key): value for key, value in pairs})
    except json.JSONDecodeError as error:
        hint = " Use straight double quotes." if text[error.pos : error.pos + 1] in set("'‘’“”") else ""
        raise FileError(f"Not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.{hint}") from error
    except ValueError as error:
        raise FileError("A number has thousands of digits.") from error


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(f"The file cannot be opened: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise FileError(f"The file is over {MAX_BYTES // 1_000_000} MB, which is too big for a round.")
    return data


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise FileError("The file is not UTF-8 or UTF-16 text. A round is a JSON file, saved as UTF-8.") from error


def _mend(match: re.Match[str]) -> str:
    """Mends what has only one meaning outside a string. Nothing moves, so errors keep their line and column."""
    found = match[0]
    if found.startswith('"'):
        return found
    return str(unicodedata.digit(found)) if found.isdigit() else " "


def _check_depth(text: str) -> None:
    depth = 0
    for match in _BRACKET.finditer(text):
        depth += (match[0] in ("[", "{")) - (match[0] in ("]", "}"))
        if depth > MAX_DEPTH:
            raise FileError(f"Brackets are nested over {MAX_DEPTH} deep, which no round needs.")
