"""Teaching a deck from a phone: the last look at its cards, the progress and the outcome."""

from typing import cast

from flask import Blueprint, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from vision.decks import LONGEST_NAME, checked_name
from vision.training.cutting.faults import PHOTO_NAMES, Fault, TeachError, missing_extra
from webapp.book.refusal import Outdated
from webapp.exchange import labelled_hands
from webapp.hosts.laptop import deck_hands, suit_views
from webapp.hosts.laptop.runs import Run
from webapp.hosts.laptop.teacher import Files, Teacher, TeacherBusy
from webapp.store import suit_photos, tables
from webapp.store.tables import Table
from webapp.views.deck import play_with
from webapp.web import forms
from webapp.web.context import current_table, db, photo_store, shelf, watching, writing
from webapp.web.forms import field
from webapp.web.refusal import Busy
from webapp.words import teach_wording

views = Blueprint("teach", __name__, template_folder="templates")
views.register_blueprint(suit_views.views)
views.record_once(lambda state: state.app.jinja_env.globals.update(teach_wording=teach_wording))

_BEFORE_A_RUN = ("teach.check", "teach.start", "teach.again")


def teacher() -> Teacher:
    return cast(Teacher, current_app.extensions["teacher"])


@views.app_template_global()
def teaching_run(table: Table) -> Run | None:
    return teacher().run_of(table.id)


@views.app_template_global()
def teaching_news() -> Run | None:
    """A run of this page's table that has ended without anyone having heard."""
    if "secret" not in g or (request.endpoint or "").startswith("teach.") or not teacher().has_news():
        return None
    table = None if watching() else tables.by_secret(db(), g.secret)
    run = table and teaching_run(table)
    return run if run and run.state != "running" and not run.told else None


@views.before_request
def _only_when_a_run_can_start() -> ResponseReturnValue | None:
    """Nobody lays out four suits only to hear that they cannot be used."""
    if request.blueprint != "teach.suits" and request.endpoint not in _BEFORE_A_RUN:
        return None
    table = current_table()
    if (run := teaching_run(table)) and (run.state == "running" or run.key == forms.form_key()):
        return _to_run()
    if (fault := missing_extra()) and request.method == "POST":
        raise TeachError([fault])
    return render_template("teach_setup.html", table=table, fault=fault) if fault else None


@views.get("/teach")
def show() -> Response:
    return _to_run() if teaching_run(current_table()) else suit_views.to_next_step()


@views.get("/teach/check")
def check() -> ResponseReturnValue:
    table = current_table()
    run, taken = teaching_run(table), suit_photos.by_suit(db(), table)
    if suit_views.unsettled(taken):
        return suit_views.to_next_step()
    earlier = run if run and run.from_photos and run.state != "taught" else None
    return render_template(
        "teach_check.html",
        table=table,
        suits=PHOTO_NAMES,
        taken=taken,
        name=earlier.name if earlier else "",
        faults=earlier.faults if earlier else (),
        hands=any(labelled_hands.confirmed_hands(db(), table)),
        longest_name=LONGEST_NAME,
    )


@views.post("/teach")
def start() -> Response:
    name = checked_name(field("name"))
    with writing():
        table = current_table()
        taken = suit_photos.by_suit(db(), table)
        if field("shown") != forms.digest(taken) or suit_views.unsettled(taken):
            raise Outdated("suits_changed")
        shelf().check_room(name)  # other tables may be playing with a deck of this name
        suits = {f"{suit}.jpg": jpeg for suit, jpeg in suit_photos.jpegs(db(), photo_store(), table).items()}
    trusted = bool(field("trust_order")) or any(photo.overruled for photo in taken.values())
    return _start(table, name, suits, trusted)


@views.post("/teach/again")
def again() -> Response:
    return _start(current_table(), shelf().open(field("name")).name, {}, False)


@views.get("/teach/run")
def progress() -> ResponseReturnValue:
    table = current_table()
    if not (run := teaching_run(table)):
        return redirect(url_for("deck.show"), 303)
    if not watching():
        teacher().mark_told(table.id)
    return render_template("teach_run.html", table=table, run=run, revision=_revision(run))


@views.get("/teach/pulse")
def pulse() -> Response:
    return Response(_revision(teaching_run(current_table())), mimetype="text/plain")


@views.get("/teach/stop")
def ask_to_stop() -> ResponseReturnValue:
    table = current_table()
    run = teaching_run(table)
    return render_template("teach_stop.html", table=table, run=run) if run and run.state == "running" else _to_run()


@views.post("/teach/stop")
def stop() -> Response:
    if _run_meant(table := current_table()):
        teacher().stop(table.id)
    return _to_run()


@views.post("/teach/later")
def later() -> Response:
    if _run_meant(table := current_table()):
        teacher().mark_told(table.id)
    return redirect(forms.own_path(field("back"), url_for("table.show")), 303)


@views.post("/teach/finish")
def finish() -> Response:
    table = current_table()
    if field("use"):  # even if another phone has closed the result
        play_with(shelf().open(field("use")))
    if (run := _run_meant(table)) and run.state != "running":
        teacher().dismiss(table.id)
    return redirect(url_for("deck.show"), 303)


def _start(table: Table, name: str, suits: Files, trust_order: bool) -> Response:
    hands = deck_hands.files(db(), photo_store(), table, name) if field("hands") else {}
    try:
        teacher().start(table.id, Run(forms.form_key(), name, from_photos=bool(suits)), suits, hands, trust_order)
    except TeacherBusy as error:
        if not (run := teaching_run(table)) or run.state != "running":
            raise Busy(teach_wording.busy()) from error
    except OSError as error:
        raise TeachError([Fault("cannot_write", {"cause": error.strerror or str(error)})]) from error
    return _to_run()


def _run_meant(table: Table) -> Run | None:
    """An old page never stops or closes a later run."""
    run = teaching_run(table)
    return run if run and run.key == field("run") else None


def _revision(run: Run | None) -> str:
    return forms.digest(run and (run.key, run.state, run.stage, run.percent))


def _to_run() -> Response:
    return redirect(url_for("teach.progress"), 303)
