"""One player's hand: the ways to enter it, the confirm screen, and its corrections."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from vision.options import ReadOptions
from webapp.game import review, rounds
from webapp.game.evening import rules_for
from webapp.game.hand import MAX_CARDS, MAX_PHOTOS, Hand, HeldCard
from webapp.game.records import Entry, Sheet, Table
from webapp.store import photos, sheets
from webapp.web import forms
from webapp.web.context import changing, current_table, db, draft, host, shelf
from webapp.web.forms import field
from webapp.web.refusal import Refusal, Stale
from webapp.words.i18n import _

views = Blueprint("hand", __name__)

_HAND = "/sheets/<id:sheet_id>/hands/<id:player_id>"

Edit = Callable[[Table, Sheet, Entry], Hand | None]


@views.get(_HAND)
def show(sheet_id: int, player_id: int) -> str:
    table, sheet, entry = _find(sheet_id, player_id)
    rules = rules_for(table, sheet.number)
    if entry.hand is None or entry.hand.source == "typed":
        return render_template("hand_start.html", table=table, sheet=sheet, entry=entry, rules=rules)
    if sheet.tiplu is None:
        return render_template("hand_tiplu.html", table=table, sheet=sheet, entry=entry)
    checked = review.review(entry, entry.hand, sheet, rules)
    return render_template("confirm.html", table=table, sheet=sheet, entry=entry, review=checked, max_photos=MAX_PHOTOS)


@views.post(f"{_HAND}/photo")
def upload(sheet_id: int, player_id: int) -> Response:
    file = forms.upload("photo")
    adding = bool(field("second"))
    table = current_table()
    entry = draft(table, sheet_id).entry(player_id) or abort(404)
    if _is_repeat(entry):
        return _to_hand(sheet_id, player_id)
    _check_version(entry)
    # The reading is slow, so it comes before the change, which checks the version again.
    deck = shelf().open(table.deck) if table.deck else None
    expect = None if adding or entry.status == "dubli" else scoring.HAND_SIZE
    read = host().read_photo(file.stream, file.filename or "", ReadOptions(expect), deck)

    def edit(table: Table, sheet: Sheet, entry: Entry) -> Hand:
        hand = _cards_of(entry) if adding else Hand("photo")
        if len(hand.photos) >= MAX_PHOTOS:
            raise Refusal(_("A hand can be spread over at most {n} photos.", n=MAX_PHOTOS))
        photo_id = photos.add(db(), table, sheet.number, read.jpeg)
        return hand.with_photo(photo_id, read.width, read.height, read.reading)

    return _apply(sheet_id, player_id, edit)


@views.post(f"{_HAND}/number")
def type_number(sheet_id: int, player_id: int) -> Response:
    maal = forms.whole_number(field("maal"), _("Maal"), forms.MAX_POINTS)
    _apply(sheet_id, player_id, lambda *_where: Hand("typed", maal=maal, confirmed=True))
    return redirect(url_for("sheet.show", sheet_id=sheet_id), 303)


@views.get(f"{_HAND}/tap")
def tap(sheet_id: int, player_id: int) -> str | Response:
    table, sheet, entry = _find(sheet_id, player_id)
    tiplu = rounds.tiplu_of(sheet)
    if not sheet.is_draft:
        return _to_hand(sheet_id, player_id)
    if tiplu is None:
        return render_template("hand_tiplu.html", table=table, sheet=sheet, entry=entry)
    maal_cards = rounds.maal_cards(tiplu, rules_for(table, sheet.number))
    return render_template("hand_tap.html", table=table, sheet=sheet, entry=entry, maal_cards=maal_cards)


@views.post(f"{_HAND}/tap")
def save_tapped(sheet_id: int, player_id: int) -> Response:
    def edit(table: Table, sheet: Sheet, entry: Entry) -> Hand:
        tiplu = rounds.tiplu_of(sheet)
        if tiplu is None or field("tiplu") != sheet.tiplu:
            raise _worth_changed()
        maal_cards = rounds.maal_cards(tiplu, rules_for(table, sheet.number))
        if any(card not in request.form for card in maal_cards):
            raise _worth_changed()
        counts = {card: forms.whole_number(field(card), _("Cards"), 3) for card in maal_cards}
        hand = Hand("tapped", asked=list(counts)).with_added(*Counter(counts).elements())
        for card, shown in (entry.hand.shown if entry.hand else {}).items():
            if shown and counts.get(card, 3) == 3:
                hand = hand.with_shown_tunnela(card)
        return hand

    return _apply(sheet_id, player_id, edit)


@views.get(f"{_HAND}/cards/<id:card_id>")
def pick_other(sheet_id: int, player_id: int, card_id: int) -> str | Response:
    table, sheet, entry = _find(sheet_id, player_id)
    held = entry.hand.find(card_id) if entry.hand else None
    if held is None or not sheet.is_draft:
        return _to_hand(sheet_id, player_id)
    runners_up = review.runners_up(held)
    return render_template("card.html", table=table, sheet=sheet, entry=entry, held=held, runners_up=runners_up)


@views.post(f"{_HAND}/cards/<id:card_id>")
def correct(sheet_id: int, player_id: int, card_id: int) -> Response:
    def edit(_table: Table, _sheet: Sheet, entry: Entry) -> Hand:
        hand = _cards_of(entry)
        held: HeldCard = hand.find(card_id) or abort(404)
        return hand.without(held) if field("remove") else hand.with_named(held, forms.card(field("card")))

    return _apply(sheet_id, player_id, edit)


@views.get(f"{_HAND}/add/<any(card, tunnela):what>")
def pick_new(sheet_id: int, player_id: int, what: str) -> str | Response:
    table, sheet, entry = _find(sheet_id, player_id)
    if not sheet.is_draft:
        return _to_hand(sheet_id, player_id)
    return render_template("card_add.html", table=table, sheet=sheet, entry=entry, what=what)


@views.post(f"{_HAND}/add/<any(card, tunnela):what>")
def add(sheet_id: int, player_id: int, what: str) -> Response:
    card = forms.card(field("card"))

    def edit(_table: Table, _sheet: Sheet, entry: Entry) -> Hand:
        hand = _cards_of(entry)
        return hand.with_added(card) if what == "card" else hand.with_shown_tunnela(card)

    return _apply(sheet_id, player_id, edit)


@views.post(f"{_HAND}/answer")
def answer(sheet_id: int, player_id: int) -> Response:
    def edit(table: Table, sheet: Sheet, entry: Entry) -> Hand:
        hand = _cards_of(entry)
        if field("tunnela") in rounds.tunnelas(entry):
            return hand.with_answer(field("tunnela"), field("shown") == "yes")
        most = rounds.layable_marriages(entry, sheet, rules_for(table, sheet.number))
        if field("tunnela") or not most:
            raise _worth_changed()
        return replace(
            hand, laid_marriages=forms.whole_number(field("laid"), _("Laid marriage"), most), confirmed=False
        )

    return _apply(sheet_id, player_id, edit)


@views.post(f"{_HAND}/confirm")
def confirm(sheet_id: int, player_id: int) -> Response:
    def edit(table: Table, sheet: Sheet, entry: Entry) -> Hand:
        rules = rules_for(table, sheet.number)
        if (field("tiplu"), field("maal")) != (sheet.tiplu, str(rounds.maal(entry, sheet, rules))):
            raise _worth_changed()
        if rounds.has_open_question(entry, sheet, rules):
            raise Stale(_("Answer the question first"))
        return replace(_cards_of(entry), confirmed=True)

    _apply(sheet_id, player_id, edit)
    return redirect(url_for("sheet.show", sheet_id=sheet_id), 303)


@views.post(f"{_HAND}/clear")
def clear(sheet_id: int, player_id: int) -> Response:
    return _apply(sheet_id, player_id, lambda *_where: None)


def _find(sheet_id: int, player_id: int) -> tuple[Table, Sheet, Entry]:
    table = current_table()
    sheet = sheets.by_id(db(), table, sheet_id) or abort(redirect(url_for("table.show")))
    return table, sheet, sheet.entry(player_id) or abort(404)


def _apply(sheet_id: int, player_id: int, edit: Edit) -> Response:
    """Make one edit to a hand: once, and only to the version of it that the phone was showing."""
    with changing() as table:
        sheet = draft(table, sheet_id)
        entry = sheet.entry(player_id) or abort(404)
        if not _is_repeat(entry):
            _check_version(entry)
            hand = edit(table, sheet, entry)
            if hand and len(hand.cards) > max(MAX_CARDS, len(entry.hand.cards) if entry.hand else 0):
                raise Refusal(_("That is {n} cards. Enter one player's hand at a time.", n=len(hand.cards)))
            edited = replace(entry, hand=hand, version=entry.version + 1, last_edit=forms.form_key())
            sheets.save_entry(db(), sheet.id, edited)
            photos.drop_unused(db(), table, sheet.number)
    return _to_hand(sheet_id, player_id)


def _is_repeat(entry: Entry) -> bool:
    return entry.last_edit == forms.form_key()


def _check_version(entry: Entry) -> None:
    if field("version") != str(entry.version):
        message = _(
            "Another phone has just changed {name}'s hand, so your change was not saved. Look at it again.",
            name=entry.player.name,
        )
        raise Stale(message)


def _cards_of(entry: Entry) -> Hand:
    return entry.hand if entry.hand and entry.hand.source != "typed" else abort(400)


def _worth_changed() -> Stale:
    return Stale(_("The tiplu, the rules or this player's status has just changed. Check the maal again."))


def _to_hand(sheet_id: int, player_id: int) -> Response:
    return redirect(url_for("hand.show", sheet_id=sheet_id, player_id=player_id), 303)
