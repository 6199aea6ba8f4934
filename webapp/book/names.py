"""What may be a person's name, or a title."""

import unicodedata
from collections.abc import Iterable

import scoring
from webapp.book.refusal import Refused

MAX_PLAYERS = 20
MAX_NAME = 30
MAX_TITLE = 60
MAX_CURRENCY = 8


def short_text(text: str, most: int) -> str:
    """One line, without the control characters that could reorder or hide what follows it."""
    visible = "".join(char for char in " ".join(text.split()) if not is_control(char))
    line = unicodedata.normalize("NFC", visible).strip()
    if len(line) > most:
        raise Refused("too_long", text=line[:most], n=most)
    return line


def person_name(text: str, taken: Iterable[str] = ()) -> str:
    name = short_text(text, MAX_NAME)
    if not scoring.name_key(name):
        raise Refused("no_name")
    if scoring.name_key(name) in map(scoring.name_key, taken):
        raise Refused("same_name", name=name)
    return name


def is_control(char: str) -> bool:
    joiners = "\u200c\u200d"  # Devanagari and emoji are spelt with these
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in joiners
