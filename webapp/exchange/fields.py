"""Takes checked values out of an imported file, and says where in it a fault lies."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any, TypeVar

import scoring
from webapp.game.refusal import Refused
from webapp.records.table import new_uid
from webapp.web.refusal import Refusal
from webapp.words import actions, wording
from webapp.words.i18n import _

Value = TypeVar("Value")

_UID = re.compile(r"[\w-]{1,64}", re.ASCII)


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except scoring.InputError as error:
        raise Refusal(f"{place}: {wording.faults(error)}") from error
    except Refused as refused:
        raise Refusal(f"{place}: {actions.refusal(refused)}") from refused
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal.message}") from refusal


def only(data: object, *keys: str) -> dict[str, Any]:
    if not isinstance(data, dict) or not set(data) <= set(keys):
        raise Refusal(_("expected an object with only these keys: {keys}.", keys=", ".join(keys)))
    return data


def get(data: Mapping[str, object], key: str, kind: type[Value], default: Value | None = None) -> Value:
    value = default if data.get(key) is None else data[key]
    if not isinstance(value, kind):
        raise wrong(key)
    return value


def wrong(key: str) -> Refusal:
    return Refusal(_("“{key}” is missing or of the wrong kind.", key=key))


def count(value: object, key: str, most: int) -> int:
    number = scoring.whole_number(value)
    if number is None or not 0 <= number <= most:
        raise wrong(key)
    return number


def uid(data: Mapping[str, object]) -> str:
    """A file from before there were ids gets new ones."""
    text = get(data, "id", str, new_uid())
    if not _UID.fullmatch(text):
        raise wrong("id")
    return text


def check_distinct(uids: list[str]) -> None:
    if len(set(uids)) < len(uids):
        raise Refusal(_("two of its entries have the same “id”. Remove the id from one that was copied."))


def check_version(data: Mapping[str, object], version: int) -> None:
    if scoring.whole_number(data.get("version")) != version:
        found = ascii(data.get("version"))[:20]
        raise Refusal(_("its version is {found}, but this program reads version {n}.", found=found, n=version))


def day(text: str) -> date:
    try:
        return date.fromisoformat(scoring.fold(text))
    except ValueError as error:
        raise Refusal(_("the day must be written like 2026-10-21.")) from error


def moment(data: Mapping[str, object]) -> datetime:
    try:
        when = datetime.fromisoformat(get(data, "at", str))
    except ValueError as error:
        raise wrong("at") from error
    if when.tzinfo is None or not 1970 <= when.year <= 9000:
        raise wrong("at")
    return when
