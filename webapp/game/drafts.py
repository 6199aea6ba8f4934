"""Finds the unscored round, and the entry in it, that a request names."""

from webapp.game.refusal import Missing, Outdated
from webapp.records.table import Entry, Table, TableRound
from webapp.store import rounds
from webapp.store.database import Db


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
