"""What an event holds once it is decrypted, and the names that come from a link's key. See docs/relays.md."""

import base64
import hmac
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from webapp.book import names, packet
from webapp.book.changes import Change
from webapp.hosts.phone.relays.trust import Word

VERSION = 1
KIND = 30078
MOST_TEXT = 40_960
"""NIP-44 makes this 54,704 characters, and pads anything longer to over 64 KB."""
MOST_VERSION = 2**40

_PUBLIC_KEY = re.compile("[0-9a-f]{64}")


class Head(NamedTuple):
    """All that a phone has to say besides its changes. `closed` has the topics of the links that it has replaced."""

    serial: int
    phones: Mapping[str, Word]
    closed: Sequence[str]
    stopped: bool


def cipher(key: str) -> str:
    return _derived(key, "cipher")


def topic(key: str) -> str:
    return _derived(key, "topic")[:32]


def slot(key: str, *name: object) -> str:
    return _derived(key, " ".join(map(str, ("slot", *name))))[:32]


def of_changes(changes: Sequence[Change]) -> str:
    return _text({"packet": base64.b64encode(packet.pack(changes)).decode()})


def of_head(head: Head) -> str:
    return _text(head._asdict())


def read(text: str) -> Head | list[Change]:
    """Raises `ValueError`, or the packet's `Refused`."""
    try:
        data = json.loads(text)
        if data["v"] != VERSION:
            raise ValueError("another version")
        return packet.unpack(base64.b64decode(data["packet"])) if "packet" in data else _head(data)
    except (TypeError, KeyError, AttributeError, RecursionError) as error:
        raise ValueError("not a message") from error


def _head(data: Any) -> Head:
    phones = {phone: Word(*word) for phone, word in data["phones"].items()}
    for phone, word in phones.items():
        if not _PUBLIC_KEY.fullmatch(phone) or tuple(map(type, word)) != (int, bool, str):
            raise ValueError("not a phone")
        if not 0 < word.version <= MOST_VERSION or word.name != plain_name(word.name):
            raise ValueError("not a word")
    if (type(data["serial"]), type(data["stopped"])) != (int, bool):
        raise ValueError("not a head")
    return Head(data["serial"], phones, sorted(map(str, data["closed"])), data["stopped"])


def plain_name(name: str) -> str:
    return "".join(letter for letter in name[: 2 * names.MAX_NAME] if not names.is_control(letter))


def _text(fields: Mapping[str, object]) -> str:
    return json.dumps({"v": VERSION, **fields}, separators=(",", ":"))


def _derived(key: str, purpose: str) -> str:
    return hmac.new(bytes.fromhex(key), f"marriage-scorer {purpose}".encode(), "sha256").hexdigest()
