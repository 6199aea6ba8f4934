"""The round being entered: its tiplu, its winner, each player's status and fouls, and scoring it."""

from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, url_for
from werkzeug import Response

import scoring
from webapp.game import rounds
from webapp.game.evening import evening_of, rules_for
from webapp.game.records import Entry, Sheet, Table
from webapp.store import photos, sheets
from webapp.web import forms
from webapp.web.context import changing, current_table, db, draft
from webapp.web.forms import field
from webapp.web.refusal import Refusal, Stale, changed_elsewhere
from webapp.words.i18n import _

views = Blueprint("sheet", __name__)

MAX_FOULS = 9
MAX_MULTIPLIER = 4


@views.post("/sheets")
def start() -> Response:
    with changing() as table:
        if sheet := sheets.open_one(db(), table):
            return _back_to(sheet.id)
        entries = tuple(Entry(player, "out" if player.resting else "seen") for player in table.players)
        return _back_to(sheets.insert(db(), table, Sheet(sheets.next_number(db(), table), "open", entries)))


@views.get("/sheets/<id:sheet_id>")
def show(sheet_id: int) -> str | Response:
    table = current_table()
    sheet = sheets.by_id(db(), table, sheet_id)
    if sheet is None or (table.ended and sheet.is_draft):
        return redirect(url_for("table.show"))
    if not sheet.is_draft:
        return redirect(url_for("history.result", number=sheet.number))
    rules = rules_for(table, sheet.number)
    return render_template(
        "sheet.html",
        table=table,
        sheet=sheet,
        rules=rules,
        warnings=rounds.warnings(sheet, rules),
        carried=evening_of(table).ledger.unpaid_fouls if sheet.state == "open" else {},
        max_fouls=MAX_FOULS,
        max_multiplier=MAX_MULTIPLIER,
    )


@views.post("/sheets/<id:sheet_id>/tiplu")
def set_tiplu(sheet_id: int) -> Response:
    tiplu = scoring.parse_card(field("card"))
    if tiplu.is_printed_joker:
        raise Refusal(_("A printed joker cannot be the tiplu."))
    with changing() as table:
        sheet = draft(table, sheet_id)
        _check_unchanged(sheet.tiplu or "", str(tiplu))
        sheets.save(db(), replace(sheet, tiplu=str(tiplu)))
        if sheet.tiplu not in (None, str(tiplu)):
            for entry in sheet.entries:
                sheets.save_entry(db(), sheet.id, rounds.unconfirmed(entry))
    if field("then") in ("hand.show", "hand.tap") and field("hand").isdecimal():
        return redirect(url_for(field("then"), sheet_id=sheet_id, player_id=int(field("hand"))), 303)
    return _back_to(sheet_id)


@views.post("/sheets/<id:sheet_id>/winner/<id:player_id>")
def set_winner(sheet_id: int, player_id: int) -> Response:
    with changing() as table:
        sheet = draft(table, sheet_id)
        entry = sheet.entry(player_id) or abort(404)
        _check_unchanged(sheet.winner.id if sheet.winner else "", player_id)
        if entry.status == "out":
            raise Stale(_("{name} is sitting this round out.", name=entry.player.name))
        if entry.status == "unseen":  # nobody wins unseen
            sheets.save_entry(db(), sheet.id, replace(entry, status="seen"))
        sheets.save(db(), replace(sheet, winner=entry.player))
    return _back_to(sheet_id)


@views.post("/sheets/<id:sheet_id>/multiplier")
def set_multiplier(sheet_id: int) -> Response:
    multiplier = forms.whole_number(field("multiplier"), _("Stakes"), MAX_MULTIPLIER, least=1)
    with changing() as table:
        sheet = draft(table, sheet_id)
        _check_unchanged(sheet.multiplier, multiplier)
        sheets.save(db(), replace(sheet, multiplier=multiplier))
    return _back_to(sheet_id)


@views.post("/sheets/<id:sheet_id>/status/<id:player_id>")
def set_status(sheet_id: int, player_id: int) -> Response:
    status = next((known for known in scoring.STATUSES if known == field("status")), None) or abort(400)
    with changing(ledger="out" in (status, field("was"))) as table:  # sitting out can move the deal
        sheet = draft(table, sheet_id)
        entry = sheet.entry(player_id) or abort(404)
        _check_unchanged(entry.status, status)
        sheets.save_entry(db(), sheet.id, replace(entry, status=status))
        if entry.player == sheet.winner and status in ("unseen", "out"):
            sheets.save(db(), replace(sheet, winner=None))
    return _back_to(sheet_id)


@views.post("/sheets/<id:sheet_id>/fouls/<id:player_id>")
def set_fouls(sheet_id: int, player_id: int) -> Response:
    fouls = forms.whole_number(field("fouls"), _("Fouls"), MAX_FOULS)
    with changing() as table:
        entry = draft(table, sheet_id).entry(player_id) or abort(404)
        _check_unchanged(entry.fouls, fouls)
        sheets.save_entry(db(), sheet_id, replace(entry, fouls=fouls))
    return _back_to(sheet_id)


@views.post("/sheets/<id:sheet_id>/score")
def score(sheet_id: int) -> Response:
    with changing(ledger=True) as table:
        sheet = sheets.by_id(db(), table, sheet_id)
        if sheet is None:
            return redirect(url_for("table.show"), 303)
        if sheet.is_draft:  # otherwise another tap or another phone has just scored it
            _finish(table, sheet)
    return redirect(url_for("history.result", number=sheet.number), 303)


@views.post("/sheets/<id:sheet_id>/discard")
def discard(sheet_id: int) -> Response:
    with changing(ledger=True) as table:
        if sheets.by_id(db(), table, sheet_id):
            _discard(table, draft(table, sheet_id))
    return redirect(url_for("table.show"), 303)


def _finish(table: Table, sheet: Sheet) -> None:
    rules = rules_for(table, sheet.number)
    if obstacle := rounds.obstacle(sheet, rules):
        raise Stale(obstacle)
    scoring.score_round(rounds.to_round(sheet, rules))  # a round that the ledger would refuse must never be stored
    original = sheets.finished_one(db(), table, sheet.number)
    if original is None:
        sheets.save(db(), replace(sheet, state="scored"))
    elif _facts(original, rules) == _facts(sheet, rules):
        _discard(table, sheet)
    else:
        sheets.set_state(db(), original.id, "replaced")
        sheets.save(db(), replace(sheet, state="scored", edited=True, replaces=original.id))


def _facts(sheet: Sheet, rules: scoring.Rules) -> tuple[scoring.Round, list[object]]:
    """All that an edit can change. Listing a late joiner as out changes nothing."""
    present = replace(sheet, entries=tuple(entry for entry in sheet.entries if entry.status != "out" or entry.fouls))
    return rounds.to_round(present, rules), [entry.hand for entry in present.entries]


def _discard(table: Table, sheet: Sheet) -> None:
    sheets.delete(db(), sheet)
    photos.drop_unused(db(), table, sheet.number)


def _check_unchanged(current: object, wanted: object) -> None:
    """Each form says what it showed. If that is no longer so, another phone got there first."""
    if str(current) not in (field("was"), str(wanted)):
        raise changed_elsewhere()


def _back_to(sheet_id: int) -> Response:
    return redirect(url_for("sheet.show", sheet_id=sheet_id), 303)
