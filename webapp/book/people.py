"""Who is who. A name is only a property, and several ids may be one person."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from scoring import name_key
from webapp.book.lineage import Answers
from webapp.book.things import Thing
from webapp.book.values import Id, Name


class Person(NamedTuple):
    """`place` is their order of joining the book. `ids` are all that they go by, `id` first."""

    id: Id
    name: str
    nepali: str = ""
    place: int = 0
    ids: tuple[Id, ...] = ()


@dataclass(frozen=True)
class People:
    all: tuple[Person, ...]
    by_id: Mapping[Id, Person]
    namesakes: tuple[tuple[Id, ...], ...]
    """Ids that count as one person for their name alone, which nobody has confirmed."""

    def __getitem__(self, any_id: Id) -> Person:
        """Someone whose own change has not arrived has no name yet."""
        return self.by_id.get(any_id) or Person(any_id, f"? {any_id[:4]}·{any_id.rpartition('-')[2]}", ids=(any_id,))

    def named(self, name: str) -> Person | None:
        key = name_key(name)
        return next((one for one in self.all if key and key in (name_key(one.name), name_key(one.nepali))), None)


def people_of(things: Mapping[Id, Thing], answers: Answers, played_together: Callable[[Id, Id], bool]) -> People:
    """Two who were in one round are never one person."""
    joined = sorted(things, key=lambda one: (things[one].first.at, things[one].first.counter, one))
    names: dict[Id, Name] = {one: name for one in joined if (name := things[one].current.value)}
    groups = {one: [one] for one in names}

    def merge(kept: Id, other: Id) -> bool:
        pairs = product(groups[kept], groups[other])
        if groups[kept] is groups[other] or any(
            answers.verdict(one, two) == "both" or played_together(one, two) for one, two in pairs
        ):
            return False
        both = groups[kept] + groups[other]
        groups.update(dict.fromkeys(both, both))
        return True

    for _id, answer in sorted(answers.given.items()):
        for kept, other in combinations([one for one in answer.things if one in names], 2):
            if answers.verdict(kept, other) == "one":
                merge(kept, other)
    spelt: dict[str, list[Id]] = {}
    for one, name in names.items():
        spelt.setdefault(name_key(name.name), []).append(one)
    namesakes = tuple(pair for ids in spelt.values() for pair in combinations(ids, 2) if merge(*pair))

    found: list[Person] = []
    so_far: Counter[str] = Counter()
    for one in (one for one in names if groups[one][0] == one):
        name, nepali = names[one]
        so_far[name_key(name)] += 1
        mark = f" ({count})" if (count := so_far[name_key(name)]) > 1 else ""
        found.append(Person(one, name + mark, nepali and nepali + mark, len(found), tuple(groups[one])))
    return People(tuple(found), {one: person for person in found for one in person.ids}, namesakes)
