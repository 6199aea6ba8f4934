"""Brings a copy of an evening into the evening itself, doubling nothing.

The two logs say who has changed what since they last met. What only the copy has changed is taken over; what both
have changed stays as it is here, and is counted as a clash.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import scoring
from webapp.game import copying, dealing, names
from webapp.game.action import Change
from webapp.game.refusal import Refused
from webapp.records.book import Book, PaymentMade
from webapp.records.copies import EveningCopy, RoundCopy
from webapp.records.log import Logged
from webapp.records.table import Table, TablePlayer
from webapp.store import log, payments, rounds, tables
from webapp.store.database import Db

Tally = Counter[str]

_MOVES = (
    "import_evening",
    "delete_photos",
    "restore_backup",
    "import_book",
    "merge_book",
    "start_book",
    "join_book",
    "replace_link",
    "replace_watch_link",
)


def merge_evening(change: Change, table: Table, theirs: EveningCopy, *, is_new: bool) -> Tally:
    db = change.db
    ours = copying.of_evening(db, table)
    ahead, behind = only_in(ours.log, theirs.log), only_in(theirs.log, ours.log)
    if not is_new and not behind:
        return Tally()
    _clear_drafts(db, table)
    players = _merge_players(db, table, theirs, take_over=not ahead)
    if not ahead:
        dealer = players.get(theirs.next_dealer or "")
        details = replace(table, name=theirs.name, currency=theirs.currency, coin=theirs.coin, ended=theirs.ended)
        tables.save(db, replace(details, dealer_id=dealer.id if dealer else None))
    table = tables.by_id(db, table.id) or table
    tally = _merge_rounds(db, table, ours if ahead else theirs, theirs, players, ahead, behind)
    dealing.fill_in(db, table)
    paid = [replace(one, payer=players[one.payer].name, payee=players[one.payee].name) for one in theirs.payments]
    owned = [replace(one, table_id=table.id) for one in paid]
    tally += merge_payments(db, None, payments.of_table(db, table), owned, ahead, behind)
    copy_log(db, ours.log, theirs.log, table_id=table.id)
    return tally


def only_in(these: Iterable[Logged], those: Iterable[Logged]) -> list[Logged]:
    """Leaving out those that merely carried the evening about."""
    known = {one.uid for one in those}
    return [one for one in these if one.uid not in known and one.facts.get("of", one.kind) not in _MOVES]


def merge_payments(
    db: Db,
    book: Book | None,
    ours: Sequence[PaymentMade],
    theirs: Sequence[PaymentMade],
    ahead: Sequence[Logged],
    behind: Sequence[Logged],
) -> Tally:
    """One that only one side has was either made there, or taken back on the other."""
    tally, here, there = Tally(), {one.uid for one in ours}, {one.uid: one for one in theirs}
    for payment in theirs:
        if payment.uid not in here and not _mention(ahead, payment):
            payments.add(db, payment, book)
            tally["payments"] += 1
    for payment in ours:
        if payment.uid not in there and _mention(behind, payment):
            payments.delete(db, payment)
            tally["payments"] += 1
        elif payment.uid in there and not ahead:
            payments.set_names(db, payment, there[payment.uid].payer, there[payment.uid].payee)
    return tally


def copy_log(
    db: Db, ours: Iterable[Logged], theirs: Iterable[Logged], table_id: int | None = None, book_id: int | None = None
) -> None:
    known = {one.uid for one in ours}
    for logged in theirs:
        if logged.uid not in known:
            log.add(db, replace(logged, table_id=table_id, book_id=book_id))


def _mention(actions: Iterable[Logged], payment: PaymentMade) -> bool:
    facts = (one.facts.get("facts") if one.kind == "undo" else one.facts for one in actions)
    return any(isinstance(one, dict) and one.get("payment") == payment.uid for one in facts)


def _clear_drafts(db: Db, table: Table) -> None:
    for draft in rounds.drafts(db, table):
        if draft.is_begun:
            raise Refused("round_under_way", n=draft.number, evening=table.name or table.day.isoformat())
        rounds.delete(db, draft.id)


def _merge_players(db: Db, table: Table, theirs: EveningCopy, take_over: bool) -> dict[str, TablePlayer]:
    """Gives the stored players by the copy's names for them."""
    by_uid = {player.uid: player for player in table.players}
    uids = {player.uid for player in theirs.players}
    by_name = {scoring.fold(player.name): player for player in table.players if player.uid not in uids}
    players = {}
    for copy in theirs.players:
        stored = by_uid.get(copy.uid) or by_name.get(scoring.fold(copy.name))
        if stored is None or take_over:
            old = stored or tables.add_player(db, table, copy.name, uid=copy.uid)
            stored = replace(copy, id=old.id, uid=old.uid)
            tables.save_player(db, stored)
        players[copy.name] = stored
    kept = [player.id for player in players.values()]
    others = [player for player in table.players if player.id not in kept]
    if take_over:
        tables.reseat(db, [*kept, *(player.id for player in others)])
    names.player_names([player.name for player in (*players.values(), *others)])
    return players


def _merge_rounds(
    db: Db,
    table: Table,
    leading: EveningCopy,
    theirs: EveningCopy,
    players: dict[str, TablePlayer],
    ahead: Sequence[Logged],
    behind: Sequence[Logged],
) -> Tally:
    """`leading` gives the rules and the rate to go on with."""
    tally, ours = Tally(), list(copying.of_evening(db, table).rounds)
    numbers = {copy.uid: number for number, copy in enumerate(ours, 1)}
    for their_number, copy in enumerate(theirs.rounds, 1):
        number = numbers.get(copy.uid, len(ours) + 1)
        if number > len(ours):
            rounds.insert(db, table, copying.as_stored(copy, number, players))
            ours.append(copy)
            tally["rounds"] += 1
        elif not _touch(behind, their_number) or _same(ours[number - 1], copy, players):
            continue
        elif _touch(ahead, number):
            tally["clashes"] += 1
        elif old := rounds.finished_one(db, table, number):
            rounds.set_state(db, old.id, "replaced")
            rounds.insert(db, table, replace(copying.as_stored(copy, number, players), replaces=old.id))
            ours[number - 1] = copy
            tally["rounds"] += 1
    tables.set_rule_changes(db, table, dict(enumerate([*(copy.round.rules for copy in ours), leading.rules], 1)))
    tables.set_rates(db, table, dict(enumerate([*(copy.rate for copy in ours), leading.rate], 1)))
    return tally


def _touch(actions: Iterable[Logged], number: int) -> bool:
    return any(one.rounds and one.rounds[0] <= number <= one.rounds[1] for one in actions)


def _same(ours: RoundCopy, theirs: RoundCopy, players: dict[str, TablePlayer]) -> bool:
    def here(name: str) -> str:
        return players[name].name

    seats = tuple(replace(one, name=here(one.name)) for one in theirs.round.players)
    return ours == replace(
        theirs,
        round=replace(theirs.round, players=seats, winner=here(theirs.round.winner)),
        dealer=theirs.dealer and here(theirs.dealer),
        unasked=tuple(map(here, theirs.unasked)),
        foul_rulings={here(name): ruling for name, ruling in theirs.foul_rulings.items()},
    )
