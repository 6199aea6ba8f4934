"""The one way to change an evening.

An action is a function that writes through the store. `@action` wraps it so that it is
- refused on a link for watching, or once the evening has ended;
- applied once, however often its request is sent;
- refused if, since the page was drawn, another page changed what it changes or says that it depends on;
- logged in the same transaction, with its rows before and after, which is what makes it undoable.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from webapp.game import ledger, parts
from webapp.game.refusal import Forbidden, Missing, NeedsConsent, Outdated, Overtaken, Refused
from webapp.records.log import Facts, Footprint, Logged, Move, Part, RowChange, Weight
from webapp.records.table import Table, new_uid
from webapp.store import journal, log, tables
from webapp.store.database import Db

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Sender:
    """One request.

    `seen` is the last action that its page knew of, and `tab` names that page: its own taps never clash. `key` is the
    same only for a request that is sent again. `secret` is the link that it came by. An `owner` may see every table.
    """

    device: str
    key: str
    seen: int
    tab: str
    secret: str = ""
    who: str = ""
    owner: bool = False
    agreed: bool = False

    @property
    def phone(self) -> str:
        """Tells devices apart in the log without giving away what identifies them."""
        return hashlib.sha256(self.device.encode()).hexdigest()[:4].upper()


@dataclass
class Change:
    """What an action works with, and what it says about itself."""

    db: Db
    sender: Sender
    kind: str
    weight: Weight
    when_ended: bool
    table_id: int | None = None
    book_id: int | None = None
    """Set by an action that concerns a whole book, to be logged there."""
    facts: Facts = field(default_factory=dict)
    rounds: set[int] = field(default_factory=set)
    reads: dict[Part, Refused | None] = field(default_factory=dict)
    undoes: tuple[int, ...] = ()
    asks_first: bool = False
    rows: list[RowChange] = field(default_factory=list)

    @property
    def table(self) -> Table:
        """As it stands at this point of the action."""
        table = tables.by_id(self.db, self.table_id or 0)
        if table is None:
            raise Missing("no_table")
        return table

    def note(self, **facts: object) -> None:
        """Say what was done, for the log: names, numbers and codes. `n` is the number of the round."""
        self.facts |= facts
        if isinstance(number := facts.get("n"), int):
            self.rounds.add(number)

    def depends_on(self, *needed: Part, otherwise: Refused | None = None) -> None:
        """Name what the player relied on besides what the action changes, and perhaps a refusal that says more."""
        self.reads |= dict.fromkeys(needed, otherwise)


class Action(Generic[Arguments, Answer]):
    """Call it with a connection, a `Sender` and the function's other arguments. The answer must be plain JSON."""

    def __init__(
        self, apply: Callable[Concatenate[Change, Arguments], Answer], weight: Weight, when_ended: bool, final: bool
    ) -> None:
        self.apply, self._weight, self._when_ended, self._final = apply, weight, when_ended, final
        self.name = apply.__name__

    def __call__(self, db: Db, sender: Sender, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        with db:
            db.execute("BEGIN IMMEDIATE")
            key = f"{self.name}:{sender.device}:{sender.key}"
            if answered := log.answer_to(db, key):
                return cast(Answer, answered[0])
            change = Change(db, sender, self.name, self._weight, self._when_ended)
            before = self._admit(change)
            worth = ledger.winnings(db, before) if before else {}
            if not self._final:
                change.rows = journal.record(db)
            answer = self.apply(change, *args, **kwargs)
            self._conclude(change, worth, key, answer)
            return answer

    def _admit(self, change: Change) -> Table | None:
        if not change.sender.secret:
            return None
        table = tables.by_secret(change.db, change.sender.secret)
        if table is None:
            raise Missing("no_table")
        if change.sender.secret != table.secret:
            raise Forbidden("watching")
        if change.sender.seen < log.last_restore(change.db):
            raise Outdated("restored")
        if table.ended and not self._when_ended:
            raise Outdated("ended")
        change.table_id = table.id
        return table

    def _conclude(self, change: Change, worth: dict[int, Move], key: str, answer: object) -> None:
        db, sender = change.db, change.sender
        rows = journal.net(change.rows)
        writes = parts.changed_by(rows)
        table = tables.by_id(db, change.table_id or 0)
        rescored = ledger.follow(db, rows)
        writes |= {parts.money(table_id) for table_id in rescored}
        change.rounds |= rescored.get(change.table_id or 0, set())
        acted = bool(rows) or self._final
        moved = ledger.moves(db, table, worth) if table and acted else {}
        if rows:
            _check_current(change, writes, agreed_to=table if sender.agreed else None)
        logged = _as_logged(change, table, moved, acted)
        if acted and change.asks_first and not sender.agreed:
            raise NeedsConsent(logged, log.latest_id(db))
        if moved and table:
            writes.add(parts.money(table.id))
        reads = frozenset(change.reads if acted else ())
        footprint = Footprint(sender.tab, reads, frozenset(writes), change.undoes)
        kept = [journal.trimmed(row) for row in change.rows] if rows else None
        log.attach(db, log.add(db, logged), key, answer, footprint, kept)
        if acted:
            tables.mark_changed(db, change.table_id, change.book_id or (table.book_id if table else None))


ACTIONS: dict[str, Action[..., Any]] = {}


def action(
    weight: Weight = "major", *, when_ended: bool = False, final: bool = False
) -> Callable[[Callable[Concatenate[Change, Arguments], Answer]], Action[Arguments, Answer]]:
    """`final` is for bringing a whole evening into being or deleting it, or its photos: there is no undo."""

    def wrap(apply: Callable[Concatenate[Change, Arguments], Answer]) -> Action[Arguments, Answer]:
        wrapped = Action(apply, weight, when_ended, final)
        if ACTIONS.setdefault(wrapped.name, wrapped) is not wrapped:
            raise ValueError(f"two actions are called {wrapped.name}")
        return wrapped

    return wrap


def _check_current(change: Change, writes: set[Part], agreed_to: Table | None) -> None:
    """A preview that was agreed to showed the totals, so then those count too."""
    sender = change.sender
    needed = {*writes, *change.reads, *([parts.money(agreed_to.id)] if agreed_to else [])}
    for later, footprint in reversed(list(log.since(change.db, sender.seen))):
        if footprint.tab != sender.tab and parts.overlap(needed, footprint.writes):
            for part, refusal in change.reads.items():
                if refusal and parts.overlap([part], footprint.writes):
                    raise refusal
            raise Overtaken(later, same_phone=later.phone == sender.phone)


def _as_logged(change: Change, table: Table | None, moved: dict[str, Move], acted: bool) -> Logged:
    logged = Logged(
        uid=new_uid(),
        at=datetime.now().astimezone(),
        phone=change.sender.phone,
        who=change.sender.who,
        kind=change.kind,
        weight=change.weight if acted else "none",
        when_ended=change.when_ended,
        facts=change.facts,
        moved={} if change.book_id else moved,
        rounds=(min(change.rounds), max(change.rounds)) if change.rounds else None,
    )
    if change.book_id:
        return replace(logged, book_id=change.book_id)
    return replace(logged, table_id=table.id) if table else replace(logged, facts={}, who="")
