"""A change sets one thing, and never alters."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from webapp.book import names, values
from webapp.book.values import Id

MOST_CHANGES, MOST_PEOPLE = 200_000, 300
"""In one book."""
MONEY_KINDS = frozenset({"round", "rate", "currency", "rules", "ruling", "brought", "payment", "deleted", "answer"})

_MANY = {"person", "evening", "round", "ruling", "payment", "answer", "memo"}
_OF_BOOK, _OF_EITHER = {"person", "answer"}, {"title", "payment", "memo"}
_MOST_PARENTS = 5_000
_MOST_TEXT = 200_000


@dataclass(frozen=True)
class Change:
    """It sets the thing named by `kind`, `evening` and `subject` to the value in `text`.

    Order comes from ids, never from `at`: a change `replaces` the versions of its thing that its device held, and a
    new round, payment or evening comes `after` the latest of its kind.
    """

    id: Id
    kind: str
    evening: Id
    """Empty for what concerns the whole book."""
    subject: Id
    """Empty where an evening or a book has only one thing of the kind."""
    text: str
    replaces: tuple[Id, ...] = ()
    after: tuple[Id, ...] = ()
    at: int = 0
    """Minutes since 1970, by its device's clock."""
    by: str = ""
    step: int = 0
    """How many changes the same tap made before this one."""
    undo: bool = False

    @cached_property
    def value(self) -> Any:
        return values.from_json(self.kind, self.text)

    @property
    def is_none(self) -> bool:
        return self.text == "null"

    @property
    def thing(self) -> tuple[str, Id, Id]:
        return self.kind, self.evening, self.subject

    @property
    def device(self) -> str:
        return self.id.partition("-")[0]

    @property
    def counter(self) -> int:
        """From 1 on each device, so a gap shows. It is 0 for a change that an upgrade made."""
        return int(self.id.rpartition("-")[2])


def digest(*parts: object, size: int = 8) -> str:
    return hashlib.blake2b(values.to_json(parts).encode(), digest_size=size).hexdigest()


def upgraded_id(*origin: object, content: object = None) -> Id:
    """The same on every device. In `replaces`, it stands for every id of this origin, whatever the content."""
    return f"{digest(*origin)}-{'' if content is None else digest(content, size=4)}-0"


def to_row(change: Change) -> list[object]:
    """Plain JSON, as the files hold it."""
    row = [change.id, change.kind, change.evening, change.subject, json.loads(change.text)]
    return [*row, change.replaces, change.after, change.at, change.by, change.step, change.undo]


def from_row(row: Any) -> Change:
    """Raises `ValueError`."""
    if type(row) is not list or [type(one) for one in row[:4] + row[5:]] != [str] * 4 + [list] * 2 + [
        int,
        str,
        int,
        bool,
    ]:
        raise ValueError("not a change")
    return checked(Change(*row[:4], values.to_json(row[4]), tuple(row[5]), tuple(row[6]), *row[7:]))  # type: ignore[call-arg]


def checked(change: Change) -> Change:
    """For whatever comes from another device. Raises `ValueError`."""
    ids = (change.id, *filter(None, (change.evening, change.subject)), *change.replaces, *change.after)
    if len(ids) > _MOST_PARENTS or not all(type(one) is str and values.ID.fullmatch(one) for one in ids):
        raise ValueError("not an id")
    if change.kind in values.KINDS and not _is_in_place(change):
        raise ValueError("out of place")
    if not (0 <= change.at <= values.LAST_MOMENT // 60 and 0 <= change.step <= change.counter):
        raise ValueError("not a moment")
    if any(len(text) > names.MAX_NAME or any(map(names.is_control, text)) for text in (change.kind, change.by)):
        raise ValueError("not a name")
    if len(change.text.encode()) > _MOST_TEXT:
        raise ValueError("too long")
    change.value  # noqa: B018 (reading it checks it)
    return change


def _is_in_place(change: Change) -> bool:
    """Whether it names an evening and a subject just where its kind has them."""
    kind, evening, subject = change.thing
    in_scope = kind in _OF_EITHER or bool(evening) != (kind in _OF_BOOK)
    return in_scope and bool(subject) == (kind in _MANY) and (kind != "evening" or subject == evening)
