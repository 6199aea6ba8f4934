"""Starting, ending and deleting an evening."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from webapp.game import names
from webapp.game.action import Change, Sender, action
from webapp.game.actions.settings import Settings
from webapp.game.refusal import Forbidden
from webapp.records.table import Table
from webapp.store import limits, tables


@action(final=True)
def start_evening(change: Change, players: Sequence[str], settings: Settings, deck: str) -> str:
    """Gives its secret."""
    seats = names.player_names(players)
    table = create_table(change, settings, date.today())
    tables.save(change.db, replace(table, deck=deck))
    for name in seats:
        tables.add_player(change.db, table, name)
    return table.secret


def create_table(change: Change, settings: Settings, day: date, uid: str = "") -> Table:
    """An empty table, in whose log the change is then kept."""
    if tables.count(change.db) >= limits.MOST_TABLES:
        raise limits.LimitReached("tables", limits.MOST_TABLES)
    table = tables.create(
        change.db,
        starter=change.sender.device,
        name=names.short_text(settings.name, names.MAX_TITLE),
        day=day,
        rate=settings.rate,
        currency=names.short_text(settings.currency, names.MAX_CURRENCY),
        uid=uid,
    )
    tables.set_rule_changes(change.db, table, {1: settings.rules})
    change.table_id = table.id
    return table


@action(when_ended=True)
def set_ended(change: Change, ended: bool) -> None:
    tables.save(change.db, replace(change.table, ended=ended))
    change.kind = "end_evening" if ended else "reopen_evening"


@action(when_ended=True, final=True)
def delete_evening(change: Change) -> int:
    """Gives the id that it had."""
    table = change.table
    if not may_delete(change.sender, table):
        raise Forbidden("not_starter")
    tables.delete(change.db, table)
    return table.id


def may_delete(sender: Sender, table: Table) -> bool:
    return sender.secret == table.secret and (sender.owner or sender.device == table.starter)
