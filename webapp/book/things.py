"""Sorts changes by the thing that they set, and picks the version of each that holds."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from webapp.book.changes import Change
from webapp.book.lineage import Lineage
from webapp.book.values import Id


class Thing:
    """`heads` are the versions that nothing replaces. The first of them is `current`, the same on every device."""

    __slots__ = ("current", "depth", "first", "heads", "versions")

    def __init__(self, versions: tuple[Change, ...]) -> None:
        self.versions = self.heads = versions
        self.first, self.depth = versions[0], 0
        if len(versions) > 1:
            parents = {_origin(one.id): tuple(map(_origin, one.replaces)) for one in sorted(versions, key=_by_id)}
            depths, replaced = Lineage(parents).depths, {_origin(old) for one in versions for old in one.replaces}
            heads = [one for one in versions if _origin(one.id) not in replaced] or versions
            # What one device kept outlasts what another took back.
            self.heads = tuple(sorted(heads, key=lambda one: (one.is_none, -depths[_origin(one.id)], one.id)))
            self.first = min(versions, key=lambda one: (one.id != one.subject, one.counter > 0, one.id))
            self.depth = depths[_origin(self.heads[0].id)]
        self.current = self.heads[0]

    @property
    def after(self) -> tuple[Id, ...]:
        """Each upgraded copy of a thing tells what it knew to have come before."""
        if len(self.versions) == 1:
            return self.first.after
        return tuple(sorted({key for one in self.versions for key in one.after}))

    @property
    def rivals(self) -> list[Change]:
        """One head for each value. There are several where devices changed it unaware of each other."""
        by_text: dict[str, Change] = {}
        for head in self.heads:
            by_text.setdefault(head.text, head)
        return list(by_text.values())


class Things:
    """Those of one evening, or those of the book as a whole."""

    def __init__(self, by_kind: Mapping[str, Mapping[Id, Thing]] | None = None) -> None:
        self.by_kind = by_kind or {}

    def plus(self, changes: Iterable[Change]) -> Self:
        added: dict[str, dict[Id, list[Change]]] = {}
        for change in changes:
            added.setdefault(change.kind, {}).setdefault(change.subject, []).append(change)
        by_kind = dict(self.by_kind)
        for kind, subjects in added.items():
            by_kind[kind] = things = dict(self.all(kind))
            for subject, versions in subjects.items():
                things[subject] = Thing((*(things[subject].versions if subject in things else ()), *versions))
        return type(self)(by_kind)

    def all(self, kind: str) -> Mapping[Id, Thing]:
        return self.by_kind.get(kind, {})

    def value(self, kind: str, subject: Id = "") -> Any:
        """None if it was never set, or has been taken back."""
        thing = self.all(kind).get(subject)
        return thing and thing.current.value


def lineage_of(things: Mapping[Id, Thing], rank: Mapping[Id, str] | None = None) -> Lineage:
    return Lineage({subject: thing.after for subject, thing in things.items()}, rank)


def undone_before_upgrade(rounds: Mapping[Id, Thing]) -> set[Id]:
    """The older log does not say which round an undo took back, only which of its states."""
    gone = (thing.current for thing in rounds.values() if thing.current.is_none and not thing.current.counter)
    states = {_origin(old) for change in gone for old in change.replaces}
    return states and {key for key, thing in rounds.items() if all(_origin(one.id) in states for one in thing.heads)}


def counted(group: Iterable[Id], things: Mapping[Id, Thing]) -> Id:
    """Of doubles, the one that has been corrected most, or else the first."""
    return max(group, key=lambda subject: things[subject].depth)


def _origin(change_id: Id) -> str:
    return change_id.partition("-")[0] if change_id.endswith("-0") else change_id


def _by_id(change: Change) -> Id:
    return change.id
