"""What the family's link carries in its fragment. `shell/link.js` reads the standings without Python."""

import base64
import re
import zlib
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from webapp.book import coding, names
from webapp.book.refusal import Refused
from webapp.book.values import LAST_MOMENT

VERSION = 1
MARK = "#b="

_FRAGMENT = re.compile(r"(?:#|%23)b=([A-Za-z0-9_-]*)")
_FIGURE = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,12})?")
_MOST_STANDINGS = 60_000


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
    """`keys` are for the relays. There is no `packet` where not even one evening fits."""

    standings: Standings
    keys: bytes = b""
    packet: bytes = b""


def fragment(link: Link) -> str:
    """It ends in a letter, since chat apps leave a last dash or underscore out of a link."""
    at, sender, title, currencies, rows = link.standings
    lines = [[str(at), sender, title, *currencies]]
    lines += [[name, "" if won is None else str(won), *(f"{one:f}" for one in owed)] for name, won, owed in rows]
    shown = zlib.compress("\n".join(map("\t".join, lines)).encode(), 9)
    body = len(shown).to_bytes(2) + shown + bytes([len(link.keys)]) + link.keys + link.packet
    return MARK + _spelt(coding.framed(VERSION, body))


def is_in(text: str) -> bool:
    return bool(_FRAGMENT.search(text))


def read(text: str) -> Link:
    """The last link in a text, or `Refused` with the cause."""
    if not (found := _FRAGMENT.findall(text)):
        raise Refused("no_link")
    code = found[-1]
    data = base64.urlsafe_b64decode(code[: len(code) - (len(code) % 4 == 1)] + "==")[:-1]
    body = coding.unframed(VERSION, data)
    try:
        stop = 2 + int.from_bytes(body[:2])
        start = stop + 1 + body[stop]
        shown = zlib.decompressobj().decompress(body[2:stop], _MOST_STANDINGS).decode()
        if _spelt(data) == code:
            return Link(_standings(shown), body[stop + 1 : start], body[start:])
    except (ValueError, IndexError, zlib.error) as error:
        raise Refused("packet_altered") from error
    raise Refused("packet_altered")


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
