"""What one evening's changes come to: its rounds in order, their terms and fouls, and the totals."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

import scoring
from scoring import Rules
from webapp.book import seating, values
from webapp.book.changes import Change, digest
from webapp.book.figures import Owed, Result, Scorer
from webapp.book.lineage import Answers
from webapp.book.people import People, Person
from webapp.book.things import Things, counted, lineage_of, undone_before_upgrade
from webapp.book.values import Deletion, Id, Play, Ruling, Seats

TERMS = ("rate", "currency", "rules")
_NEEDED = ("seats", *TERMS)


class Terms(NamedTuple):
    rate: Decimal
    currency: str
    rules: Rules


class Round(NamedTuple):
    """One that was removed keeps its number, and has no results. `owed` are the earlier fouls paid to its winner."""

    id: Id
    number: int
    change: Change
    terms: Terms
    owed: Owed
    results: tuple[Result, ...]

    @property
    def play(self) -> Play:
        play: Play = self.change.value
        return play


class Foul(NamedTuple):
    """One of the last round, which has no next winner to go to."""

    round: Round
    person: Id
    fouls: int
    ruling: Ruling | None


def has_arrived(things: Things, evening_id: Id) -> bool:
    """A link that is too short for the whole book only names the evenings that it leaves out."""
    return bool(things.value("evening", evening_id)) and all(things.value(kind) for kind in _NEEDED)


class Evening:
    """People are given by the `id` of their `Person`, except inside a `Play`. `waiting` are fouls carried to it."""

    def __init__(
        self, id_: Id, things: Things, people: People, answers: Answers, waiting: Mapping[Id, int], scorer: Scorer
    ) -> None:
        self.id, self.things, self.people, self.answers, self.waiting = id_, things, people, answers, waiting
        self._scorer = scorer
        self.day: date = things.value("evening", id_)
        self.title: str = things.value("title") or ""
        self.ended = bool(things.value("ended"))
        self.coin: Decimal = things.value("coin") or Decimal(0)
        self.lineage = lineage_of(things.all("round"))
        self._undone = undone_before_upgrade(things.all("round"))
        self.places = {one: place for place, one in enumerate(self.lineage.order, 1)} | {"": 0}
        self._terms_after = self._schedule()
        self.terms = self._terms_after[max(self._terms_after)]
        """Of the next round."""
        self.doubles = self.lineage.doubles(self._marks, answers)
        self.rounds: list[Round] = []
        self.points: dict[Id, int] = defaultdict(int)
        self.money: dict[str, dict[Id, Decimal]] = {}
        """By currency."""
        self._still_waiting = dict(waiting)
        self._play()

    @cached_property
    def scored(self) -> list[Round]:
        return [one for one in self.rounds if one.results]

    def round(self, round_id: Id) -> Round | None:
        return next((one for one in reversed(self.rounds) if one.id == round_id), None)

    def numbered(self, number: int) -> Round | None:
        return self.rounds[number - 1] if 0 < number <= len(self.rounds) else None

    @cached_property
    def seats(self) -> Seats:
        """As they are for the next round."""
        stored: Seats = self.things.value("seats")
        since = self.places.get(stored.since, len(self.places))
        bench = seating.bench_after(
            stored, sum(self.places[one.id] > since for one in self.scored) if stored.bench else 0
        )
        order, bench = (tuple(dict.fromkeys(self.people[one].id for one in ids)) for ids in (stored.order, bench))
        return Seats(order, bench, stored.rotation, self.rounds[-1].id if self.rounds else "")

    @cached_property
    def players(self) -> list[Person]:
        """In seat order, and then those who have played and left."""
        return [self.people[one] for one in dict.fromkeys((*self.seats.order, *self.points))]

    @cached_property
    def dealer(self) -> Id:
        """Of the next round."""
        order, bench, rotation, _since = self.seats
        last = self.scored[-1] if self.scored else None
        allowed = bench if bench and rotation == "dealer" else [one for one in order if one not in bench]
        chosen = self.things.value("dealer")
        if chosen and chosen.after == (last.id if last else "") and self.people[chosen.person].id in allowed:
            return self.people[chosen.person].id
        return seating.next_in_turn(order, self.people[last.play.dealer].id if last else "", allowed)

    @cached_property
    def last_fouls(self) -> list[Foul]:
        return list(self.fouls_of(self.scored[-1])) if self.scored else []

    @cached_property
    def owed(self) -> Owed:
        """The fouls that the winner of the next round will be paid."""
        owed = self._owed_after(self.scored[-1] if self.scored else None)
        owed.update({one: count for one, count in self._still_waiting.items() if one in self.seats.order})
        return tuple(owed.items())

    @cached_property
    def unpaid_fouls(self) -> dict[Id, int]:
        """Those that are in no total, and that nobody has ruled on."""
        return (
            {one.person: one.fouls for one in self.last_fouls if one.ruling is None} if self.scored else dict(self.owed)
        )

    @cached_property
    def carried_on(self) -> dict[Id, int]:
        """The fouls that wait for their player's next evening."""
        carried = Counter({one.person: one.fouls for one in self.last_fouls if one.ruling == "carried"})
        return dict(carried + Counter(self._still_waiting))

    @cached_property
    def awaited(self) -> dict[int, list[Id]]:
        """By round number, whose hands its rules need but lack."""
        found: dict[int, list[Id]] = {}
        for round_ in self.rounds:
            for result in round_.results:
                if result.awaited:
                    found.setdefault(round_.number, []).append(result.person)
        return found

    @cached_property
    def stamp(self) -> str:
        """It differs once anyone has played on, corrected a round or paid."""
        things = (*self.things.all("round").values(), *self.things.all("payment").values())
        held = (one for thing in things for one in thing.heads if not one.is_none and one.subject not in self._undone)
        return digest(sorted({(one.subject, one.text) for one in held}), size=4)

    @cached_property
    def deletion(self) -> Deletion | None:
        """None too if someone played on, unaware that it was deleted."""
        thing = self.things.all("deleted").get("")
        if thing is None or any(head.is_none for head in thing.heads):
            return None
        return next((head.value for head in thing.heads if head.value.stamp == self.stamp), None)

    def likeness(self, change: Change) -> Hashable:
        """The same for one round entered twice, be it typed or photographed. None if it is removed."""
        gone = change.is_none or change.subject in self._undone
        results = () if gone else self._scorer.results(change, self.terms.rules, self._rules_text)
        dealt_in = frozenset(
            (self.people[one.person].id, one.status, one.won, one.points) for one in results if one.status != "out"
        )
        return dealt_in or None

    @cached_property
    def _rules_text(self) -> str:
        return values.to_json(self.terms.rules)

    def _marks(self, round_id: Id) -> set[Hashable]:
        """One of two doubles may have been corrected before they met."""
        thing = self.things.all("round")[round_id]
        now = self.likeness(thing.current)
        return {now, self.likeness(thing.first) or now} if now else set()

    def _schedule(self) -> dict[int, Terms]:
        """By the place of the round after which they hold."""
        steps: dict[int, dict[str, Any]] = defaultdict(dict)
        for kind in TERMS:
            for after, value in self.things.value(kind):
                steps[self.places.get(after, len(self.places))][kind] = value
        found, now = {}, dict[str, Any]()
        for place in sorted(steps):
            now |= steps[place]
            found[place] = Terms(now["rate"], scoring.currency_key(now["currency"]), now["rules"])
        return found

    def _play(self) -> None:
        things, order = self.things.all("round"), self.lineage.order
        hidden = {one for group in self.doubles for one in group if one != counted(group, things)} | self._undone
        merged = len(self.people.by_id) > len(self.people.all)
        starts, last = sorted(self._terms_after), None
        for start, stop in zip(starts, [*starts[1:], len(order)], strict=True):
            terms, won = self._terms_after[start], defaultdict[Id, int](int)
            rules_text = values.to_json(terms.rules)
            for round_id in order[start:stop]:
                change = things[round_id].current
                if change.is_none or round_id in hidden:
                    continue
                results, owed = self._scorer.results(change, terms.rules, rules_text), Owed()
                if results and (owed := self._charge(round_id, change, results, terms, last)):
                    results = self._scorer.results(change, terms.rules, rules_text, owed)
                if merged:
                    results = tuple(one._replace(person=self.people[one.person].id) for one in results)
                self.rounds.append(Round(round_id, len(self.rounds) + 1, change, terms, owed, results))
                last = self.rounds[-1] if results else last
                for result in results:
                    won[result.person] += result.points
            self._add(won, terms)

    def _add(self, won: Mapping[Id, int], terms: Terms) -> None:
        for person, points in won.items():
            money = self.money.setdefault(terms.currency, {})
            money[person] = money.get(person, Decimal(0)) + scoring.money(points, terms.rate)
            self.points[person] += points

    def _charge(
        self, round_id: Id, change: Change, results: tuple[Result, ...], terms: Terms, last: Round | None
    ) -> Owed:
        """The fouls paid to this round's winner, under the ids that the round knows their players by."""
        if last and not self._still_waiting and terms.rules.foul_paid == last.terms.rules.foul_paid == "same":
            return ()
        listed = {self.people[one.person].id: one.person for one in results}
        owed = self._owed_after(last)
        owed.update({one: self._still_waiting.pop(one) for one in listed if one in self._still_waiting})
        own = self.fouls_of(Round(round_id, 0, change, terms, (), results))
        owed.update({one.person: one.fouls for one in own if one.ruling == "paid"})
        return tuple(sorted((listed.get(person, person), count) for person, count in owed.items()))

    def _owed_after(self, last: Round | None) -> Counter[Id]:
        if last is None:
            return Counter({self.people[one].id: count for one, count in self.things.value("brought") or ()})
        return Counter({one.person: one.fouls for one in self.fouls_of(last) if one.ruling in (None, "carried")})

    def fouls_of(self, round_: Round) -> Iterator[Foul]:
        if round_.terms.rules.foul_paid == "next":
            rulings = {self.people[one].id: ruling for one, ruling in self.things.value("ruling", round_.id) or ()}
            for result in round_.results:
                if result.fouls:
                    person = self.people[result.person].id
                    yield Foul(round_, person, result.fouls, rulings.get(person))
