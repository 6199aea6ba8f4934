"""Reads JSON as people and their editors save it. Every JSON file that the program takes comes through here."""

import json
import math
import re
import unicodedata
from collections import Counter

from scoring.checks.findings import Finding, InputError, quoted

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_DIGITS = 30

# The closing quote is optional so that a broken file is still scanned only once.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_BRACKET = re.compile(_STRING + r"|[\[\]{}]", re.DOTALL)
_SLIP = re.compile(_STRING + r"|,(?=\s*+[\]}])|[०-९\u00a0\ufeff]", re.DOTALL)
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_QUOTE_LOOKALIKES = frozenset("'‘’“”")


def parse_json(data: bytes, max_bytes: int = MAX_BYTES) -> object:
    """Plain data, in which all text can be printed and all numbers are finite. Otherwise raises `InputError`.

    >>> parse_json('{"expect": 3.0, "maal": [१२,],}'.encode("utf-16"))
    {'expect': 3, 'maal': [12]}
    """
    return parse_json_text(decode_text(data, max_bytes))


def decode_text(data: bytes, max_bytes: int = MAX_BYTES) -> str:
    if len(data) > max_bytes:
        raise _refusal("file_too_large", most=max_bytes // 1_000_000)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise _refusal("not_unicode") from error


def parse_json_text(text: str, first_line: int = 1) -> object:
    """As `parse_json`, for text that starts at `first_line` of its file."""
    text = _SLIP.sub(_mend, text)
    if not text.strip():
        raise _refusal("empty_file")
    _check_depth(text)
    try:
        value = json.loads(text, object_pairs_hook=_object, parse_int=_integer, parse_float=_number)
    except json.JSONDecodeError as error:
        code = "wrong_quotes" if text[error.pos : error.pos + 1] in _QUOTE_LOOKALIKES else "not_json"
        if not text[error.pos :].strip() or error.msg.startswith("Unterminated"):
            code = "json_cut_short"
        raise _refusal(code, line=first_line + error.lineno - 1, column=error.colno) from error
    _check_value(value, "The file")
    return value


def _refusal(code: str, **values: int | str) -> InputError:
    return InputError([Finding(code, values)])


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
            raise _refusal("nested_too_deep", most=MAX_DEPTH)


def _integer(text: str) -> float:
    """One that is too long becomes infinite, to be refused once its key is known."""
    return int(text) if len(text.lstrip("-")) <= MAX_DIGITS else math.inf


def _number(text: str) -> float:
    number = float(text)
    if abs(number) >= 10**MAX_DIGITS:
        return math.inf
    return int(number) if number.is_integer() else number


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, value in pairs:
        _check_value(key, "A key")
        _check_value(value, key)
    entries = dict(pairs)
    if len(entries) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise _refusal("repeated_key", key=_shown(repeated))
    return entries


def _check_value(value: object, key: str) -> None:
    """An object has checked its own entries."""
    if isinstance(value, str):
        if _HALF_A_CHARACTER.search(value):
            raise _refusal("broken_text", key=_shown(key), value=quoted(value))
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise _refusal("endless_number", key=_shown(key), most=MAX_DIGITS)
    elif isinstance(value, list):
        for entry in value:
            _check_value(entry, key)


def _shown(key: str) -> str:
    return key if key.isprintable() and 0 < len(key) <= 40 else quoted(key)
