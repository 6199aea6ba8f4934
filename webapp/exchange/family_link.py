"""Fits a book into the family's link, and takes one out of a link or its file."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from webapp.book import link, packet, statements
from webapp.book.book import Book
from webapp.book.changes import Change
from webapp.book.evening import Evening
from webapp.book.link import Link, Row, Standings
from webapp.book.refusal import Refused
from webapp.book.values import Id
from webapp.store.inbox import Parcel
from webapp.words import dates, people

MOST_IN_MESSAGE, MOST_IN_QR_CODE = 2_000, 1_000
MOST_IN_LINK = 1_800
"""The post's last lines give way to a link that holds the whole book, or its one evening."""

_LEAST_A_CHANGE = 2
"""Characters. It spares a large book from being packed only to find that it does not fit."""


class Fitted(NamedTuple):
    """`evenings` is how many of the book's it holds."""

    address: str
    evenings: int
    is_whole: bool


class Maker(NamedTuple):
    """Links to one book, sent from one of its evenings. `site` is the address before the fragment."""

    site: str
    book: Book
    evening: Evening
    at: int
    sender: str
    keys: bytes

    def whole(self) -> str:
        return self._address(self._standings(), _packed(self.book, tuple(self.book.every_evening)))

    def within(self, most: int, spare: int = MOST_IN_LINK) -> Fitted:
        """The whole book, or else this evening and as many of the newest as fit in `spare`.

        Part of an evening would give wrong totals, so none is sent.
        """
        book, standings = self.book, self._standings()
        order = tuple(dict.fromkeys([self.evening.id, *reversed(book.every_evening)]))

        def address(count: int) -> str:
            sent = order[:count] if count < len(order) else tuple(book.every_evening)
            room = most if count in (1, len(order)) else min(most, spare)
            if len(_changes(book, sent)) * _LEAST_A_CHANGE > room:
                return ""
            return found if len(found := self._address(standings, _packed(book, sent))) <= room else ""

        if found := address(len(order)):
            return Fitted(found, len(book.evenings), True)
        if count := bisect_left(range(1, len(order)), True, key=lambda count: not address(count)):
            return Fitted(address(count), sum(not book.every_evening[one].deletion for one in order[:count]), False)
        while len(found := self._address(standings, b"")) > most and standings.rows:
            standings = standings._replace(rows=standings.rows[:-1])
        return Fitted(found, 0, False)

    def _address(self, standings: Standings, packed: bytes) -> str:
        return self.site + link.fragment(Link(standings, self.keys, packed, link.tag(self.evening.id)))

    def _standings(self) -> Standings:
        """Balances over part of a book would mislead, so then there are only the evening's points."""
        book, evening = self.book, self.evening
        balances = {} if book.lacks_part or book.has_newer else statements.balances(book)
        points = {one.id: evening.points.get(one.id, 0) for one in evening.players}
        shown = dict.fromkeys(
            [*sorted(points, key=lambda one: -points[one]), *(k for r in balances.values() for k in r)]
        )
        rows = [
            Row(people.names(book, one), points.get(one), [row.get(one, Decimal(0)) for row in balances.values()])
            for one in shown
        ]
        return Standings(self.at, self.sender, book.title or dates.evening_title(evening), list(balances), rows)


def parcel_of(opened: Link) -> Parcel:
    if not opened.packet:
        raise Refused("only_standings")
    changes, (at, sender, *_rest) = packet.unpack(opened.packet), opened.standings
    evening = next((one.evening for one in changes if link.tag(one.evening) == opened.evening), "")
    return Parcel([changes], {"from": sender, "at": at, "keys": opened.keys.hex(), "evening": evening})


def from_text(text: str) -> Parcel:
    """A link, a chat message that holds one, or the file for a book that does not fit."""
    return parcel_of(link.read(text))


@lru_cache(maxsize=8)
def _packed(book: Book, evening_ids: Sequence[Id]) -> bytes:
    return packet.pack(_changes(book, evening_ids))


def _changes(book: Book, evening_ids: Sequence[Id]) -> list[Change]:
    """An older version's log is long, and moves no money."""
    is_whole = len(evening_ids) == len(book.every_evening)
    return [one for one in (book.changes.values() if is_whole else book.part(evening_ids)) if one.kind != "memo"]
