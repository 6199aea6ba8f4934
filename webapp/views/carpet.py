"""One photo of the whole table: the screen that sorts it out, and that of one pile."""

from collections.abc import Callable, Collection

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

import scoring
from vision.options import ReadOptions
from webapp.entry import taps
from webapp.entry.carpet import questions
from webapp.entry.carpet.layout import Layout
from webapp.entry.carpet.questions import Question
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import ReadPhoto
from webapp.entry.revisions import EVERYTHING
from webapp.views.round import page, posted_status, shown, to_round
from webapp.web import drafting, photographing
from webapp.web.context import current_table, watching
from webapp.web.forms import field

views = Blueprint("carpet", __name__)

_CARPET = "/drafts/<id:round_id>/carpet"
_PILE = f"{_CARPET}/piles/<key>"


@views.post(f"{_CARPET}/photo")
def upload(round_id: int) -> Response:
    draft = drafting.check(round_id)
    return keep(draft, read(draft))


def read(draft: Draft) -> ReadPhoto:
    return photographing.read(ReadOptions(piles=True, packs=draft.rules.packs))


def keep(draft: Draft, photo: ReadPhoto) -> Response:
    undoable = ("step", None) if draft.carpet else None
    photographing.keep(draft.id, photo, lambda now, photo_id: taps.add_carpet(now, photo_id, photo), undoable)
    return _to_carpet(draft.id)


@views.post(f"{_CARPET}/remove")
def remove(round_id: int) -> Response:
    return to_round(drafting.change(round_id, lambda draft: Layout(draft).cleared(), (), ("carpet", None)).id)


@views.get(_CARPET)
@views.get(f"{_CARPET}/<any(tiplu, seats, winner):again>")
def show(round_id: int, again: str = "") -> str:
    """With `again`, a question that has been answered is put once more."""
    layout = _shown(round_id)
    asked = {"tiplu": Question("tiplu"), "winner": Question("winner")}.get(again)
    question = asked or (again and questions.seats_question(layout)) or questions.next_question(layout)
    context = page(layout.draft, as_if=layout.accepted)
    return render_template("carpet.html", **context, layout=layout, again=again, question=question)


@views.post(f"{_CARPET}/tiplu")
def set_tiplu(round_id: int) -> Response:
    """The photo may still be being read."""
    return _step(round_id, lambda layout: taps.set_tiplu(layout.draft, scoring.parse_card(field("card"))))


@views.post(f"{_CARPET}/winner")
def set_winner(round_id: int) -> Response:
    return _step(round_id, lambda layout: taps.set_winner(layout.draft, _id(field("player"))))


@views.post(f"{_CARPET}/go-on")
def go_on(round_id: int) -> Response:
    return _step(round_id, lambda layout: layout.noting("photo"))


@views.post(f"{_CARPET}/hands/<id:player_id>/status")
def set_status(round_id: int, player_id: int) -> Response:
    return _step(round_id, lambda layout: taps.answer_status(layout.draft, player_id, posted_status()))


@views.post(f"{_CARPET}/accept")
def accept(round_id: int) -> Response:
    return to_round(drafting.change(round_id, questions.accept, [EVERYTHING]).id)


@views.get(_PILE)
def pile(round_id: int, key: str) -> ResponseReturnValue:
    layout = _shown(round_id)
    if (found := next((one for one in layout.piles if one.key == key), None)) is None:
        return _to_carpet(round_id)
    return render_template("carpet_pile.html", table=current_table(), round=layout.draft, layout=layout, pile=found)


@views.post(f"{_PILE}/seats")
def seat(round_id: int, key: str) -> Response:
    def seated(layout: Layout) -> Draft:
        return layout.seated(layout.pile(key), _player(layout) or abort(400), clockwise=bool(field("clockwise")))

    return _step(round_id, seated, [EVERYTHING])


@views.post(f"{_PILE}/give")
def give(round_id: int, key: str) -> Response:
    def given(layout: Layout) -> Draft:
        return (
            layout.given(layout.pile(key), to) if (to := _player(layout)) else layout.moved(layout.pile(key), (), None)
        )

    return _step(round_id, given)


@views.post(f"{_PILE}/move")
def move(round_id: int, key: str) -> Response:
    """It may answer a question."""

    def moved(layout: Layout) -> Draft:
        draft = layout.moved(layout.pile(key), [_id(one) for one in request.form.getlist("card")], _player(layout))
        return Layout(draft).noting(field("question")[:40]) if field("question") else draft

    return _step(round_id, moved)


def _shown(round_id: int) -> Layout:
    draft = shown(round_id)
    return abort(to_round(round_id)) if draft.carpet is None or watching() else Layout(draft)


def _step(round_id: int, edit: Callable[[Layout], Draft], relies_on: Collection[str] = ("carpet",)) -> Response:
    drafting.change(round_id, lambda draft: edit(Layout(draft)), relies_on, ("step", None))
    return _to_carpet(round_id)


def _player(layout: Layout) -> Entry | None:
    return layout.draft.entry(_id(field("player"))) if field("player") else None


def _id(text: str) -> int:
    return scoring.whole_number(text) or abort(400)


def _to_carpet(round_id: int) -> Response:
    return redirect(url_for("carpet.show", round_id=round_id), 303)
