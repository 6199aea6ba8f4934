"""Who is at the table: joining late, sitting out, dealing, and changing seats and names."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from webapp.game import dealing
from webapp.game.actions import players as actions
from webapp.web.context import act, current_table, db
from webapp.web.forms import field

views = Blueprint("players", __name__)


@views.get("/players")
def show() -> str:
    table = current_table()
    removable = [player for player in table.players if actions.can_remove(db(), table, player)]
    return render_template("players.html", table=table, removable=removable, dealer=dealing.dealer_now(db(), table))


@views.post("/players")
def add() -> Response:
    act(actions.add_player, field("name"))
    return _back()


@views.post("/players/<id:player_id>/name")
def rename(player_id: int) -> Response:
    act(actions.rename_player, player_id, field("name"))
    return _back()


@views.post("/players/<id:player_id>/resting")
def set_resting(player_id: int) -> Response:
    act(actions.set_resting, player_id, field("resting") == "yes")
    return _back()


@views.post("/players/<id:player_id>/remove")
def remove(player_id: int) -> Response:
    act(actions.remove_player, player_id)
    return _back()


@views.post("/players/<id:player_id>/seat")
def move(player_id: int) -> Response:
    act(actions.move_player, player_id, -1 if field("step") == "up" else 1)
    return _back()


@views.post("/players/<id:player_id>/deal")
def set_dealer(player_id: int) -> Response:
    act(actions.set_dealer, player_id)
    return _back()


def _back() -> Response:
    return redirect(url_for("players.show"), 303)
