"""Makes the changes of one tap. They are logged, previewed and undone together."""

from typing import NamedTuple

from webapp.book import values
from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.evening import Evening
from webapp.book.refusal import Missing, Outdated
from webapp.book.values import Id


class Author(NamedTuple):
    """`run` is drawn afresh each time that the app starts, so a cloned or rolled-back device never reuses an id."""

    device: str
    run: str
    by: str = ""
    now: int = 0
    """Seconds since 1970."""


class Tap:
    """`book` is as it stands with the changes `made` so far. `asks` is why the effect must be shown first."""

    def __init__(self, book: Book, author: Author) -> None:
        self.before = self.book = book
        self.author, self.made = author, list[Change]()
        self.asks, self.undoing = "", False
        self.relies_on: set[str] = set()
        """The kinds of change that would make the page that sent this out of date, besides those to the same things."""
        self._counter = max(book.counters.get(author.device, [0]))

    def evening(self, evening_id: Id, *, even_if_ended: bool = False) -> Evening:
        evening = self.book.every_evening.get(evening_id)
        if evening is None or evening.deletion:
            raise Missing("no_table")
        if evening.ended and not even_if_ended:
            raise Outdated("ended")
        return evening

    def add(self, kind: str, evening: Id, value: object, after: tuple[Id, ...] = ()) -> Id:
        """A new thing."""
        key = self._next_id()
        self._make(kind, key if kind == "evening" else evening, key, value, (), after)
        return key

    def set(self, kind: str, evening: Id, value: object, subject: Id = "", after: tuple[Id, ...] = ()) -> None:
        """It replaces every version that this device holds, and so settles any clash between them."""
        thing = self.book.thing(kind, evening, subject)
        if {head.text for head in thing.heads} != {values.to_json(value)} if thing else value is not None:
            self._make(kind, evening, subject, value, tuple(head.id for head in thing.heads) if thing else (), after)

    def _next_id(self) -> Id:
        return f"{self.author.device}-{self.author.run}-{self._counter + len(self.made) + 1}"

    def _make(
        self, kind: str, evening: Id, subject: Id, value: object, old: tuple[Id, ...], after: tuple[Id, ...]
    ) -> None:
        at, text = min(max(self.author.now, 0), values.LAST_MOMENT) // 60, values.to_json(value)
        change = Change(
            self._next_id(), kind, evening, subject, text, old, after, at, self.author.by, len(self.made), self.undoing
        )
        change.value  # noqa: B018 (what cannot be read back is never stored)
        self.made.append(change)
        self.book = self.book.plus([change])
