"""The list of evenings, and starting or importing one."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from scoring import Rules
from webapp.exchange import evening_file
from webapp.game import ledger
from webapp.game.actions.evening import start_evening
from webapp.records.table import Table
from webapp.store import tables
from webapp.web import forms, rules_form
from webapp.web.context import act, db, host, shelf
from webapp.web.device import device

views = Blueprint("home", __name__)


@views.get("/")
def show() -> str:
    return render_template("home.html", tables=_visible_tables(), is_host=host().is_owner())


@views.get("/new")
def new() -> str:
    last = _last_table()
    return render_template("new.html", last=last, rules=ledger.rules_for(db(), last) if last else Rules())


@views.post("/new")
def create() -> Response:
    players = [name for name in request.form.getlist("player") if name.strip()]
    last = _last_table()
    settings = rules_form.settings(ledger.rules_for(db(), last) if last else Rules())
    deck = last.deck if last and last.deck in (deck.name for deck in shelf().decks()) else ""
    return redirect(url_for("table.show", secret=act(start_evening, players, settings, deck)), 303)


@views.post("/import")
def import_evening() -> Response:
    upload = forms.upload("evening")
    evening = evening_file.parse(upload.read(evening_file.MAX_BYTES + 1), upload.filename or "")
    return redirect(url_for("table.show", secret=act(evening_file.import_evening, evening)), 303)


def _visible_tables() -> list[Table]:
    return tables.newest_first(db(), None if host().is_owner() else device())


def _last_table() -> Table | None:
    return next(iter(_visible_tables()), None)
