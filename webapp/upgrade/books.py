"""Turns older books into changes: those of each evening, and then what only the whole book knows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from scoring import name_key
from webapp.book.changes import Change, upgraded_id
from webapp.book.values import Answer, Id, Ruling
from webapp.upgrade import evenings
from webapp.upgrade.older import Logged, OldBook, OldEvening, OldPayment, person_id, spelling_key
from webapp.upgrade.versions import History, by_time, told


def changes_of(books: Sequence[OldBook]) -> list[list[Change]]:
    """`books` are all that one device or one file holds, as `older.completed` gives them."""
    every = [evening for book in books for evening in book.evenings]
    taken = {(one.fouls_from, spelling_key(one.name)) for old in every for one in old.players if one.fouls_brought}
    return [_changes(book, taken) for book in books]


def _changes(book: OldBook, taken: set[tuple[str, str]]) -> list[Change]:
    made = [change for old in book.evenings for change in evenings.changes(old)]
    made += (evenings.begun(old, [earlier.id]) for earlier, old in pairwise(book.evenings))
    if (renames := told(book.log, "rename_book")) or book.name:
        made.append(History(("title",), renames).version("title", "", "", book.name or None))
    made += (*_people(book), *_payments(book), *_fouls(book, taken), *evenings.memos("", book.log))
    return sorted({one.id: one for one in made}.values(), key=lambda one: one.at)  # the log is told in this order


def _people(book: OldBook) -> Iterator[Change]:
    """Spellings were one person if they differed only in case or spacing, or had been merged."""
    played = [one.name for old in book.evenings for one in old.players]
    paid = [name for one in book.payments for name in (one.payer, one.payee)]
    spellings = {spelling_key(name): name for name in reversed([*played, *paid, *book.merges.values()])}

    def person(name: str) -> str:
        key = spelling_key(name)
        for _step in book.merges:  # a chain is never longer than this
            key = spelling_key(book.merges[key]) if key in book.merges else key
        return spellings.get(key, name)

    merges = told(book.log, "merge_people", "unmerge_people")
    ever_merged = {spelling_key(str(one.fact("old"))) for one in merges}
    for name in () if book.is_lone else dict.fromkeys((*played, *paid)):
        yield from map(evenings.person, (name, person(name)))
        same = Answer("one", (person_id(person(name)), person_id(name))) if person(name) != name else None
        if same or spelling_key(name) in ever_merged:
            key = upgraded_id("merged", name)
            yield History((key,), merges).version("answer", "", key, same)
    renames = [(old, name, now) for old in book.evenings for name, now in evenings.renamed(old).items() if now]
    for old, name, now in renames:
        claimants = {person(other) for _old, same, other in renames if spelling_key(same) == spelling_key(name)}
        if len(claimants) > 1 or (spelling_key(name) in spellings and person(name) != person(now)):
            yield evenings.rename_link(old, name, "", in_book=True)


def _payments(book: OldBook) -> Iterator[Change]:
    """All in one line, so that two equal ones are not taken for a double."""
    in_evenings = [(old, one) for old in book.evenings for one in old.payments]
    known = {one.uid for _old, one in in_evenings}
    own = [one for one in book.payments if one.uid not in known]
    line = sorted([*in_evenings, *((None, one) for one in own)], key=lambda pair: pair[1].at)
    after = {key: earlier for earlier, key in pairwise(evenings.payment_id(old, one.uid) for old, one in line)}
    for old in book.evenings:
        yield from evenings.payments(old, old.payments, old.log, after)
    renames = (told(old.log, evenings.RENAME) for old in book.evenings)
    log = [one for one in by_time(book.log, *renames) if str(one.fact("payment")) not in known]
    yield from evenings.payments(None, own, log, after, {one.uid: _covered(book, one) for one in own})


def _covered(book: OldBook, payment: OldPayment) -> Id:
    """The newest evening that had begun when it was paid."""

    def had_begun(old: OldEvening) -> bool:
        started = told(old.log, "start_evening")
        return started[0].at <= payment.at if started else old.day <= payment.at.date()

    return next((old.id for old in reversed(book.evenings) if had_begun(old)), "")


def _fouls(book: OldBook, taken: set[tuple[str, str]]) -> Iterator[Change]:
    """An evening used to copy the fouls carried to it. They are derived instead, wherever that charges the same.

    One history serves all these changes, so that a newer copy of the book overrules all that an older one says.
    """
    ruled, derived = _carried(book, taken)
    entries = by_time(book.log, *([one for one in old.log if _may_move_a_foul(old, one)] for old in book.evenings))
    for old in book.evenings:
        ever_carried = {one.fact("n") for one in told(old.log, "foul_carried") if type(one.fact("n")) is int}
        for number, round_ in enumerate(old.rounds, 1):
            key, own = old.round_id(round_.uid), evenings.rulings_of(old, round_)
            if ruled.get(key, own) != own or (number in ever_carried and not book.is_lone):
                history = History(("ruling", key, "book"), entries).over(evenings.ruling_history(old, round_))
                yield history.version("ruling", old.id, key, ruled.get(key, own))
        if any(one.fouls_brought for one in old.players) and not book.is_lone:
            history = History(("brought", old.id, "book"), entries).over(evenings.brought_history(old))
            yield history.version("brought", old.id, "", evenings.brought(old, derived.get(old.id, ())))


def _may_move_a_foul(old: OldEvening, entry: Logged) -> bool:
    """Later rounds can do so only by playing past a ruling. Leaving them out keeps the histories short."""
    return entry.kind != "score_round" or entry.fact("n") == 1 or any(one.rulings for one in old.rounds)


def _carried(book: OldBook, taken: set[tuple[str, str]]) -> tuple[dict[Id, evenings.Rulings], dict[Id, set[str]]]:
    """The rulings of last rounds, and by evening whose fouls it need not bring."""
    ruled, derived = dict[Id, evenings.Rulings](), dict[Id, set[str]]()
    for place, old in enumerate(book.evenings):
        if not old.scored or (last := old.scored[-1]).round.rules.foul_paid != "next":
            continue
        given: dict[str, Ruling | None] = dict(last.rulings)
        for player in (one for one in last.round.players if one.fouls and given.get(one.name) == "carried"):
            later = [one for one in book.evenings[place + 1 :] if _is_in(one, player.name, book.merges)]
            is_charged_there = later and (later[0].scored or len(later) == 1)  # or it would wait for one after that
            if is_charged_there and _took(later[0], player.name, player.fouls, old.uid):
                derived.setdefault(later[0].id, set()).add(player.name)
            elif (old.uid, spelling_key(player.name)) in taken:
                given[player.name] = "waived"  # here: the evening that took it has it as brought
            elif any(one.scored for one in later):
                given[player.name] = None  # it was never charged, so it is left over again
        ruled[old.round_id(last.uid)] = evenings.rulings(given)
    return ruled, derived


def _is_in(old: OldEvening, name: str, merges: Mapping[str, str]) -> bool:
    """Whether it may have this person. Any merged spelling is taken to be theirs."""
    merged = {*merges, *map(spelling_key, merges.values())}
    keys = merged if spelling_key(name) in merged else {spelling_key(name)}
    return any(spelling_key(one.name) in keys or name_key(one.name) == name_key(name) for one in old.players)


def _took(old: OldEvening, name: str, fouls: int, source: str) -> bool:
    """Whether it brought just these fouls, and its first round lists their player."""
    listed = not old.scored or any(one.name == name for one in old.scored[0].round.players)
    return listed and any((one.name, one.fouls_brought, one.fouls_from) == (name, fouls, source) for one in old.players)
