"""Reads what players type, in Latin or Devanagari digits, and refuses what cannot be meant."""

import hashlib
import re
from decimal import Decimal
from typing import IO

from flask import g, request
from werkzeug.datastructures import FileStorage

import scoring
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

MAX_POINTS = 9999

_OWN_PATH = re.compile(r"(/[\w-]+)+/?")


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


def plain(amount: Decimal) -> str:
    """As a field takes it."""
    return f"{amount:f}"


def own_path(text: str, otherwise: str) -> str:
    """A place to go back to, which can only be one of our pages."""
    return text if _OWN_PATH.fullmatch(text) else otherwise


def _file_digest(stream: IO[bytes]) -> str:
    """By content, because phones call every camera shot image.jpg."""
    content = hashlib.sha256()
    stream.seek(0)
    while chunk := stream.read(1 << 20):
        content.update(chunk)
    stream.seek(0)
    return content.hexdigest()
