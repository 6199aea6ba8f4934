"""One player's hand: the ways to enter it, the confirm screen, and its corrections."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from vision.options import ReadOptions
from webapp.game import counting, drafts, ledger, review
from webapp.game.actions import hand as actions
from webapp.game.refusal import Outdated
from webapp.records.hand import CARDS, MAX_PHOTOS
from webapp.records.table import Entry, Table, TableRound
from webapp.store import rounds
from webapp.web import forms
from webapp.web.context import act, current_table, db, host, shelf
from webapp.web.forms import field
from webapp.words.actions import refusal
from webapp.words.i18n import _

views = Blueprint("hand", __name__)

_HAND = "/drafts/<id:round_id>/hands/<id:player_id>"


@views.get(_HAND)
def show(round_id: int, player_id: int) -> str:
    table, round_, entry = _find(round_id, player_id)
    rules = ledger.rules_for(db(), table, round_.number)
    if entry.hand is None or entry.hand.source == "typed":
        return render_template("hand_start.html", table=table, round=round_, entry=entry, rules=rules)
    if round_.tiplu is None:
        return render_template("hand_tiplu.html", table=table, round=round_, entry=entry)
    checked = review.review(entry, entry.hand, round_, rules)
    return render_template(
        "confirm.html", table=table, round=round_, entry=entry, review=checked, max_photos=MAX_PHOTOS
    )


@views.post(f"{_HAND}/photo")
def upload(round_id: int, player_id: int) -> Response:
    file, second, table = forms.upload("photo"), bool(field("second")), current_table()
    entry = drafts.entry_in(drafts.draft(db(), table, round_id), player_id)
    deck = shelf().open(table.deck) if table.deck else None
    expect = None if second or entry.status == "dubli" else scoring.HAND_SIZE
    # The reading is slow, so it comes before the action, which holds up every other phone.
    read = host().read_photo(file.stream, file.filename or "", ReadOptions(expect), deck)
    act(actions.add_photo, round_id, player_id, read, second)
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/number")
def type_number(round_id: int, player_id: int) -> Response:
    act(actions.type_maal, round_id, player_id, forms.whole_number(field("maal"), _("Maal"), forms.MAX_POINTS))
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.get(f"{_HAND}/tap")
def tap(round_id: int, player_id: int) -> str | Response:
    table, round_, entry = _find(round_id, player_id)
    tiplu = round_.tiplu
    if not round_.is_draft:
        return _too_late(round_)
    if tiplu is None:
        return render_template("hand_tiplu.html", table=table, round=round_, entry=entry)
    maal_cards = counting.maal_cards(tiplu, ledger.rules_for(db(), table, round_.number))
    return render_template("hand_tap.html", table=table, round=round_, entry=entry, maal_cards=maal_cards)


@views.post(f"{_HAND}/tap")
def save_tapped(round_id: int, player_id: int) -> Response:
    counts = {CARDS[name]: forms.whole_number(field(name), _("Cards"), 3) for name in request.form if name in CARDS}
    act(actions.tap_in, round_id, player_id, counts)
    return _to_hand(round_id, player_id)


@views.get(f"{_HAND}/cards/<id:card_id>")
def pick_other(round_id: int, player_id: int, card_id: int) -> str | Response:
    table, round_, entry = _find(round_id, player_id)
    held = entry.hand.find(card_id) if entry.hand else None
    if not round_.is_draft:
        return _too_late(round_)
    if held is None:
        return _to_hand(round_id, player_id)
    runners_up = review.runners_up(held)
    return render_template("card.html", table=table, round=round_, entry=entry, held=held, runners_up=runners_up)


@views.post(f"{_HAND}/cards/<id:card_id>")
def correct(round_id: int, player_id: int, card_id: int) -> Response:
    act(
        actions.correct_card,
        round_id,
        player_id,
        card_id,
        None if field("remove") else scoring.parse_card(field("card")),
    )
    return _to_hand(round_id, player_id)


@views.get(f"{_HAND}/add/<any(card, tunnela):what>")
def pick_new(round_id: int, player_id: int, what: str) -> str | Response:
    table, round_, entry = _find(round_id, player_id)
    if not round_.is_draft:
        return _too_late(round_)
    return render_template("card_add.html", table=table, round=round_, entry=entry, what=what)


@views.post(f"{_HAND}/add/<any(card, tunnela):what>")
def add(round_id: int, player_id: int, what: str) -> Response:
    if what == "card":
        act(actions.add_card, round_id, player_id, scoring.parse_card(field("card")))
    else:
        act(actions.answer_tunnela, round_id, player_id, scoring.parse_card(field("card")), True)
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/answer")
def answer(round_id: int, player_id: int) -> Response:
    if field("tunnela"):
        act(actions.answer_tunnela, round_id, player_id, scoring.parse_card(field("tunnela")), field("shown") == "yes")
    else:
        act(actions.answer_laid, round_id, player_id, forms.whole_number(field("laid"), _("Laid marriage"), 9))
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/confirm")
def confirm(round_id: int, player_id: int) -> Response:
    act(actions.confirm_hand, round_id, player_id)
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.post(f"{_HAND}/clear")
def clear(round_id: int, player_id: int) -> Response:
    act(actions.clear_hand, round_id, player_id)
    return _to_hand(round_id, player_id)


def _find(round_id: int, player_id: int) -> tuple[Table, TableRound, Entry]:
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id)
    if round_ is None:
        flash(refusal(Outdated("discarded")))
        abort(redirect(url_for("table.show")))
    return table, round_, round_.entry(player_id) or abort(404)


def _too_late(round_: TableRound) -> Response:
    flash(refusal(Outdated("already_scored", n=round_.number)))
    return redirect(url_for("history.result", number=round_.number), 303)


def _to_hand(round_id: int, player_id: int) -> Response:
    return redirect(url_for("hand.show", round_id=round_id, player_id=player_id), 303)
