"""Gathering the suit photos for a deck: one screen for each, which stays until its photo is sound."""

from dataclasses import replace

from flask import Blueprint, abort, current_app, redirect, render_template, url_for
from werkzeug import Response

from vision.training.cutting.faults import PHOTO_NAMES
from webapp.book.refusal import Outdated
from webapp.store import suit_photos
from webapp.store.suit_photos import SuitPhoto
from webapp.web import forms
from webapp.web.context import current_table, db, photo_store, writing
from webapp.web.forms import field

views = Blueprint("suits", __name__, url_prefix="/teach")

_SUIT = f"/<any({', '.join(PHOTO_NAMES)}):suit>"
_NEEDED = PHOTO_NAMES[:-1]


def unsettled(taken: dict[str, SuitPhoto]) -> str | None:
    """The suit to attend to: the latest that is in doubt, or else the first that is missing."""
    doubted = [suit for suit, photo in reversed(taken.items()) if photo.doubts]
    return next(iter(doubted + [suit for suit in _NEEDED if suit not in taken]), None)


def to_next_step() -> Response:
    suit = unsettled(suit_photos.by_suit(db(), current_table()))
    return redirect(url_for("teach.suits.show", suit=suit) if suit else url_for("teach.check"), 303)


@views.get(_SUIT)
def show(suit: str) -> str:
    table = current_table()
    taken = suit_photos.by_suit(db(), table)
    return render_template("teach_suit.html", table=table, suit=suit, place=PHOTO_NAMES.index(suit), taken=taken)


@views.post(_SUIT)
def upload(suit: str) -> Response:
    from webapp.hosts.laptop.suit_check import check_suit  # needs the reader's libraries

    file, earlier = forms.upload("photo"), suit_photos.jpegs(db(), photo_store(), current_table())
    checked = current_app.extensions["photo_queue"].examine(
        file.stream, file.filename or "", lambda photo: check_suit(photo, suit, earlier)
    )
    with writing():
        table = current_table()
        suit_photos.save(db(), photo_store(), table, suit, checked.jpeg, checked.cut_outs)
        for name, photo in suit_photos.by_suit(db(), table).items():
            doubts = tuple(doubt for doubt in checked.doubts.get(name, photo.doubts) if doubt not in photo.overruled)
            suit_photos.save_doubts(db(), replace(photo, doubts=doubts))
    return to_next_step()


@views.post(f"{_SUIT}/overrule")
def overrule(suit: str) -> Response:
    with writing():
        table = current_table()
        photo = suit_photos.by_suit(db(), table).get(suit)
        if photo is None or field("photo") != str(photo.id):
            raise Outdated("suits_changed")
        suit_photos.save_doubts(db(), SuitPhoto(photo.id, (), photo.overruled + photo.doubts))
    return to_next_step()


@views.post("/jokers/remove")
def remove_jokers() -> Response:
    with writing():
        table = current_table()
        suit_photos.drop(db(), photo_store(), table.id, PHOTO_NAMES[-1])
    return to_next_step()


@views.post("/discard")
def discard() -> Response:
    with writing():
        table = current_table()
        taken = suit_photos.by_suit(db(), table)
        if taken and field("shown") != forms.digest(taken):
            raise Outdated("suits_changed")
        suit_photos.drop(db(), photo_store(), table.id)
    return redirect(url_for("deck.show"), 303)


@views.get("/cut-outs/<id:photo_id>")
def cut_outs(photo_id: int) -> Response:
    jpeg = suit_photos.cut_outs(db(), photo_store(), current_table(), photo_id) or abort(404)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})
