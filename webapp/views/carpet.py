"""One photo of the whole table: the screen that sorts it out, and those for one pile and one card."""

from typing import Any, Literal

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

import scoring
from vision.options import ReadOptions
from webapp.game import drafts, ledger, review
from webapp.game.actions import carpet as actions
from webapp.game.actions import hand as hand_actions
from webapp.game.actions import round as round_actions
from webapp.game.carpet import questions, summary
from webapp.game.carpet.finding import spread_of
from webapp.game.carpet.questions import Question
from webapp.records.table import Table, TableRound
from webapp.store import log, rounds
from webapp.web import carpet_drawing, forms
from webapp.web.context import act, current_table, db, host, shelf, watching
from webapp.web.forms import field
from webapp.words.i18n import _

views = Blueprint("carpet", __name__)

_CARPET = "/drafts/<id:round_id>/carpet"
_PILE = f"{_CARPET}/piles/<key>"
_HAND = f"{_CARPET}/hands/<id:player_id>"
_LARGEST_ID = 10**12


@views.post(f"{_CARPET}/photo")
def upload(round_id: int) -> Response:
    file, table = forms.upload("photo"), current_table()
    rules = ledger.rules_for(db(), table, drafts.draft(db(), table, round_id).number)
    deck = shelf().open(table.deck) if table.deck else None
    read = host().read_photo(file.stream, file.filename or "", ReadOptions(piles=True, packs=rules.packs), deck)
    act(actions.add_carpet, round_id, read)
    return _to_carpet(round_id)


@views.post(f"{_CARPET}/remove")
def remove(round_id: int) -> Response:
    act(actions.remove_carpet, round_id)
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.get(_CARPET)
@views.get(f"{_CARPET}/<any(tiplu, seats, winner):again>")
def show(round_id: int, again: str = "") -> str:
    """With `again`, a question that has been answered is put once more."""
    page = _page(round_id)
    spread, rules = page["spread"], page["rules"]
    asked = {"tiplu": Question("tiplu"), "winner": Question("winner")}.get(again)
    question = asked or (again and questions.seats_question(spread)) or questions.next_question(spread, rules)
    so_far = summary.summary(spread, rules)
    return render_template(
        "carpet.html",
        **page,
        again=again,
        question=question,
        summary=so_far,
        nets={} if question or so_far.obstacle else ledger.score(db(), page["table"], spread.accepted).nets,
        tunnelas=questions.unasked_tunnelas(spread, rules),
        last_change=log.last_in_round(db(), page["table"], spread.round.number, ["draft"]),
    )


@views.post(f"{_CARPET}/tiplu")
def set_tiplu(round_id: int) -> Response:
    act(actions.set_carpet_tiplu, round_id, scoring.parse_card(field("card")))
    return _to_carpet(round_id)


@views.post(f"{_CARPET}/winner")
def set_winner(round_id: int) -> Response:
    act(round_actions.set_winner, round_id, _id(field("player")))
    return _to_carpet(round_id)


@views.post(f"{_CARPET}/pass")
def pass_question(round_id: int) -> Response:
    act(actions.pass_question, round_id, field("question")[:40])
    return _to_carpet(round_id)


@views.post(f"{_CARPET}/tunnelas")
def answer_tunnelas(round_id: int) -> Response:
    shown = request.form.getlist("shown")
    asked = ((each, *each.partition(" ")[::2]) for each in request.form.getlist("asked"))
    act(
        actions.answer_tunnelas,
        round_id,
        {(_id(who), scoring.parse_card(card)): each in shown for each, who, card in asked},
    )
    return _to_carpet(round_id)


@views.post(f"{_CARPET}/accept")
def accept(round_id: int) -> Response:
    act(actions.accept_carpet, round_id)
    return redirect(url_for("round.show", round_id=round_id), 303)


@views.post(f"{_CARPET}/score")
def score(round_id: int) -> Response:
    act(actions.score_carpet, round_id)
    return redirect(url_for("table.show"), 303)


@views.get(_PILE)
def pile(round_id: int, key: str) -> str | Response:
    page = _page(round_id)
    if (found := page["spread"].pile(key)) is None:
        return _to_carpet(round_id)
    return render_template("carpet_pile.html", **page, pile=found)


@views.post(f"{_PILE}/seats")
def seat(round_id: int, key: str) -> Response:
    act(actions.seat_piles, round_id, key, _id(field("player")), bool(field("clockwise")))
    return _to_carpet(round_id)


@views.post(f"{_PILE}/give")
def give(round_id: int, key: str) -> Response:
    if field("player"):
        act(actions.give_pile, round_id, key, _id(field("player")))
    else:
        act(actions.move_cards, round_id, key, (), None)
    return _to_carpet(round_id)


@views.post(f"{_PILE}/move")
def move(round_id: int, key: str) -> Response:
    ids = [_id(each) for each in request.form.getlist("card")]
    act(
        actions.move_cards,
        round_id,
        key,
        ids,
        _id(field("player")) if field("player") else None,
        field("question")[:40],
    )
    return _to_carpet(round_id)


@views.post(f"{_HAND}/status")
def set_status(round_id: int, player_id: int) -> Response:
    status = next((known for known in scoring.STATUSES if known == field("status") != "out"), None) or abort(400)
    act(actions.answer_status, round_id, player_id, status)
    return _to_carpet(round_id)


@views.post(f"{_HAND}/laid")
def answer_laid(round_id: int, player_id: int) -> Response:
    act(hand_actions.answer_laid, round_id, player_id, forms.whole_number(field("laid"), _("Laid marriage"), 9))
    return _to_carpet(round_id)


@views.get(f"{_HAND}/cards")
@views.get(f"{_HAND}/cards/<id:card_id>")
def pick_card(round_id: int, player_id: int, card_id: int | None = None) -> str | Response:
    page = _page(round_id)
    found = page["spread"].pile(f"hand-{player_id}")
    held = found.hand.find(card_id) if found and card_id else None
    if found is None or (card_id and held is None):
        return _to_carpet(round_id)
    return render_template("carpet_card.html", **page, pile=found, held=held, others=held and review.runners_up(held))


@views.post(f"{_HAND}/cards")
@views.post(f"{_HAND}/cards/<id:card_id>")
def name_card(round_id: int, player_id: int, card_id: int | None = None) -> Response:
    act(
        actions.name_pile_card,
        round_id,
        player_id,
        card_id,
        None if field("remove") else scoring.parse_card(field("card")),
    )
    return _to_carpet(round_id)


def _page(round_id: int) -> dict[str, Any]:
    """What each of the screens is drawn from."""
    table = current_table()
    round_ = rounds.by_id(db(), table, round_id)
    spread = spread_of(db(), table, round_) if round_ and round_.is_draft and not table.ended else None
    if round_ is None or spread is None or watching():
        abort(redirect(url_for("round.show", round_id=round_id)))
    rules = ledger.rules_for(db(), table, round_.number)
    return {"table": table, "round": round_, "spread": spread, "rules": rules, "carpet_drawing": carpet_drawing}


@views.app_template_global()
def carpet_state(table: Table, round_: TableRound) -> Literal["none", "unfinished", "finished"]:
    """For the round's own screen."""
    if (spread := spread_of(db(), table, round_)) is None:
        return "none"
    return "unfinished" if questions.is_unfinished(spread, ledger.rules_for(db(), table, round_.number)) else "finished"


def _id(text: str) -> int:
    number = scoring.whole_number(text)
    return number if number is not None and 0 < number < _LARGEST_ID else abort(400)


def _to_carpet(round_id: int) -> Response:
    return redirect(url_for("carpet.show", round_id=round_id), 303)
