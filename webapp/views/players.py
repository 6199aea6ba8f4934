"""Who is at the table: joining late, sitting out, changing seats and names."""

from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, url_for
from werkzeug import Response

from webapp.records.table import Entry, Table, TablePlayer
from webapp.store import rounds, tables
from webapp.web import forms
from webapp.web.context import changing, current_table, db
from webapp.web.forms import field
from webapp.web.refusal import Refusal, changed_elsewhere
from webapp.words.i18n import _

views = Blueprint("players", __name__)


@views.get("/players")
def show() -> str:
    table = current_table()
    removable = [player for player in table.players if _can_remove(table, player)]
    return render_template("players.html", table=table, removable=removable)


@views.post("/players")
def add() -> Response:
    with changing(ledger=True) as table:
        name = forms.player_names([*(player.name for player in table.players), field("name")])[-1]
        player = tables.add_player(db(), table, name)
        if round_ := rounds.open_one(db(), table):
            # Once a round has a winner it has been played, so the newcomer starts with the next.
            rounds.save_entry(db(), round_.id, Entry(player, "out" if round_.winner else "seen"))
    return _back()


@views.post("/players/<id:player_id>/name")
def rename(player_id: int) -> Response:
    with changing(ledger=True) as table:
        player = table.player(player_id) or abort(404)
        name = forms.player_name(field("name"), (other.name for other in table.players if other != player))
        tables.save_player(db(), replace(player, name=name))
    return _back()


@views.post("/players/<id:player_id>/resting")
def set_resting(player_id: int) -> Response:
    resting = field("resting") == "yes"
    with changing(ledger=True) as table:
        player = table.player(player_id) or abort(404)
        tables.save_player(db(), replace(player, resting=resting))
        round_ = rounds.open_one(db(), table)
        entry = round_.entry(player_id) if round_ else None
        # Whoever leaves after a round was played still pays for it.
        if round_ and entry and not round_.winner and not entry.hand and entry.status in ("seen", "out"):
            rounds.save_entry(db(), round_.id, replace(entry, status="out" if resting else "seen"))
    return _back()


@views.post("/players/<id:player_id>/remove")
def remove(player_id: int) -> Response:
    with changing(ledger=True) as table:
        if player := table.player(player_id):
            if not _can_remove(table, player):
                raise Refusal(_("{name} cannot be removed now, but can sit out.", name=player.name))
            tables.remove_player(db(), player)
    return _back()


@views.post("/seats")
def reseat() -> Response:
    """The whole order is posted, so that a double tap moves nobody twice."""
    with changing(ledger=True) as table:
        by_text = {str(player.id): player.id for player in table.players}
        order = field("order").split()
        if sorted(order) != sorted(by_text):
            raise changed_elsewhere()
        tables.reseat(db(), [by_text[text] for text in order])
    return _back()


def _can_remove(table: Table, player: TablePlayer) -> bool:
    return len(table.players) > 2 and not rounds.has_played(db(), player)


def _back() -> Response:
    return redirect(url_for("players.show"), 303)
