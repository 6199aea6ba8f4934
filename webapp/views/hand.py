"""One player's hand: the ways to enter it, the confirm screen, and its corrections."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, url_for
from werkzeug import Response

from webapp.game import drafts, ledger
from webapp.game.actions import hand as actions
from webapp.game.actions import round as round_actions
from webapp.game.editing import Seat
from webapp.book.refusal import Outdated
from webapp.store import rounds
from webapp.web import forms, hand_pages
from webapp.web.context import act, current_table, db, host, shelf, watching
from webapp.web.forms import field
from webapp.words.actions import refusal
from webapp.words.i18n import _

views = Blueprint("hand", __name__)

_HAND = "/drafts/<id:round_id>/hands/<id:player_id>"


@views.get(_HAND)
def show(round_id: int, player_id: int) -> str | Response:
    table, seat = current_table(), _find(round_id, player_id)
    editable = seat.round.is_draft and not table.ended and not watching()
    if not editable and not (seat.entry.hand and seat.entry.hand.cards):
        _to_change(round_id, player_id)
    dropped = drafts.last_drop(db(), table, seat.round, seat.entry) if editable else None
    return hand_pages.show(seat, editable=editable, dropped=dropped)


@views.post(f"{_HAND}/photo")
def upload(round_id: int, player_id: int) -> Response:
    file, second, table = forms.upload("photo"), bool(field("second")), current_table()
    options = drafts.seat_in(db(), table, round_id, player_id).read_options(second=second)
    deck = shelf().open(table.deck) if table.deck else None
    # The reading is slow, so it comes before the action, which holds up every other phone.
    read = host().read_photo(file.stream, file.filename or "", options, deck)
    act(actions.add_photo, round_id, player_id, read, second)
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/photos/<id:photo_id>/remove")
def remove_photo(round_id: int, player_id: int, photo_id: int) -> Response:
    act(actions.remove_photo, round_id, player_id, photo_id)
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/number")
def type_number(round_id: int, player_id: int) -> Response:
    if field("erase"):
        act(actions.clear_hand, round_id, player_id)
    else:
        act(actions.type_maal, round_id, player_id, forms.whole_number(field("maal"), _("Maal"), forms.MAX_POINTS))
    return _to_round(round_id)


@views.get(f"{_HAND}/tiplu")
def pick_tiplu(round_id: int, player_id: int) -> str:
    return hand_pages.tiplu(_to_change(round_id, player_id))


@views.post(f"{_HAND}/tiplu")
def set_tiplu(round_id: int, player_id: int) -> Response:
    act(round_actions.set_tiplu, round_id, hand_pages.posted_card())
    return _to_hand(round_id, player_id, "tap" if field("then") == "tap" else "show")


@views.get(f"{_HAND}/tap")
def tap(round_id: int, player_id: int) -> str:
    return hand_pages.tap(_to_change(round_id, player_id))


@views.post(f"{_HAND}/tap")
def save_tapped(round_id: int, player_id: int) -> Response:
    act(actions.tap_in, round_id, player_id, hand_pages.posted_counts())
    return _to_hand(round_id, player_id)


@views.get(f"{_HAND}/cards/<id:card_id>")
def pick_other(round_id: int, player_id: int, card_id: int) -> str | Response:
    seat = _to_change(round_id, player_id)
    held = seat.entry.hand and seat.entry.hand.find(card_id)
    return hand_pages.card(seat, held) if held else _to_hand(round_id, player_id)


@views.post(f"{_HAND}/cards/<id:card_id>")
def correct(round_id: int, player_id: int, card_id: int) -> Response:
    act(actions.correct_card, round_id, player_id, card_id, hand_pages.posted_correction())
    return _to_hand(round_id, player_id, all=field("all") or None)


@views.get(f"{_HAND}/cards/<id:card_id>/place")
def pick_place(round_id: int, player_id: int, card_id: int) -> str | Response:
    seat = _to_change(round_id, player_id)
    held = seat.entry.hand and seat.entry.hand.find(card_id)
    return hand_pages.point(seat, held) if held and seat.hand.photos else _to_hand(round_id, player_id)


@views.post(f"{_HAND}/cards/<id:card_id>/place")
def point(round_id: int, player_id: int, card_id: int) -> Response:
    act(actions.point_at_card, round_id, player_id, card_id, hand_pages.posted_place())
    return _to_hand(round_id, player_id)


@views.get(f"{_HAND}/add/<any(card, tunnela):what>")
def pick_new(round_id: int, player_id: int, what: str) -> str:
    return hand_pages.new_card(_to_change(round_id, player_id), what)


@views.post(f"{_HAND}/add/<any(card, tunnela):what>")
def add(round_id: int, player_id: int, what: str) -> Response:
    if what == "card":
        card_id = act(actions.add_card, round_id, player_id, hand_pages.posted_card())
        return _to_hand(round_id, player_id, "pick_place", card_id=card_id)
    act(actions.answer_tunnela, round_id, player_id, hand_pages.posted_card(), True)
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/answer")
def answer(round_id: int, player_id: int) -> Response:
    if field("tunnela"):
        act(actions.answer_tunnela, round_id, player_id, hand_pages.posted_card("tunnela"), field("shown") == "yes")
    elif field("no_more"):
        act(actions.answer_no_more, round_id, player_id)
    else:
        act(actions.answer_laid, round_id, player_id, hand_pages.posted_laid())
    return _to_hand(round_id, player_id)


@views.post(f"{_HAND}/confirm")
def confirm(round_id: int, player_id: int) -> Response:
    act(actions.confirm_hand, round_id, player_id)
    return _to_round(round_id)


@views.post(f"{_HAND}/clear")
def clear(round_id: int, player_id: int) -> Response:
    act(actions.clear_hand, round_id, player_id)
    return _to_hand(round_id, player_id)


def _find(round_id: int, player_id: int) -> Seat:
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id)
    if round_ is None:
        flash(refusal(Outdated("discarded")))
        abort(redirect(url_for("table.show")))
    return Seat(round_, round_.entry(player_id) or abort(404), ledger.rules_for(db(), table, round_.number))


def _to_change(round_id: int, player_id: int) -> Seat:
    """For a page that has nothing but controls: where they would only refuse, it leads elsewhere."""
    seat = _find(round_id, player_id)
    if not seat.round.is_draft:
        flash(refusal(Outdated("already_scored", n=seat.round.number)))
        abort(redirect(url_for("history.result", number=seat.round.number), 303))
    if watching() or current_table().ended:
        abort(_to_round(round_id))
    return seat


def _to_hand(round_id: int, player_id: int, page: str = "show", **values: Any) -> Response:
    return redirect(url_for(f"hand.{page}", round_id=round_id, player_id=player_id, **values), 303)


def _to_round(round_id: int) -> Response:
    return redirect(url_for("round.show", round_id=round_id), 303)
