"""What two devices did unaware of each other. Each has a result already, and stays a question until it is answered."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from webapp.book import edits, statements
from webapp.book.book import Book
from webapp.book.changes import Change, digest
from webapp.book.evening import Evening
from webapp.book.refusal import Outdated
from webapp.book.statements import Balances
from webapp.book.tap import Author, Tap
from webapp.book.values import KINDS, Id

_NEVER_ASKED = ("dealer", "deleted", "answer", "memo")


class Option(NamedTuple):
    """`one` and `both` say whether things are the same. `version` and `only` keep `changes` and give up the others."""

    code: Literal["version", "one", "both", "only", "keep", "delete"]
    apply: Callable[[Tap], None]
    changes: tuple[Change, ...] = ()


class Question(NamedTuple):
    """`changes` are the versions or things that it is about. The first option is what holds until it is answered.

    - clash: one thing was changed in different ways
    - double: the same round, payment or name was entered twice, and counts once
    - fork: different rounds of an evening, payments between a pair, or evenings of the same people and day; all count
    - played_on: an evening was deleted while someone played on in it, and is kept
    """

    code: Literal["clash", "double", "fork", "played_on"]
    changes: tuple[Change, ...]
    options: tuple[Option, ...]

    @property
    def key(self) -> str:
        return digest(self.code, [one.id for one in self.changes])


@lru_cache(maxsize=8)
def questions(book: Book) -> list[Question]:
    found = [*_clashes(book), *_about_people(book), *_about_evenings(book), *_about_payments(book)]
    return found + [question for evening in book.evenings for question in _about_rounds(evening)]


def answer(tap: Tap, key: str, option: int) -> None:
    question = next((one for one in questions(tap.book) if one.key == key), None)
    if question is None or not 0 <= option < len(question.options):
        raise Outdated("answered")
    question.options[option].apply(tap)


def effect(book: Book, option: Option) -> Balances:
    """How the balances would move."""
    option.apply(tap := Tap(book, Author("00", "")))
    return statements.moves(book, tap.book)


def _clashes(book: Book) -> Iterator[Question]:
    for scope in ("", *(evening.id for evening in book.evenings)):
        for kind, things in sorted(book.of_evening(scope).by_kind.items()):
            forked = [key for key, thing in things.items() if len(thing.heads) > 1]
            for key in sorted(forked) if kind in KINDS and kind not in _NEVER_ASKED else ():
                if len(rivals := tuple(things[key].rivals)) > 1:
                    yield Question(
                        "clash", rivals, tuple(Option("version", partial(_hold, one), (one,)) for one in rivals)
                    )


def _hold(version: Change, tap: Tap) -> None:
    tap.set(version.kind, version.evening, version.value, version.subject)


def _double(changes: Sequence[Change]) -> Question:
    things = [one.subject for one in changes]
    options = Option("one", lambda tap: edits.say(tap, "one", things)), _both(changes)
    return Question("double", tuple(changes), options)


def _both(changes: Sequence[Change]) -> Option:
    return Option("both", lambda tap: edits.say(tap, "both", [one.subject for one in changes]))


def _fork(changes: Sequence[Change], give_up: Callable[[Tap, Change], None]) -> Question:
    def keep(kept: tuple[Change, ...], tap: Tap) -> None:
        for other in changes:
            if other not in kept:
                give_up(tap, other)

    by_device: dict[str, tuple[Change, ...]] = {}
    for one in changes:
        device = one.subject.partition("-")[0]
        by_device[device] = (*by_device.get(device, ()), one)
    only = [Option("only", partial(keep, kept), kept) for kept in by_device.values() if len(kept) < len(changes)]
    return Question("fork", tuple(changes), (_both(changes), *only))


def _about_people(book: Book) -> Iterator[Question]:
    people = book.of_evening("").all("person")
    return (_double([people[one].current for one in pair]) for pair in book.people.namesakes)


def _about_evenings(book: Book) -> Iterator[Question]:
    shown = {evening.id: evening for evening in book.evenings}

    def company(key: Id) -> Hashable:
        return (shown[key].day, frozenset(shown[key].seats.order)) if key in shown else None

    for group in book.evening_lineage.forks(company, book.answers):
        begun = [book.things[key].all("evening")[key].current for key in group]
        yield _fork(begun, lambda tap, other: edits.delete_evening(tap, other.subject))
    for key in shown:
        if (thing := book.thing("deleted", key)) and not thing.current.is_none:
            keep = Option("keep", partial(Tap.set, kind="deleted", evening=key, value=None))
            yield Question(
                "played_on", (thing.current,), (keep, Option("delete", partial(edits.delete_evening, evening_id=key)))
            )


def _about_payments(book: Book) -> Iterator[Question]:
    things, doubled = book.payment_things, {one for group in book.payment_doubles for one in group}

    def pair(key: Id) -> Hashable:
        return frozenset(paid.payment[:2]) if key not in doubled and (paid := book.paid(key)) else None

    for group in book.payment_doubles:
        if not _is_settled(book.answers.verdict, group):
            yield _double([things[one].current for one in group])
    for group in book.payment_lineage.forks(pair, book.answers):
        yield _fork(
            [things[one].current for one in group],
            lambda tap, other: tap.set("payment", other.evening, None, other.subject),
        )


def _about_rounds(evening: Evening) -> Iterator[Question]:
    things, doubled = evening.things.all("round"), {one for group in evening.doubles for one in group}

    def counts(key: Id) -> Hashable:
        return True if key not in doubled and evening.likeness(things[key].current) else None

    def remove(tap: Tap, other: Change) -> None:
        tap.set("round", evening.id, other.value._replace(removed=True), other.subject)

    for group in evening.doubles:
        if not _is_settled(evening.answers.verdict, group):
            yield _double([things[one].current for one in group])
    for group in evening.lineage.forks(counts, evening.answers):
        yield _fork([things[one].current for one in group], remove)


def _is_settled(verdict: Callable[[Id, Id], str | None], group: Sequence[Id]) -> bool:
    return all(verdict(group[0], other) == "one" for other in group[1:])
