"""Starting, ending and deleting an evening, and replacing its links."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from webapp.game import access, fouls, names, parts
from webapp.game.action import Change, action
from webapp.game.actions.book import put_in
from webapp.game.actions.settings import Settings
from webapp.game.refusal import Forbidden
from webapp.records.book import spelling_key
from webapp.records.table import Table
from webapp.store import books, limits, tables


@action(final=True)
def start_evening(change: Change, players: Sequence[str], settings: Settings, deck: str, book_with: int | None) -> str:
    """`book_with` is the id of an evening whose book this one joins; that starts one if need be. Gives the secret."""
    db, seats = change.db, names.player_names(players)
    earlier = access.own_evenings(db, change.sender)
    table = create_table(change, settings, date.today())
    coin = next((last.coin for last in earlier[:1] if last.currency == table.currency), table.coin)
    tables.save(db, replace(table, deck=deck, coin=coin))
    for name in seats:
        tables.add_player(db, table, name)
    if companion := next((one for one in earlier if one.id == book_with), None):
        book = books.by_id(db, companion.book_id) or books.create(db, "")
        for one in (companion, change.table):
            put_in(change, book, one)
        earlier = [one for one in tables.in_book(db, book.id) if one.id != table.id]
    for source in earlier if companion else earlier[:1]:
        _take_over_fouls(change, source)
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


@action(when_ended=True)
def replace_link(change: Change, watching: bool) -> str:
    """In a book each evening leads to the others, so all of theirs are replaced. Gives the link to go on with."""
    db, table = change.db, change.table
    for one in tables.in_book(db, table.book_id) if table.book_id else [table]:
        tables.replace_link(db, one, change.sender.device, watching=watching)
    change.kind = "replace_watch_link" if watching else "replace_link"
    return change.table.secret


@action(when_ended=True, final=True)
def delete_evening(change: Change) -> int:
    """A book goes with its last evening. Gives the id that the evening had."""
    db, table = change.db, change.table
    if not access.may_delete(change.sender, table):
        raise Forbidden("not_starter")
    tables.delete(db, table)
    if table.book_id and not tables.in_book(db, table.book_id):
        books.delete(db, table.book_id)
    elif table.book_id:
        change.book_id = table.book_id
        change.note(evening=table.name or table.day.isoformat())
    return table.id


def _take_over_fouls(change: Change, source: Table) -> None:
    """They are paid to the winner of the first round. Those of someone who is absent wait for another evening."""
    waiting = (foul for foul in fouls.of_last_round(change.db, source) if not foul.taken)
    carried = {spelling_key(foul.entry.player.name): foul for foul in waiting if foul.entry.foul_ruling == "carried"}
    for player in change.table.players:
        if not player.fouls_brought and (foul := carried.get(spelling_key(player.name))):
            tables.save_player(change.db, replace(player, fouls_brought=foul.entry.fouls, fouls_from=source.uid))
            change.depends_on(parts.of_entry(foul.round, foul.entry.player, "foul_ruling"))
