"""The changes of one older evening, taken alone. Its own file gives these, and so does any book that holds it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from webapp.book import values
from webapp.book.changes import Change, upgraded_id
from webapp.book.values import Answer, Dealer, Id, Name, Payment, Ruling, Seats
from webapp.upgrade.older import Logged, OldEvening, OldPayment, OldRound, person_id
from webapp.upgrade.versions import History, told

Rulings = tuple[tuple[Id, Ruling], ...] | None

RENAME = "rename_player"
"""A person's id comes from their name, so this touches everything that names people."""
_SEATING = ("add_player", "remove_player", "move_player", "sit_out", "sit_in", RENAME)
_EDITS = ("score_round", "save_edit", "remove_round", "restore_round")
_RULINGS = ("foul_paid", "foul_waived", "foul_carried", "foul_owed")


def changes(old: OldEvening) -> Iterator[Change]:
    yield from (person(one.name) for one in old.players)
    yield begun(old)
    for kind, (value, entries) in _settings(old).items():
        history = History((kind, old.id), entries)
        if kind == "rules" and not old.had_id:  # there was no log either, but rules were only added to
            earlier = (History((kind, old.id, value[:count])) for count in range(1, len(value)))
            history = History((kind, old.id, value)).over(*earlier)
        if value is not None or entries:
            yield history.version(kind, old.id, "", value)
    yield from _rounds(old)
    for name, now in renamed(old).items():
        yield rename_link(old, name, now)
    yield from payments(old, old.payments, old.log, {})
    yield from memos(old.id, old.log)


def person(name: str) -> Change:
    return Change(person_id(name), "person", "", person_id(name), values.to_json(Name(name)))


def begun(old: OldEvening, after: Iterable[Id] = ()) -> Change:
    return History(("begun", old.id)).version("evening", old.id, old.id, old.day, after)


def memos(evening_id: Id, log: Iterable[Logged]) -> Iterator[Change]:
    for one in log:
        moved = {name: {"points": points, "money": money} for name, (points, money) in one.moved.items()}
        memo = {
            "kind": one.kind,
            "facts": one.facts,
            "moved": moved,
            "rounds": one.rounds or None,
            "undone": one.undone,
        }
        history = History(("memo", evening_id, one.uid), [one] * one.undone)
        made = history.version("memo", evening_id, history.states[0], memo)
        yield replace(made, at=max(int(one.at.timestamp()) // 60, 0), by=one.by)


def payment_id(old: OldEvening | None, uid: str) -> Id:
    return upgraded_id("payment", uid, old.copy if old else "")


def payments(
    old: OldEvening | None,
    made: Sequence[OldPayment],
    log: Sequence[Logged],
    after: Mapping[Id, Id],
    covers: Mapping[str, Id] | None = None,
) -> Iterator[Change]:
    """Of an evening or, with none, over a book. Each comes after the one before, unless `after` names another."""
    log = told(log, "record_payment", "remove_payment", RENAME)
    held, last = {one.uid: one for one in made}, ""
    for uid in dict.fromkeys((*held, *(str(one.fact("payment")) for one in log if one.about != RENAME))):
        key, scope = payment_id(old, uid), old.id if old else ""
        history = History((key, scope), (one for one in log if one.about == RENAME or one.fact("payment") == uid))
        if one := held.get(uid):
            payer, payee, at = person_id(one.payer), person_id(one.payee), max(int(one.at.timestamp()), 0)
            paid = Payment(
                payer, payee, one.amount, one.currency, at, covers[uid] if covers else "", one.method, one.note
            )
            yield history.version("payment", scope, key, paid, filter(None, [after.get(key, last)]))
            last = key
        else:
            yield history.version("payment", scope, key, None)


def renamed(old: OldEvening) -> dict[str, str]:
    """Each name that a player has been renamed from, with the name that it ended as."""
    found: dict[str, str] = {}
    for one in told(old.log, RENAME):
        before, after = str(one.fact("old")), str(one.fact("name"))
        if one.kind == "undo" and not one.facts.get("again"):
            before, after = after, before
        found = {name: after if now == before else now for name, now in found.items()} | {before: after}
    seated = {one.name for one in old.players}
    return {name: "" if name in seated else now for name, now in found.items()}


def rename_link(old: OldEvening, name: str, now: str, *, in_book: bool = False) -> Change:
    """What an older copy has under the old name is the same person's. A book that knows better overrules that."""
    key, entries = upgraded_id("renamed", old.id, name), told(old.log, RENAME)
    history = History((key, "book"), entries).over(History((key,), entries)) if in_book else History((key,), entries)
    return history.version("answer", "", key, Answer("one", (person_id(now), person_id(name))) if now else None)


def brought(old: OldEvening, leaving_out: Iterable[str] = ()) -> tuple[tuple[Id, int], ...] | None:
    owed = (one for one in old.players if one.fouls_brought and one.name not in leaving_out)
    return tuple(sorted((person_id(one.name), one.fouls_brought) for one in owed)) or None


def brought_history(old: OldEvening) -> History:
    return History(("brought", old.id), told(old.log, RENAME))


def rulings(given: Mapping[str, Ruling | None]) -> Rulings:
    return tuple(sorted((person_id(name), ruling) for name, ruling in given.items() if ruling)) or None


def rulings_of(old: OldEvening, round_: OldRound) -> Rulings:
    """A foul that was carried, and then played past, was not charged in this evening."""
    passed = round_.rulings and not round_.removed and round_ is not old.scored[-1]
    return rulings({name: "waived" if passed and one == "carried" else one for name, one in round_.rulings.items()})


def ruling_history(old: OldEvening, round_: OldRound) -> History:
    return History(("ruling", old.round_id(round_.uid)), told(old.log, *_RULINGS, *_EDITS, RENAME))


def _settings(old: OldEvening) -> dict[str, tuple[Any, list[Logged]]]:
    """By kind, the value and the entries that touched it."""
    order = tuple(person_id(one.name) for one in old.players)
    bench = tuple(person_id(one.name) for one in old.players if one.resting)
    last = old.round_id(old.scored[-1].uid) if old.scored else ""
    currencies = (old.currency if one.currency is None else one.currency for one in old.rounds)
    return {
        "seats": (Seats(order, bench), told(old.log, *_SEATING)),
        "rate": (_steps(old, [*(one.rate for one in old.rounds), old.rate]), _setting(old.log, "rate")),
        "rules": (_steps(old, [*(one.round.rules for one in old.rounds), old.rules]), _setting(old.log, "rule")),
        "currency": (_steps(old, [*currencies, old.currency]), _setting(old.log, "currency")),
        "title": (old.name or None, _setting(old.log, "name")),
        "coin": (old.coin or None, told(old.log, "set_coin")),
        "ended": (old.ended or None, told(old.log, "end_evening", "reopen_evening")),
        "dealer": (Dealer(person_id(old.next_dealer), last) if old.next_dealer else None, told(old.log, "set_dealer")),
        "brought": (brought(old), told(old.log, RENAME) if brought(old) else []),
    }


def _setting(log: Iterable[Logged], what: str) -> list[Logged]:
    """The entries that changed it. Each of their edits is a list that begins with what was changed."""
    edits = ((one, one.fact("edits")) for one in told(log, "change_settings"))
    return [one for one, made in edits if isinstance(made, list) and any(_begins(edit, what) for edit in made)]


def _begins(edit: object, what: str) -> bool:
    return isinstance(edit, list) and edit[:1] == [what]


def _steps(old: OldEvening, by_round: Sequence[Any]) -> list[tuple[Id, Any]]:
    after = ["", *(old.round_id(one.uid) for one in old.rounds)]
    return [(after[place], one) for place, one in enumerate(by_round) if not place or one != by_round[place - 1]]


def _rounds(old: OldEvening) -> Iterator[Change]:
    """The log has no round's id. So a round's states are named by the entry that scored it, where there is one."""
    births = _births(old)
    touched, last = _touched(old, births), ""
    undone = [one for one in old.log if one.kind == "score_round" and one.undone]
    gone = {one.uid: History(("round", old.id, one.uid), touched[one.uid]) for one in undone}
    ruled = {str(one.fact("n")) for one in told(old.log, *_RULINGS)}
    for number, (round_, birth) in enumerate(zip(old.rounds, births, strict=True), 1):
        key, history = old.round_id(round_.uid), History(("round", old.id, birth), touched[birth])
        if birth == round_.uid and round_.edited:  # from before there was a log
            history = History(("round", old.id, birth, "edited"), touched[birth]).over(history)
        history.over(*(gone[one.uid] for one in undone if one.fact("n") == number))
        yield history.version("round", old.id, key, round_.play, filter(None, [last]))
        if round_.rulings or str(number) in ruled:
            yield ruling_history(old, round_).version("ruling", old.id, key, rulings_of(old, round_))
        last = key
    for uid, history in gone.items():
        yield History(("undone", old.id, uid)).over(history).version("round", old.id, old.round_id(uid), None)


def _births(old: OldEvening) -> list[str]:
    """For each round, the uid of the entry that scored it, or else its own. A merge appended both in one order."""
    scored = [one for one in old.log if one.kind == "score_round" and not one.undone and type(one.fact("n")) is int]
    found = []
    for number in range(len(old.rounds), 0, -1):
        while scored and scored[-1].fact("n") > number:
            scored.pop()
        found.append(scored.pop().uid if scored else old.rounds[number - 1].uid)
    return found[::-1]


def _touched(old: OldEvening, births: Sequence[str]) -> dict[str, list[Logged]]:
    """By birth, the entries that came after it and may have changed that round."""
    logged, back_dated = {one.uid for one in old.log}, {one.uid for one in _setting(old.log, "rule")}
    numbered = dict(enumerate(births, 1))
    born = {birth: number for number, birth in numbered.items() if birth not in logged}
    found: dict[str, list[Logged]] = defaultdict(list)
    for one in old.log:
        number = one.fact("start" if one.uid in back_dated else "n")
        number = number if type(number) is int else 0
        if one.kind == "score_round":
            numbered[number], born[one.uid] = one.uid, number
        elif one.about in _EDITS:
            found[numbered.get(number, "")].append(one)
        elif one.about == RENAME or one.uid in back_dated:
            for birth in (birth for birth, place in born.items() if place >= number):
                found[birth].append(one)
    return found
