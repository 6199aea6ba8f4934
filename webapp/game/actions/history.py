"""Editing, removing and restoring finished rounds."""

from dataclasses import replace

from webapp.game.action import Change, action
from webapp.game.refusal import Missing, Outdated
from webapp.records.table import Entry, TableRound
from webapp.store import rounds


@action("incidental")
def start_edit(change: Change, number: int) -> int:
    """An edit is made on a copy, and counts once that is scored. Gives the copy's id."""
    db, table, round_ = change.db, change.table, _finished(change, number)
    if round_.state == "removed":
        raise Outdated("removed", n=number)
    if under_way := rounds.edit_of(db, table, number):
        return under_way.id
    absent = tuple(Entry(player, "out") for player in table.players if not round_.entry(player.id))
    return rounds.insert(db, table, replace(round_, state="editing", entries=round_.entries + absent))


@action()
def remove_round(change: Change, number: int) -> None:
    rounds.set_state(change.db, _at_rest(change, number).id, "removed")


@action()
def restore_round(change: Change, number: int) -> None:
    rounds.set_state(change.db, _at_rest(change, number).id, "scored")


def _finished(change: Change, number: int) -> TableRound:
    round_ = rounds.finished_one(change.db, change.table, number)
    if round_ is None:
        raise Missing("no_round", n=number)
    change.note(n=number)
    return round_


def _at_rest(change: Change, number: int) -> TableRound:
    if rounds.edit_of(change.db, change.table, number):
        raise Outdated("being_edited", n=number)
    return _finished(change, number)
