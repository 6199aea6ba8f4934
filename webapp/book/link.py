"""What the family's link carries in its fragment. `shell/link.js` reads the standings without Python."""

import base64
import re
import zlib
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from webapp.book import coding, names
from webapp.book.refusal import Refused
from webapp.book.values import LAST_MOMENT, Id

VERSION = 1
MARK = "#b="

_FRAGMENT = re.compile(r"(?:#|%23)b(?:=|%3[Dd])")
_NOT_CODE = re.compile(r"[^A-Za-z0-9_-]")
_BREAKS = re.compile(r"[\s>\u00ad\u200b]+")
"""What mail and web pages put into a long word."""
_FIGURE = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,12})?")
_MOST_STANDINGS, _MOST_TEXT = 60_000, 2_000_000


class Row(NamedTuple):
    """`points` are the evening's, and None for one who is not in it. `balances` are over the book."""

    name: str
    points: int | None
    balances: Sequence[Decimal]


class Standings(NamedTuple):
    """As the sender worked them out, `at` so many minutes since 1970."""

    at: int
    sender: str
    title: str
    currencies: Sequence[str]
    rows: Sequence[Row]


class Link(NamedTuple):
    """`keys` are for the relays. There is no `packet` where not even one evening fits.

    `evening` is the `tag` of the one that it was sent from.
    """

    standings: Standings
    keys: bytes = b""
    packet: bytes = b""
    evening: int = 0


def tag(evening_id: Id) -> int:
    return zlib.crc32(evening_id.encode()) & 0xFFFF


def fragment(link: Link) -> str:
    """It ends in a letter, since chat apps leave a last dash or underscore out of a link."""
    at, sender, title, currencies, rows = link.standings
    lines = [[str(at), sender, title, *currencies]]
    lines += [[name, "" if won is None else str(won), *(f"{one:f}" for one in owed)] for name, won, owed in rows]
    shown = zlib.compress("\n".join(map("\t".join, lines)).encode(), 9)
    body = len(shown).to_bytes(2) + shown + link.evening.to_bytes(2) + bytes([len(link.keys)]) + link.keys
    return MARK + _spelt(coding.framed(VERSION, body + link.packet))


def is_in(text: str) -> bool:
    return bool(_FRAGMENT.search(text))


def read(text: str) -> Link:
    """The last link in a text, or `Refused` with the cause."""
    if not is_in(text):
        raise Refused("no_link")
    rest = text[deque(_FRAGMENT.finditer(text), 1)[0].end() :]
    if len(rest) > _MOST_TEXT:
        raise Refused("packet_too_big")
    mended = _code(_BREAKS.sub("", rest))
    with suppress(Refused):  # the frame's length says where the words after it begin
        return _link(mended[: len(_spelt(_bytes(mended)[: coding.framed_size(_bytes(mended[:8]))]))])
    return _link(_code(rest))


def _link(code: str) -> Link:
    body = coding.unframed(VERSION, data := _bytes(code)[:-1])
    try:
        stop = 2 + int.from_bytes(body[:2])
        start = stop + 3 + body[stop + 2]
        shown = zlib.decompressobj().decompress(body[2:stop], _MOST_STANDINGS).decode()
        if _spelt(data) == code:
            return Link(_standings(shown), body[stop + 3 : start], body[start:], int.from_bytes(body[stop : stop + 2]))
    except (ValueError, IndexError, zlib.error) as error:
        raise Refused("packet_altered") from error
    raise Refused("packet_altered")


def _code(text: str) -> str:
    return _NOT_CODE.split(text, 1)[0]


def _bytes(code: str) -> bytes:
    return base64.urlsafe_b64decode(code[: len(code) - (len(code) % 4 == 1)] + "==")


def _spelt(data: bytes) -> str:
    return base64.urlsafe_b64encode(data + b"\0").decode().rstrip("=")


def _standings(text: str) -> Standings:
    (at, sender, title, *currencies), *lines = cells = [line.split("\t") for line in text.split("\n")]
    if any(len(cell) > 2 * names.MAX_TITLE or any(map(names.is_control, cell)) for line in cells for cell in line):
        raise ValueError("not a name")
    if not 0 <= int(at) <= LAST_MOMENT // 60 or not all(_FIGURE.fullmatch(one) for line in lines for one in line[2:]):
        raise ValueError("not a figure")
    rows = [Row(name, int(won) if won else None, [*map(Decimal, owed)]) for name, won, *owed in lines]
    if any(len(row.balances) != len(currencies) for row in rows):
        raise ValueError("not a table")
    return Standings(int(at), sender, title, currencies, rows)
