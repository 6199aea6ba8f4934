"""The round being entered: its tiplu, its winner, each player's status and fouls, and scoring it."""

from flask import Blueprint, abort, redirect, render_template, url_for
from werkzeug import Response

import scoring
from webapp.game import drafts
from webapp.game.actions import round as actions
from webapp.game.actions.round import MAX_FOULS, MAX_MULTIPLIER
from webapp.game.overview import overview
from webapp.store import rounds
from webapp.web import forms
from webapp.web.context import act, current_table, db, watching
from webapp.web.forms import field
from webapp.words.i18n import _

views = Blueprint("round", __name__)


@views.post("/drafts")
def start() -> Response:
    return _back_to(act(actions.start_round))


@views.get("/drafts/<id:round_id>")
def show(round_id: int) -> str | Response:
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id)
    if round_ is None or table.ended or not round_.is_draft:
        return redirect(url_for("table.show"))
    return render_template(
        "round.html",
        table=table,
        round=round_,
        overview=overview(db(), table, round_),
        dropped=drafts.last_drop(db(), table, round_),
        max_fouls=MAX_FOULS,
        max_multiplier=MAX_MULTIPLIER,
    )


@views.get("/drafts/<id:round_id>/tiplu")
def pick_tiplu(round_id: int) -> str | Response:
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id)
    if round_ is None or not round_.is_draft or table.ended or watching():
        return _back_to(round_id)
    return render_template("round_tiplu.html", round=round_)


@views.post("/drafts/<id:round_id>/tiplu")
def set_tiplu(round_id: int) -> Response:
    act(actions.set_tiplu, round_id, scoring.parse_card(field("card")))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/winner/<id:player_id>")
def set_winner(round_id: int, player_id: int) -> Response:
    act(actions.set_winner, round_id, player_id)
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/multiplier")
def set_multiplier(round_id: int) -> Response:
    act(actions.set_multiplier, round_id, forms.whole_number(field("multiplier"), _("Stakes"), MAX_MULTIPLIER, least=1))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/status/<id:player_id>")
def set_status(round_id: int, player_id: int) -> Response:
    status = next((known for known in scoring.STATUSES if known == field("status")), None) or abort(400)
    act(actions.set_status, round_id, player_id, status)
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/fouls/<id:player_id>")
def set_fouls(round_id: int, player_id: int) -> Response:
    act(actions.set_fouls, round_id, player_id, forms.whole_number(field("fouls"), _("Fouls"), MAX_FOULS))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/score")
def score(round_id: int) -> Response:
    act(actions.score_round, round_id)
    return redirect(url_for("table.show"), 303)


@views.post("/drafts/<id:round_id>/discard")
def discard(round_id: int) -> Response:
    act(actions.discard_round, round_id)
    return redirect(url_for("table.show"), 303)


def _back_to(round_id: int) -> Response:
    return redirect(url_for("round.show", round_id=round_id), 303)
