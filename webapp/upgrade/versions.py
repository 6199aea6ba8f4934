"""Makes changes whose ids are the same on every device, and which replace the states that the older log tells of."""

from collections.abc import Iterable, Sequence
from typing import Self

from webapp.book import values
from webapp.book.changes import Change, upgraded_id
from webapp.book.values import Id
from webapp.upgrade.older import Logged

_MOST_REPLACED = 1_000


class History:
    """The states that a thing has been in: its first, and one after each entry that touched it.

    A state is named by the entry alone, so a newer copy can replace it without knowing what it held.
    """

    def __init__(self, name: Sequence[object], entries: Iterable[Logged] = ()) -> None:
        self.states = [upgraded_id(*name, uid) for uid in dict.fromkeys(("", *(one.uid for one in entries)))]

    def over(self, *earlier: "History") -> Self:
        """It also replaces every state of these."""
        self.states[:0] = [state for history in earlier for state in history.states]
        return self

    def version(self, kind: str, evening: Id, subject: Id, value: object, after: Iterable[Id] = ()) -> Change:
        """Of the latest state. Copies that hold it differently give rivals, which the book asks about."""
        body = kind, evening, subject, values.to_json(value), tuple(self.states[-_MOST_REPLACED:-1]), tuple(after)
        return Change(f"{self.states[-1].partition('-')[0]}-{upgraded_id(content=body).partition('-')[2]}", *body)


def told(log: Iterable[Logged], *kinds: str) -> list[Logged]:
    return [one for one in log if one.about in kinds]


def by_time(*logs: Iterable[Logged]) -> list[Logged]:
    return sorted((one for log in logs for one in log), key=lambda one: one.at)
