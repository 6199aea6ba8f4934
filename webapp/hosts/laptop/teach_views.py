"""Teaching a deck from a phone: the photos, the cut-outs to confirm, the progress and the outcome."""

from typing import cast

from flask import Blueprint, abort, current_app, redirect, render_template, url_for
from werkzeug import Response

from vision.cutting.faults import PHOTO_NAMES, TeachError, missing_extra
from vision.decks import LONGEST_NAME, checked_name
from webapp.exchange import labelled_hands
from webapp.hosts.laptop.teacher import Files, Run, Teacher, TeacherBusy
from webapp.records.table import Table
from webapp.store import suit_photos
from webapp.views.deck import play_with
from webapp.web import forms
from webapp.web.context import current_table, db, shelf, writing
from webapp.web.forms import field
from webapp.web.refusal import Busy, Refusal, changed_elsewhere
from webapp.words import deck_wording
from webapp.words.i18n import _

views = Blueprint("teach", __name__)

_SUIT = f"/teach/<any({', '.join(PHOTO_NAMES)}):suit>"
_NEEDED = PHOTO_NAMES[:-1]


def teacher() -> Teacher:
    return cast(Teacher, current_app.extensions["teacher"])


@views.app_template_global()
def teaching_run(table: Table) -> Run | None:
    return teacher().run_of(table.id)


@views.get("/teach")
def show() -> str:
    table = current_table()
    run, taken = teacher().run_of(table.id), suit_photos.by_suit(db(), table)
    revision = _revision(run, taken)
    if run and run.state != "failed":
        return render_template("teach_run.html", table=table, run=run, revision=revision)
    faults = [*(run.faults if run else ()), *(doubt for photo in taken.values() for doubt in photo.doubts)]
    return render_template(
        "teach.html",
        table=table,
        run=run,
        revision=revision,
        suits=PHOTO_NAMES,
        taken=taken,
        shown=forms.digest(taken),
        next_suit=next((suit for suit in _NEEDED if suit not in taken), None),
        doubted=any(fault.is_doubt for fault in faults),
        hands=len(list(labelled_hands.confirmed_hands(db(), table))),
        longest_name=LONGEST_NAME,
        no_extra=missing_extra(),
    )


@views.get("/teach/pulse")
def pulse() -> Response:
    table = current_table()
    return Response(_revision(teacher().run_of(table.id), suit_photos.by_suit(db(), table)), mimetype="text/plain")


@views.post(_SUIT)
def upload(suit: str) -> Response:
    from webapp.hosts.laptop.suit_check import check_suit  # needs the reader's libraries

    file = forms.upload("photo")
    current_table()  # before the slow part
    checked = current_app.extensions["photo_queue"].examine(
        file.stream, file.filename or "", lambda photo: check_suit(photo, suit)
    )
    with writing() as table:
        suit_photos.save(db(), table, suit, checked.jpeg, checked.cut_outs, checked.doubts)
    if (run := teacher().run_of(table.id)) and run.state == "failed":
        teacher().dismiss(table.id)
    return _to_teaching()


@views.post(f"{_SUIT}/remove")
def remove(suit: str) -> Response:
    with writing() as table:
        suit_photos.drop(db(), table, suit)
    return _to_teaching()


@views.get("/teach/cut-outs/<id:photo_id>")
def cut_outs(photo_id: int) -> Response:
    jpeg = suit_photos.cut_outs(db(), current_table(), photo_id) or abort(404)
    return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=600"})


@views.post("/teach")
def start() -> Response:
    name = checked_name(field("name"))
    with writing() as table:
        if not _is_repeat(table, name):
            jpegs = suit_photos.jpegs(db(), table)
            if field("shown") != forms.digest(suit_photos.by_suit(db(), table)):
                raise changed_elsewhere()
            if any(suit not in jpegs for suit in _NEEDED):
                raise Refusal(_("Photograph all four suits first."))
            # Other tables may be playing with the deck that has this name.
            if shelf().has(name):
                raise Refusal(_("There is already a deck called {name}. Choose another name.", name=name))
            _start(table, name, [(f"{suit}.jpg", jpeg) for suit, jpeg in jpegs.items()])
    return _to_teaching()


@views.post("/teach/again")
def again() -> Response:
    with writing() as table:
        if not _is_repeat(table, name := shelf().open(field("name")).name):
            _start(table, name, None)
    return _to_teaching()


@views.post("/teach/cancel")
def cancel() -> Response:
    table = current_table()
    if (run := teacher().run_of(table.id)) and run.state != "taught":
        teacher().dismiss(table.id)
    return _to_teaching() if run is None or run.from_photos else redirect(url_for("deck.show"), 303)


@views.post("/teach/finish")
def finish() -> Response:
    table = current_table()
    if (run := teacher().run_of(table.id)) and run.state == "taught":
        if field("use"):
            play_with(shelf().open(run.name))
        if run.from_photos:
            with writing():
                suit_photos.drop(db(), table, *PHOTO_NAMES)
        teacher().dismiss(table.id)
    return redirect(url_for("deck.show"), 303)


def _start(table: Table, name: str, suits: Files | None) -> None:
    if fault := missing_extra():
        raise TeachError([fault])
    with_hands = field("hands") and any(labelled_hands.confirmed_hands(db(), table))
    hands = labelled_hands.files(db(), table) if with_hands else None
    try:
        teacher().start(table.id, name, suits, hands, trust_order=bool(field("trust_order")))
    except TeacherBusy as error:
        raise Busy(deck_wording.busy()) from error


def _is_repeat(table: Table, name: str) -> bool:
    run = teacher().run_of(table.id)
    return run is not None and run.name == name and run.state != "failed"


def _revision(run: Run | None, taken: dict[str, suit_photos.SuitPhoto]) -> str:
    return forms.digest((run and (run.state, run.stage, run.percent), taken))


def _to_teaching() -> Response:
    return redirect(url_for("teach.show"), 303)
