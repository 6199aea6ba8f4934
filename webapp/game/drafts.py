"""Finds the unscored round, and the entry in it, that a request names."""

from webapp.game import ledger
from webapp.game.editing import Seat
from webapp.book.refusal import Missing, Outdated
from webapp.records.log import Logged
from webapp.records.table import Entry, Table, TableRound
from webapp.store import log, rounds
from webapp.store.database import Db

_TAPS_LOOKED_BACK = 30


def draft(db: Db, table: Table, round_id: int) -> TableRound:
    """A round that can still be changed."""
    round_ = rounds.by_id(db, table, round_id)
    if round_ is None:
        raise Outdated("discarded")
    if not round_.is_draft:
        raise Outdated("already_scored", n=round_.number)
    return round_


def entry_in(round_: TableRound, player_id: int) -> Entry:
    entry = round_.entry(player_id)
    if entry is None:
        raise Missing("no_player")
    return entry


def seat_in(db: Db, table: Table, round_id: int, player_id: int) -> Seat:
    round_ = draft(db, table, round_id)
    return Seat(round_, entry_in(round_, player_id), ledger.rules_for(db, table, round_.number))


def last_drop(db: Db, table: Table, round_: TableRound, entry: Entry | None = None) -> Logged | None:
    """The latest tap in a round, or on one player's part in it, if that threw cards away."""
    for logged in log.of_table(db, table, ["draft", "major", "incidental"], _TAPS_LOOKED_BACK):
        if logged.undone or logged.facts.get("n") != round_.number:
            continue
        if logged.weight != "draft" or entry is None or logged.facts.get("name") == entry.player.name:
            return logged if logged.facts.get("dropped") else None
    return None
