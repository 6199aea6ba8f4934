"""Who is at the table: joining late, sitting out, dealing, and changing seats and names."""

from collections.abc import Sequence
from dataclasses import replace

from webapp.game import dealing, names, parts
from webapp.game.action import Change, action
from webapp.game.actions.book import check_people, follow_rename
from webapp.game.refusal import Missing, Outdated, Refused
from webapp.records.table import Entry, Table, TablePlayer
from webapp.store import payments, rounds, tables
from webapp.store.database import Db


@action()
def add_player(change: Change, typed: str) -> None:
    db, table = change.db, change.table
    name = names.player_names([*(player.name for player in table.players), typed])[-1]
    player = tables.add_player(db, table, name)
    check_people(change, table.book_id)
    if round_ := rounds.open_one(db, change.table):
        # Once a round has a winner it has been played, so the newcomer starts with the next.
        rounds.save_entry(db, round_.id, Entry(player, "out" if round_.winner else "seen"))
    change.depends_on(*parts.of_players(table, "name"))
    change.note(name=name)


@action()
def rename_player(change: Change, player_id: int, typed: str) -> None:
    table = change.table
    player = _player(table, player_id)
    name = names.player_name(typed, (other.name for other in table.players if other != player))
    tables.save_player(change.db, replace(player, name=name))
    follow_rename(change, player.name, name)
    change.depends_on(*parts.of_players(table, "name"))
    change.note(old=player.name, name=name)


@action()
def set_resting(change: Change, player_id: int, resting: bool) -> None:
    db, table = change.db, change.table
    player = _player(table, player_id)
    tables.save_player(db, replace(player, resting=resting))
    round_ = rounds.open_one(db, table)
    entry = round_.entry(player_id) if round_ else None
    # Whoever leaves after a round was played still pays for it.
    if round_ and entry and not round_.winner and not entry.hand and entry.status in ("seen", "out"):
        rounds.save_entry(db, round_.id, replace(entry, status="out" if resting else "seen"))
    change.kind = "sit_out" if resting else "sit_in"
    change.note(name=player.name)


@action()
def remove_player(change: Change, player_id: int) -> None:
    table = change.table
    if player := table.player(player_id):
        if not can_remove(change.db, table, player):
            raise Refused("has_played", name=player.name)
        tables.remove_player(change.db, player)
        change.depends_on(*parts.of_players(table, "name"))
        change.note(name=player.name)


@action()
def move_player(change: Change, player_id: int, step: int) -> None:
    """A round that has been begun keeps the seats that it was played in."""
    db, table = change.db, change.table
    seats = list(table.players)
    place = seats.index(_player(table, player_id))
    seats.insert(max(place + step, 0), seats.pop(place))
    tables.reseat(db, [player.id for player in seats])
    if (round_ := rounds.open_one(db, table)) and not round_.is_begun:
        entries = sorted(round_.entries, key=lambda entry: seats.index(entry.player))
        rounds.save_seats(db, replace(round_, entries=tuple(entries)))
    change.depends_on(*parts.of_players(table, "seat"))
    change.note(old=_listed(table.players), new=_listed(seats))


@action()
def set_dealer(change: Change, player_id: int) -> None:
    """Of the open round, or else of the next."""
    db, table = change.db, change.table
    player, old = _player(table, player_id), dealing.dealer_now(db, table)
    if player == old:
        return
    if round_ := rounds.open_one(db, table):
        rounds.save(db, replace(round_, dealer=player))
    else:
        tables.save(db, replace(table, dealer_id=player.id))
    if dealing.dealer_now(db, change.table) != player:
        raise Outdated("sitting_out", name=player.name)
    change.depends_on(parts.open_round(table))
    change.note(old=old.name if old else "", name=player.name)


def can_remove(db: Db, table: Table, player: TablePlayer) -> bool:
    has_paid = any(player.name in (one.payer, one.payee) for one in payments.of_table(db, table))
    return len(table.players) > 2 and not (has_paid or player.fouls_brought or rounds.has_played(db, player))


def _player(table: Table, player_id: int) -> TablePlayer:
    player = table.player(player_id)
    if player is None:
        raise Missing("no_player")
    return player


def _listed(players: Sequence[TablePlayer]) -> str:
    return ", ".join(player.name for player in players)
