"""One player's hand: the ways to enter it, the confirm screen, and its corrections."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from vision.options import ReadOptions
from webapp.game import counting, review
from webapp.game.evening import rules_for
from webapp.records.hand import MAX_CARDS, MAX_PHOTOS, Hand, HeldCard
from webapp.records.table import Entry, Table, TableRound
from webapp.store import photos, rounds
from webapp.web import forms
from webapp.web.context import changing, current_table, db, draft, host, shelf
from webapp.web.forms import field
from webapp.web.refusal import Refusal, Stale
from webapp.words.i18n import _

views = Blueprint("hand", __name__)

_HAND = "/drafts/<id:round_id>/hands/<id:player_id>"

Edit = Callable[[Table, TableRound, Entry], Hand | None]


@views.get(_HAND)
def show(round_id: int, player_id: int) -> str:
    table, round_, entry = _find(round_id, player_id)
    rules = rules_for(table, round_.number)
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
    file = forms.upload("photo")
    adding = bool(field("second"))
    table = current_table()
    entry = draft(table, round_id).entry(player_id) or abort(404)
    if _is_repeat(entry):
        return _to_hand(round_id, player_id)
    _check_version(entry)
    # The reading is slow, so it comes before the change, which checks the version again.
    deck = shelf().open(table.deck) if table.deck else None
    expect = None if adding or entry.status == "dubli" else scoring.HAND_SIZE
    read = host().read_photo(file.stream, file.filename or "", ReadOptions(expect), deck)

    def edit(table: Table, round_: TableRound, entry: Entry) -> Hand:
        hand = _cards_of(entry) if adding else Hand("photo")
        if len(hand.photos) >= MAX_PHOTOS:
            raise Refusal(_("A hand can be spread over at most {n} photos.", n=MAX_PHOTOS))
        photo_id = photos.add(db(), table, round_.number, read.jpeg)
        return hand.with_photo(photo_id, read.width, read.height, read.reading)

    return _apply(round_id, player_id, edit)


@views.post(f"{_HAND}/number")
def type_number(round_id: int, player_id: int) -> Response:
    maal = forms.whole_number(field("maal"), _("Maal"), forms.MAX_POINTS)
    _apply(round_id, player_id, lambda *_where: Hand("typed", maal=maal, confirmed=True))
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.get(f"{_HAND}/tap")
def tap(round_id: int, player_id: int) -> str | Response:
    table, round_, entry = _find(round_id, player_id)
    tiplu = counting.tiplu_of(round_)
    if not round_.is_draft:
        return _to_hand(round_id, player_id)
    if tiplu is None:
        return render_template("hand_tiplu.html", table=table, round=round_, entry=entry)
    maal_cards = counting.maal_cards(tiplu, rules_for(table, round_.number))
    return render_template("hand_tap.html", table=table, round=round_, entry=entry, maal_cards=maal_cards)


@views.post(f"{_HAND}/tap")
def save_tapped(round_id: int, player_id: int) -> Response:
    def edit(table: Table, round_: TableRound, entry: Entry) -> Hand:
        tiplu = counting.tiplu_of(round_)
        if tiplu is None or field("tiplu") != round_.tiplu:
            raise _worth_changed()
        maal_cards = counting.maal_cards(tiplu, rules_for(table, round_.number))
        if any(card not in request.form for card in maal_cards):
            raise _worth_changed()
        counts = {card: forms.whole_number(field(card), _("Cards"), 3) for card in maal_cards}
        hand = Hand("tapped", asked=list(counts)).with_added(*Counter(counts).elements())
        for card, shown in (entry.hand.shown if entry.hand else {}).items():
            if shown and counts.get(card, 3) == 3:
                hand = hand.with_shown_tunnela(card)
        return hand

    return _apply(round_id, player_id, edit)


@views.get(f"{_HAND}/cards/<id:card_id>")
def pick_other(round_id: int, player_id: int, card_id: int) -> str | Response:
    table, round_, entry = _find(round_id, player_id)
    held = entry.hand.find(card_id) if entry.hand else None
    if held is None or not round_.is_draft:
        return _to_hand(round_id, player_id)
    runners_up = review.runners_up(held)
    return render_template("card.html", table=table, round=round_, entry=entry, held=held, runners_up=runners_up)


@views.post(f"{_HAND}/cards/<id:card_id>")
def correct(round_id: int, player_id: int, card_id: int) -> Response:
    def edit(_table: Table, _round: TableRound, entry: Entry) -> Hand:
        hand = _cards_of(entry)
        held: HeldCard = hand.find(card_id) or abort(404)
        return hand.without(held) if field("remove") else hand.with_named(held, forms.card(field("card")))

    return _apply(round_id, player_id, edit)


@views.get(f"{_HAND}/add/<any(card, tunnela):what>")
def pick_new(round_id: int, player_id: int, what: str) -> str | Response:
    table, round_, entry = _find(round_id, player_id)
    if not round_.is_draft:
        return _to_hand(round_id, player_id)
    return render_template("card_add.html", table=table, round=round_, entry=entry, what=what)


@views.post(f"{_HAND}/add/<any(card, tunnela):what>")
def add(round_id: int, player_id: int, what: str) -> Response:
    card = forms.card(field("card"))

    def edit(_table: Table, _round: TableRound, entry: Entry) -> Hand:
        hand = _cards_of(entry)
        return hand.with_added(card) if what == "card" else hand.with_shown_tunnela(card)

    return _apply(round_id, player_id, edit)


@views.post(f"{_HAND}/answer")
def answer(round_id: int, player_id: int) -> Response:
    def edit(table: Table, round_: TableRound, entry: Entry) -> Hand:
        hand = _cards_of(entry)
        if field("tunnela") in counting.tunnelas(entry):
            return hand.with_answer(field("tunnela"), field("shown") == "yes")
        most = counting.layable_marriages(entry, round_, rules_for(table, round_.number))
        if field("tunnela") or not most:
            raise _worth_changed()
        return replace(
            hand, laid_marriages=forms.whole_number(field("laid"), _("Laid marriage"), most), confirmed=False
        )

    return _apply(round_id, player_id, edit)


@views.post(f"{_HAND}/confirm")
def confirm(round_id: int, player_id: int) -> Response:
    def edit(table: Table, round_: TableRound, entry: Entry) -> Hand:
        rules = rules_for(table, round_.number)
        if (field("tiplu"), field("maal")) != (round_.tiplu, str(counting.maal(entry, round_, rules))):
            raise _worth_changed()
        if counting.has_open_question(entry, round_, rules):
            raise Stale(_("Answer the question first"))
        return replace(_cards_of(entry), confirmed=True)

    _apply(round_id, player_id, edit)
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.post(f"{_HAND}/clear")
def clear(round_id: int, player_id: int) -> Response:
    return _apply(round_id, player_id, lambda *_where: None)


def _find(round_id: int, player_id: int) -> tuple[Table, TableRound, Entry]:
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id) or abort(redirect(url_for("table.show")))
    return table, round_, round_.entry(player_id) or abort(404)


def _apply(round_id: int, player_id: int, edit: Edit) -> Response:
    """Make one edit to a hand: once, and only to the version of it that the phone was showing."""
    with changing() as table:
        round_ = draft(table, round_id)
        entry = round_.entry(player_id) or abort(404)
        if not _is_repeat(entry):
            _check_version(entry)
            hand = edit(table, round_, entry)
            if hand and len(hand.cards) > max(MAX_CARDS, len(entry.hand.cards) if entry.hand else 0):
                raise Refusal(_("That is {n} cards. Enter one player's hand at a time.", n=len(hand.cards)))
            edited = replace(entry, hand=hand, version=entry.version + 1, last_edit=forms.form_key())
            rounds.save_entry(db(), round_.id, edited)
            photos.drop_unused(db(), table, round_.number)
    return _to_hand(round_id, player_id)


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


def _to_hand(round_id: int, player_id: int) -> Response:
    return redirect(url_for("hand.show", round_id=round_id, player_id=player_id), 303)
