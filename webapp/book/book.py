"""A set of changes, and the people, evenings and payments that they come to. Merging two books is set union."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import scoring
from webapp.book.changes import MOST_CHANGES, MOST_PEOPLE, Change
from webapp.book.evening import Evening, has_arrived
from webapp.book.figures import Scorer
from webapp.book.lineage import Answers, Lineage
from webapp.book.people import People, people_of
from webapp.book.refusal import Refused
from webapp.book.things import Thing, Things, counted, lineage_of
from webapp.book.values import KINDS, Id, Payment

_NOTHING = Things()


class Paid(NamedTuple):
    """A payment that counts: for one evening or, with none, over the whole book."""

    id: Id
    evening: Id
    payment: Payment
    change: Change


class Book:
    """It never alters: `plus` gives a new one. `changes` are in the order in which they reached this device."""

    def __init__(self, scorer: Scorer | None = None) -> None:
        self.scorer = scorer or Scorer()
        self.changes: Mapping[Id, Change] = {}
        self.things: Mapping[Id, Things] = {}
        """By evening. Those of the book as a whole are under the empty id."""
        self._derived: dict[Id, Evening] = {}
        """Shared with the books that follow from this one, so that a change derives only its own evening again."""

    @classmethod
    def of(cls, changes: Iterable[Change], scorer: Scorer | None = None) -> Self:
        return cls(scorer).plus(changes)

    def plus(self, changes: Iterable[Change]) -> Self:
        held, new = dict(self.changes), dict[Id, list[Change]]()
        for change in changes:
            if (known := held.get(change.id)) is None:
                held[change.id] = change
                new.setdefault(change.evening, []).append(change)
            elif (known.thing, known.text) != (change.thing, change.text):
                raise Refused("altered_change")
        if not new:
            return self
        if len(held) > MOST_CHANGES:
            raise Refused("too_many_changes", n=MOST_CHANGES)
        book = type(self)(self.scorer)
        book.changes, book._derived = held, self._derived
        book.things = {**self.things, **{key: self.of_evening(key).plus(added) for key, added in new.items()}}
        if len(book.of_evening("").all("person")) > MOST_PEOPLE:
            raise Refused("too_many_people", n=MOST_PEOPLE)
        return book

    def only(self, changes: Iterable[Change]) -> Self:
        """What some of its changes come to."""
        return self.of(changes, self.scorer)

    def of_evening(self, evening_id: Id) -> Things:
        return self.things.get(evening_id, _NOTHING)

    def thing(self, kind: str, evening: Id = "", subject: Id = "") -> Thing | None:
        return self.of_evening(evening).all(kind).get(subject)

    @property
    def title(self) -> str:
        return self.of_evening("").value("title") or ""

    @cached_property
    def answers(self) -> Answers:
        given = self.of_evening("").all("answer")
        return Answers({key: thing.current.value for key, thing in given.items() if not thing.current.is_none})

    @cached_property
    def people(self) -> People:
        return people_of(self.of_evening("").all("person"), self.answers, self.played_together)

    def played_together(self, one: Id, other: Id) -> bool:
        plays = (thing.current.text for things in self.things.values() for thing in things.all("round").values())
        return any(f'"{one}"' in text and f'"{other}"' in text for text in plays)

    @cached_property
    def evening_lineage(self) -> Lineage:
        """It has every evening that the book has heard of. The day orders only those begun unaware of each other."""
        things = {key: thing for key in self.things if key and (thing := self.thing("evening", key, key))}
        return lineage_of(things, {key: thing.current.text for key, thing in things.items()})

    @cached_property
    def every_evening(self) -> dict[Id, Evening]:
        """Oldest first, the deleted ones too."""
        found, waiting = {}, dict[Id, int]()
        for key in self.evening_lineage.order:
            if has_arrived(things := self.things[key], key):
                old, inputs = self._derived.get(key), (things, self.people, self.answers.given, waiting)
                if old is None or (old.things, old.people, old.answers.given, old.waiting) != inputs:
                    old = self._derived[key] = Evening(key, things, self.people, self.answers, waiting, self.scorer)
                found[key] = old
                waiting = old.carried_on if _counts(old) else waiting
        return found

    @cached_property
    def evenings(self) -> list[Evening]:
        """Oldest first."""
        return [one for one in self.every_evening.values() if not one.deletion]

    @cached_property
    def counted_evenings(self) -> list[Evening]:
        """With those that were deleted but left their money in the book."""
        return list(filter(_counts, self.every_evening.values()))

    @cached_property
    def payment_things(self) -> dict[Id, Thing]:
        return {key: thing for things in self.things.values() for key, thing in things.all("payment").items()}

    @cached_property
    def payment_lineage(self) -> Lineage:
        return lineage_of(self.payment_things)

    @cached_property
    def payment_doubles(self) -> list[list[Id]]:
        return self.payment_lineage.doubles(self._payment_marks, self.answers)

    @cached_property
    def payments(self) -> list[Paid]:
        """Oldest first."""
        hidden = {one for group in self.payment_doubles for one in group if one != counted(group, self.payment_things)}
        return [paid for key in self.payment_lineage.order if key not in hidden and (paid := self.paid(key))]

    def paid(self, payment_id: Id) -> Paid | None:
        """None if it was taken back, or went with its evening."""
        change = self.payment_things[payment_id].current
        evening = self.every_evening.get(change.evening)
        if change.is_none or (change.evening and not (evening and _counts(evening))):
            return None
        made: Payment = change.value
        payer, payee, currency = (
            self.people[made.payer].id,
            self.people[made.payee].id,
            scoring.currency_key(made.currency),
        )
        return Paid(payment_id, change.evening, made._replace(payer=payer, payee=payee, currency=currency), change)

    def covered(self, paid: Paid) -> list[Id]:
        """The evenings that a payment over the whole book may include."""
        order, last = self.evening_lineage.order, paid.payment.covers
        return order[: order.index(last) + 1] if not paid.evening and last in order else []

    @cached_property
    def counters(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for key in self.changes:
            device, _run, counter = key.split("-")
            if counter != "0":
                found.setdefault(device, set()).add(int(counter))
        return found

    @cached_property
    def lacks_part(self) -> bool:
        """Whether changes are known to be missing, so that the balances over the book cannot be trusted."""
        if len(self.every_evening) < len(self.things.keys() - {""}):
            return True
        if any(len(counters) < max(counters) for counters in self.counters.values()):
            return True
        named = (one for change in self.changes.values() for one in (*change.after, *change.replaces))
        subjects = {change.subject for change in self.changes.values()}
        return any(one not in self.changes and one not in subjects and not one.endswith("-0") for one in named)

    @cached_property
    def has_newer(self) -> bool:
        """Whether it holds changes that only a later version understands. They are kept, and passed on."""
        return any(kind not in KINDS for things in self.things.values() for kind in things.by_kind)

    def part(self, evening_ids: Iterable[Id]) -> list[Change]:
        """These evenings, with enough of the rest for another device to know its book and see what is left out."""
        wanted = {"", *evening_ids}
        for later, earlier in pairwise(reversed(self.every_evening.values())):
            if later.id in wanted and later.waiting:  # its first winner is paid a foul from before
                wanted.add(earlier.id)
        last = {device: max(counters) for device, counters in self.counters.items()}
        return [
            one
            for one in self.changes.values()
            if one.evening in wanted or one.kind == "evening" or one.counter == last.get(one.device)
        ]

    def _payment_marks(self, payment_id: Id) -> list[Hashable]:
        """Equal sums are one payment only if they may be for the same evening."""
        if (paid := self.paid(payment_id)) is None:
            return []
        return [(paid.payment[:4], key) for key in ([paid.evening] if paid.evening else ["", *self.covered(paid)])]


def _counts(evening: Evening) -> bool:
    return evening.deletion is None or evening.deletion.keeps_money
