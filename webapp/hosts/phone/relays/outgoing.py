"""What the relays should hold under one key, and the events that this phone has yet to make for that."""

from collections.abc import Iterator, Sequence, Set
from itertools import count
from typing import NamedTuple

from webapp.book.changes import Change
from webapp.hosts.phone.relays import messages
from webapp.hosts.phone.relays.circle import Circle
from webapp.hosts.phone.relays.messages import Head
from webapp.store.relays import Event

_SMALL_PAGE, _LARGE_PAGE = 16, 512
"""In changes. A round sends its small page again; a book that is already long goes in large ones."""
_BACKDATED = 86_400
"""Relays refuse events from the future, and a phone set to the wrong zone is up to a day ahead."""
_OLDEST = 2 * 365 * 86_400
"""They refuse those from long ago too: strfry, from three years."""


class Draft(NamedTuple):
    slot: str
    created_at: int
    text: str


class Channel:
    """A book's events under one link's key. Once that link is replaced, or this phone stops, only saying so is left."""

    def __init__(self, circle: Circle, key: str, now: int) -> None:
        self.circle, self.key, self.now, self.topic = circle, key, now, messages.topic(key)
        self.is_open = any(one.key == key for one in circle.open_keys)
        self.is_live = self.is_open and not circle.is_paused
        held = circle.held(key)
        self._own = {event.slot: event for event in held if event.author == circle.own}
        self.events = [event for event in held if self._is_wanted(event)]
        self.is_whole = not circle.kept.book.lacks_part
        """It is cleared if a change is too large for any event."""

    def filter(self) -> dict[str, object]:
        """It names the authors, so an outsider's events are not even fetched."""
        wanted = {"kinds": [messages.KIND], "authors": sorted(self.circle.trusted), "#b": [self.topic]}
        if self.is_live:
            return wanted
        return wanted | {"#d": sorted({self._place(["head"])[0], *(event.slot for event in self.events)})}

    def head(self) -> Draft | None:
        circle = self.circle
        closed = sorted(messages.topic(one.key) for one in circle.keys if one.closed)
        if not circle.speaks or not (self.is_open or (self.topic in closed and not self.events)):
            return None
        last = circle.last_head(circle.own)
        head = Head(last.serial + 1 if last else 1, circle.words[circle.own], closed, circle.is_paused)
        slot, created_at = self._place(["head"])
        if last and slot in self._own and circle.heads[self._own[slot]][1:] == last[1:] == head[1:]:
            return None
        return Draft(slot, created_at, messages.of_head(head))

    def pages(self) -> Iterator[Draft]:
        """Those with a change that no trusted phone's event has, so that what arrives is not sent back."""
        if self.is_live and self.circle.speaks:
            changes = list(self.circle.kept.book.changes.values())
            covered = {key for event in self.events for key in event.changes.split()}
            for start in range(0, len(changes), _LARGE_PAGE):
                yield from self._pages(changes, covered, start, _LARGE_PAGE)

    def _pages(self, changes: Sequence[Change], covered: Set[str], start: int, size: int) -> Iterator[Draft]:
        page = changes[start : start + size]
        if not (new := sum(one.id not in covered for one in page)):
            return
        if (size <= _SMALL_PAGE or new > _SMALL_PAGE) and len(text := messages.of_changes(page)) <= messages.MOST_TEXT:
            yield Draft(*self._place([start, size], {one.id for one in page}), text)
        elif size > 1:
            for half in (start, start + size // 2):
                yield from self._pages(changes, covered, half, size // 2)
        else:
            self.is_whole = False

    def _place(self, name: Sequence[object], ids: Set[str] = frozenset()) -> tuple[str, int]:
        """An event replaces an older one only if it has all its changes, and can be dated after it."""
        slots = (messages.slot(self.key, self.circle.kept.device, *name, attempt) for attempt in count())
        earliest = max(self.now - _BACKDATED, 1)
        while old := self._own.get(slot := next(slots)):
            if not self._is_misdated(old) and ids >= set(old.changes.split()):
                return slot, max(earliest, old.created_at + 1)
        return slot, earliest

    def _is_misdated(self, event: Event) -> bool:
        """The clock has been far out, then or now. Relays may have refused it, so what it holds is sent afresh."""
        is_timely = self.now - _OLDEST < event.created_at <= max(self.now, _BACKDATED)
        return event.author == self.circle.own and not is_timely

    def _is_wanted(self, event: Event) -> bool:
        head = self.circle.heads.get(event)
        if self._is_misdated(event):
            return False
        if not self.is_open:
            return head is not None and self.topic in head.closed
        return self.is_live or (head is not None and head.stopped and event.author == self.circle.own)
