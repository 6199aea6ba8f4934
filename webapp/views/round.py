"""The round being entered: its tiplu, its winner, each player's status and fouls, and scoring it."""

from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, url_for
from werkzeug import Response

import scoring
from webapp.game import counting
from webapp.game.evening import evening_of, rules_for
from webapp.records.table import Entry, Table, TableRound
from webapp.store import photos, rounds
from webapp.web import forms
from webapp.web.context import changing, current_table, db, draft
from webapp.web.forms import field
from webapp.web.refusal import Refusal, Stale, changed_elsewhere
from webapp.words.i18n import _

views = Blueprint("round", __name__)

MAX_FOULS = 9
MAX_MULTIPLIER = 4


@views.post("/drafts")
def start() -> Response:
    with changing() as table:
        if round_ := rounds.open_one(db(), table):
            return _back_to(round_.id)
        entries = tuple(Entry(player, "out" if player.resting else "seen") for player in table.players)
        return _back_to(rounds.insert(db(), table, TableRound(rounds.next_number(db(), table), "open", entries)))


@views.get("/drafts/<id:round_id>")
def show(round_id: int) -> str | Response:
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id)
    if round_ is None or (table.ended and round_.is_draft):
        return redirect(url_for("table.show"))
    if not round_.is_draft:
        return redirect(url_for("history.result", number=round_.number))
    rules = rules_for(table, round_.number)
    return render_template(
        "round.html",
        table=table,
        round=round_,
        rules=rules,
        warnings=counting.warnings(round_, rules),
        carried=evening_of(table).ledger.unpaid_fouls if round_.state == "open" else {},
        max_fouls=MAX_FOULS,
        max_multiplier=MAX_MULTIPLIER,
    )


@views.post("/drafts/<id:round_id>/tiplu")
def set_tiplu(round_id: int) -> Response:
    tiplu = scoring.parse_card(field("card"))
    if tiplu.is_printed_joker:
        raise Refusal(_("A printed joker cannot be the tiplu."))
    with changing() as table:
        round_ = draft(table, round_id)
        _check_unchanged(round_.tiplu or "", str(tiplu))
        rounds.save(db(), replace(round_, tiplu=str(tiplu)))
        if round_.tiplu not in (None, str(tiplu)):
            for entry in round_.entries:
                rounds.save_entry(db(), round_.id, counting.unconfirmed(entry))
    if field("then") in ("hand.show", "hand.tap") and field("hand").isdecimal():
        return redirect(url_for(field("then"), round_id=round_id, player_id=int(field("hand"))), 303)
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/winner/<id:player_id>")
def set_winner(round_id: int, player_id: int) -> Response:
    with changing() as table:
        round_ = draft(table, round_id)
        entry = round_.entry(player_id) or abort(404)
        _check_unchanged(round_.winner.id if round_.winner else "", player_id)
        if entry.status == "out":
            raise Stale(_("{name} is sitting this round out.", name=entry.player.name))
        if entry.status == "unseen":  # nobody wins unseen
            rounds.save_entry(db(), round_.id, replace(entry, status="seen"))
        rounds.save(db(), replace(round_, winner=entry.player))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/multiplier")
def set_multiplier(round_id: int) -> Response:
    multiplier = forms.whole_number(field("multiplier"), _("Stakes"), MAX_MULTIPLIER, least=1)
    with changing() as table:
        round_ = draft(table, round_id)
        _check_unchanged(round_.multiplier, multiplier)
        rounds.save(db(), replace(round_, multiplier=multiplier))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/status/<id:player_id>")
def set_status(round_id: int, player_id: int) -> Response:
    status = next((known for known in scoring.STATUSES if known == field("status")), None) or abort(400)
    with changing(ledger="out" in (status, field("was"))) as table:  # sitting out can move the deal
        round_ = draft(table, round_id)
        entry = round_.entry(player_id) or abort(404)
        _check_unchanged(entry.status, status)
        rounds.save_entry(db(), round_.id, replace(entry, status=status))
        if entry.player == round_.winner and status in ("unseen", "out"):
            rounds.save(db(), replace(round_, winner=None))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/fouls/<id:player_id>")
def set_fouls(round_id: int, player_id: int) -> Response:
    fouls = forms.whole_number(field("fouls"), _("Fouls"), MAX_FOULS)
    with changing() as table:
        entry = draft(table, round_id).entry(player_id) or abort(404)
        _check_unchanged(entry.fouls, fouls)
        rounds.save_entry(db(), round_id, replace(entry, fouls=fouls))
    return _back_to(round_id)


@views.post("/drafts/<id:round_id>/score")
def score(round_id: int) -> Response:
    with changing(ledger=True) as table:
        round_ = rounds.by_id(db(), table, round_id)
        if round_ is None:
            return redirect(url_for("table.show"), 303)
        if round_.is_draft:  # otherwise another tap or another phone has just scored it
            _finish(table, round_)
    return redirect(url_for("history.result", number=round_.number), 303)


@views.post("/drafts/<id:round_id>/discard")
def discard(round_id: int) -> Response:
    with changing(ledger=True) as table:
        if rounds.by_id(db(), table, round_id):
            _discard(table, draft(table, round_id))
    return redirect(url_for("table.show"), 303)


def _finish(table: Table, round_: TableRound) -> None:
    rules = rules_for(table, round_.number)
    if obstacle := counting.obstacle(round_, rules):
        raise Stale(obstacle)
    scoring.score_round(counting.to_round(round_, rules))  # a round that the ledger would refuse must never be stored
    original = rounds.finished_one(db(), table, round_.number)
    if original is None:
        rounds.save(db(), replace(round_, state="scored"))
    elif _facts(original, rules) == _facts(round_, rules):
        _discard(table, round_)
    else:
        rounds.set_state(db(), original.id, "replaced")
        rounds.save(db(), replace(round_, state="scored", edited=True, replaces=original.id))


def _facts(round_: TableRound, rules: scoring.Rules) -> tuple[scoring.Round, list[object]]:
    """All that an edit can change. Listing a late joiner as out changes nothing."""
    present = replace(round_, entries=tuple(entry for entry in round_.entries if entry.status != "out" or entry.fouls))
    return counting.to_round(present, rules), [entry.hand for entry in present.entries]


def _discard(table: Table, round_: TableRound) -> None:
    rounds.delete(db(), round_)
    photos.drop_unused(db(), table, round_.number)


def _check_unchanged(current: object, wanted: object) -> None:
    """Each form says what it showed. If that is no longer so, another phone got there first."""
    if str(current) not in (field("was"), str(wanted)):
        raise changed_elsewhere()


def _back_to(round_id: int) -> Response:
    return redirect(url_for("round.show", round_id=round_id), 303)
