"""Takes checked values out of an imported file, and says where in it a fault lies."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, TypeVar

import scoring
from webapp.book.refusal import Refused
from webapp.words import refusals, wording
from webapp.words.i18n import _

Value = TypeVar("Value")

_UID = re.compile(r"[\w-]{0,64}", re.ASCII)


class Fault(Refused):
    """`why` is in the player's language."""

    def __init__(self, why: str) -> None:
        super().__init__("bad_file", why=why)


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except scoring.InputError as error:
        raise Fault(f"{place}: {wording.faults(error)}") from error
    except Refused as refused:
        raise Fault(f"{place}: {refusals.refusal(refused)}") from refused


def only(data: object, *keys: str) -> dict[str, Any]:
    if not isinstance(data, dict) or not set(data) <= set(keys):
        raise Fault(_("expected an object with only these keys: {keys}.", keys=", ".join(keys)))
    return data


def get(data: Mapping[str, object], key: str, kind: type[Value], default: Value | None = None) -> Value:
    value = default if data.get(key) is None else data[key]
    if not isinstance(value, kind):
        raise wrong(key)
    return value


def wrong(key: str) -> Fault:
    return Fault(_("“{key}” is missing or of the wrong kind.", key=key))


def count(value: object, key: str, most: int) -> int:
    number = scoring.whole_number(value)
    if number is None or not 0 <= number <= most:
        raise wrong(key)
    return number


def uid(data: Mapping[str, object]) -> str:
    """Empty in a file from before there were ids."""
    text = get(data, "id", str, "")
    if not _UID.fullmatch(text):
        raise wrong("id")
    return text


def check_distinct(uids: Iterable[str]) -> None:
    if len(given := list(filter(None, uids))) > len(set(given)):
        raise Fault(_("two of its entries have the same “id”. Remove the id from one that was copied."))


def day(text: str) -> date:
    try:
        return date.fromisoformat(scoring.fold(text))
    except ValueError as error:
        raise Fault(_("the day must be written like 2026-10-21.")) from error


def moment(data: Mapping[str, object]) -> datetime:
    try:
        when = datetime.fromisoformat(get(data, "at", str))
    except ValueError as error:
        raise wrong("at") from error
    if when.tzinfo is None or not 1970 <= when.year <= 8000:
        raise wrong("at")
    return when
