"""Count my hand: a photo or taps, a tiplu and the rules give the maal, with no evening."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from werkzeug import Response

from webapp.game import access
from webapp.game.editing import Seat
from webapp.game.own_count import NEW, OwnCount
from webapp.book.refusal import Missing
from webapp.records.book import RuleSet
from webapp.store import tables
from webapp.web import forms, hand_pages, rules_form
from webapp.web.context import db, host, sender, shelf
from webapp.web.device import device
from webapp.web.forms import field
from webapp.words.actions import refusal

views = Blueprint("count", __name__, url_prefix="/count")

_COUNT = "/<id:count_id>"


@views.get("", defaults={"count_id": NEW})
@views.get(_COUNT)
def show(count_id: int) -> str:
    return hand_pages.show(_seat(count_id), editable=True, rule_sets=_rule_sets())


@views.post(f"{_COUNT}/photo")
def upload(count_id: int) -> Response:
    file, second, count = forms.upload("photo"), bool(field("second")), _count(count_id)
    name = count.evening.deck if count.evening else ""
    deck = next((deck for deck in shelf().decks() if deck.name == name), None)
    read = host().read_photo(file.stream, file.filename or "", count.seat().read_options(second=second), deck)
    return _to(count.add_photo(read, second=second))


@views.get(f"{_COUNT}/photos/<id:photo_id>")
def photo(count_id: int, photo_id: int) -> Response:
    jpeg = _count(count_id).jpeg(photo_id) or abort(404)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})


@views.post(f"{_COUNT}/photos/<id:photo_id>/remove")
def remove_photo(count_id: int, photo_id: int) -> Response:
    return _to(_count(count_id).edit(lambda seat: seat.without_photo(photo_id)))


@views.get(f"{_COUNT}/tiplu")
def pick_tiplu(count_id: int) -> str:
    return hand_pages.tiplu(_seat(count_id))


@views.post(f"{_COUNT}/tiplu")
def set_tiplu(count_id: int) -> Response:
    return _to(_count(count_id).set_tiplu(hand_pages.posted_card()), "tap" if field("then") == "tap" else "show")


@views.get(f"{_COUNT}/rules")
def pick_rules(count_id: int) -> str:
    seat = _seat(count_id)
    return render_template("hand_rules.html", round=seat.round, entry=seat.entry, rules=seat.rules, saved=_rule_sets())


@views.post(f"{_COUNT}/rules")
def set_rules(count_id: int) -> Response:
    count = _count(count_id)
    return _to(count.set_rules(rules_form.from_form(count.seat().rules, _rule_sets())))


@views.get(f"{_COUNT}/tap")
def tap(count_id: int) -> str:
    return hand_pages.tap(_seat(count_id))


@views.post(f"{_COUNT}/tap")
def save_tapped(count_id: int) -> Response:
    return _to(_count(count_id).edit(lambda seat: seat.tapped(hand_pages.posted_counts())))


@views.get(f"{_COUNT}/cards/<id:card_id>")
def pick_other(count_id: int, card_id: int) -> str | Response:
    seat = _seat(count_id)
    held = seat.entry.hand and seat.entry.hand.find(card_id)
    return hand_pages.card(seat, held) if held else _to(count_id)


@views.post(f"{_COUNT}/cards/<id:card_id>")
def correct(count_id: int, card_id: int) -> Response:
    card = hand_pages.posted_correction()
    return _to(_count(count_id).edit(lambda seat: seat.corrected(card_id, card)), all=field("all") or None)


@views.get(f"{_COUNT}/add/<any(card, tunnela):what>")
def pick_new(count_id: int, what: str) -> str:
    return hand_pages.new_card(_seat(count_id), what)


@views.post(f"{_COUNT}/add/<any(card, tunnela):what>")
def add(count_id: int, what: str) -> Response:
    count, card = _count(count_id), hand_pages.posted_card()
    if what == "card":
        return _to(count.edit(lambda seat: seat.with_card(card)))
    return _to(count.edit(lambda seat: seat.with_tunnela(card, shown=True)))


@views.post(f"{_COUNT}/answer")
def answer(count_id: int) -> Response:
    count = _count(count_id)
    if field("tunnela"):
        card = hand_pages.posted_card("tunnela")
        return _to(count.edit(lambda seat: seat.with_tunnela(card, shown=field("shown") == "yes")))
    if field("no_more"):
        return _to(count.edit(Seat.with_no_more))
    return _to(count.edit(lambda seat: seat.with_laid(hand_pages.posted_laid())))


def _count(count_id: int) -> OwnCount:
    evenings = tables.newest_first(db(), device()) or tables.newest_first(db(), device(), watching=True)
    return OwnCount(db(), device(), forms.form_key(), count_id, next(iter(evenings), None))


def _rule_sets() -> list[RuleSet]:
    return access.own_rule_sets(db(), sender())


def _seat(count_id: int) -> Seat:
    try:
        return _count(count_id).seat()
    except Missing as gone:
        flash(refusal(gone))
        abort(_to(NEW))


def _to(count_id: int, page: str = "show", **values: Any) -> Response:
    return redirect(url_for(f"count.{page}", count_id=count_id, **values), 303)
