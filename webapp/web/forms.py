"""Reads what players type, in Latin or Devanagari digits, and refuses what cannot be meant."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import IO

from flask import g, request
from werkzeug.datastructures import FileStorage

import scoring
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

MAX_PLAYERS = 20
MAX_NAME = 30
MAX_TITLE = 60
MAX_CURRENCY = 8
MAX_POINTS = 9999


def field(name: str) -> str:
    return request.form.get(name, "").strip()


def upload(name: str) -> FileStorage:
    if not (file := request.files.get(name)):
        raise Refusal(_("Choose a file first."))
    return file


def form_key() -> str:
    """The same for a form that is sent twice, and different for any other."""
    if "form_key" not in g:
        fields = [(name, value) for name, value in request.form.items(multi=True) if name != "csrf_token"]
        g.form_key = digest((request.path, fields, [_file_digest(file.stream) for file in request.files.values()]))
    return str(g.form_key)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def whole_number(text: str, what: str, most: int, least: int = 0) -> int:
    number = scoring.whole_number(text)
    if number is None or not least <= number <= most:
        message = _(
            "{what}: “{text}” is not a whole number from {least} to {most}.",
            what=what,
            text=text[:20],
            least=least,
            most=most,
        )
        raise Refusal(message)
    return number


def rate(text: str) -> Decimal:
    try:
        return scoring.parse_rate(text)
    except scoring.InputError as error:
        raise Refusal(
            _("The rate “{text}” is not an amount. Write it like 5, 0.25 or 1000.", text=text[:20])
        ) from error


def card(text: str) -> str:
    return str(scoring.parse_card(text))


def short_text(text: str, most: int) -> str:
    """One line, without the control characters that could reorder or hide what follows it."""
    visible = "".join(char for char in " ".join(text.split()) if not _is_control(char))
    line = unicodedata.normalize("NFC", visible).strip()
    if len(line) > most:
        raise Refusal(_("“{text}…” is longer than {n} letters.", text=line[:most], n=most))
    return line


def player_name(text: str, taken: Iterable[str]) -> str:
    name = short_text(text, MAX_NAME)
    if not scoring.fold(name):
        raise Refusal(_("Type the player's name."))
    if scoring.fold(name) in map(scoring.fold, taken):
        raise Refusal(_("Two players are called {name}. Add an initial to one of them.", name=name))
    return name


def player_names(typed: Sequence[str]) -> list[str]:
    if not 2 <= len(typed) <= MAX_PLAYERS:
        raise Refusal(_("A table needs from 2 to {n} players.", n=MAX_PLAYERS))
    names: list[str] = []
    for text in typed:
        names.append(player_name(text, names))
    return names


def _file_digest(stream: IO[bytes]) -> str:
    """By content, because phones call every camera shot image.jpg."""
    content = hashlib.sha256()
    stream.seek(0)
    while chunk := stream.read(1 << 20):
        content.update(chunk)
    stream.seek(0)
    return content.hexdigest()


def _is_control(char: str) -> bool:
    joiners = "\u200c\u200d"  # Devanagari and emoji are spelt with these
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in joiners
