"""Count my hand: one hand, with no evening. It moves no money, so its changes are not actions and are not logged."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from scoring import Card, Rules
from webapp.game import counting, ledger
from webapp.game.editing import Seat
from webapp.book.refusal import Missing, Refused
from webapp.records.hand import Hand, ReadPhoto
from webapp.records.table import Entry, Table, TablePlayer, TableRound
from webapp.store import scratch
from webapp.store.database import Db
from webapp.store.scratch import Scratch

NEW = 0
"""The id of a count that has not been begun."""


@dataclass(frozen=True)
class OwnCount:
    """One request about one count. A new count has the rules of `evening`, the phone's latest.

    Each change gives the count's id. `key` is the same only for a request that is sent again.
    """

    db: Db
    device: str
    key: str
    id: int
    evening: Table | None

    def seat(self) -> Seat:
        return _seat(self._find())

    def jpeg(self, photo_id: int) -> bytes | None:
        return scratch.jpeg(self.db, self._find(), photo_id)

    def edit(self, change: Callable[[Seat], Hand | None]) -> int:
        return self._change(lambda count: replace(count, hand=change(_seat(count))))

    def add_photo(self, read: ReadPhoto, *, second: bool) -> int:
        def change(count: Scratch) -> Scratch:
            seat = _seat(count)
            if second and any(scratch.jpeg(self.db, count, photo.id) == read.jpeg for photo in seat.hand.photos):
                raise Refused("same_photo")
            photo_id = scratch.add_photo(self.db, count, read.jpeg)
            return replace(count, hand=seat.with_photo(photo_id, read, second=second))

        return self._change(change)

    def set_tiplu(self, tiplu: Card) -> int:
        def change(count: Scratch) -> Scratch:
            entry = _seat(count).entry
            changed = count.tiplu not in (None, tiplu)
            return replace(count, tiplu=tiplu, hand=(counting.unconfirmed(entry, "tiplu") if changed else entry).hand)

        if tiplu.is_printed_joker:
            raise Refused("joker_tiplu")
        return self._change(change)

    def set_rules(self, rules: Rules) -> int:
        return self._change(lambda count: replace(count, rules=rules))

    def _find(self) -> Scratch:
        last = scratch.of_device(self.db, self.device)
        if self.id == NEW:
            return Scratch(ledger.rules_for(self.db, self.evening) if self.evening else last.rules if last else Rules())
        if last is None or last.id != self.id:
            raise Missing("no_count")
        return last

    def _change(self, change: Callable[[Scratch], Scratch]) -> int:
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            last = scratch.of_device(self.db, self.device)
            if last and last.request_key == self.key:
                return last.id
            count = self._find()
            count = count if count.id else scratch.begin(self.db, self.device, count.rules)
            scratch.save(self.db, replace(change(count), request_key=self.key))
            return count.id


def _seat(count: Scratch) -> Seat:
    """The hand is counted as that of a seen player who has not won."""
    entry = Entry(TablePlayer(0, ""), "seen", hand=count.hand)
    return Seat(TableRound(0, "open", (entry,), count.tiplu, id=count.id), entry, count.rules)
