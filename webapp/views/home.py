"""The list of evenings, and starting or importing one."""

from datetime import date
from decimal import Decimal

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from scoring import Rules
from webapp.exchange import evening_file
from webapp.game.evening import rules_for
from webapp.records.table import Table
from webapp.store import tables
from webapp.web import forms, rules_form
from webapp.web.context import db, host, shelf, transaction
from webapp.web.device import device
from webapp.web.forms import field

views = Blueprint("home", __name__)


@views.get("/")
def show() -> str:
    return render_template("home.html", tables=_visible_tables(), is_host=host().is_owner())


@views.get("/new")
def new() -> str:
    last = _last_table()
    return render_template("new.html", last=last, rules=rules_for(last) if last else Rules())


@views.post("/new")
def create() -> Response:
    names = forms.player_names([name for name in request.form.getlist("player") if name.strip()])
    with transaction():
        table = tables.by_form_key(db(), _form_key())
        if table is None:
            last = _last_table()
            rules = rules_form.from_form(rules_for(last) if last else Rules())
            table = _create_table(
                forms.short_text(field("name"), forms.MAX_TITLE),
                date.today(),
                forms.rate(field("rate")),
                forms.short_text(field("currency"), forms.MAX_CURRENCY),
            )
            tables.set_rules(db(), table, 1, rules)
            if last and last.deck in (deck.name for deck in shelf().decks()):
                tables.set_deck(db(), table, last.deck)
            for name in names:
                tables.add_player(db(), table, name)
    return redirect(url_for("table.show", secret=table.secret), 303)


@views.post("/import")
def import_evening() -> Response:
    upload = forms.upload("evening")
    evening = evening_file.parse(upload.read(evening_file.MAX_BYTES + 1), upload.filename or "")
    with transaction():
        table = tables.by_form_key(db(), _form_key())
        if table is None:
            table = _create_table(evening.name, evening.day, evening.rate, evening.currency)
            evening_file.store(evening, table)
    return redirect(url_for("table.show", secret=table.secret), 303)


def _visible_tables() -> list[Table]:
    return tables.newest_first(db(), None if host().is_owner() else device())


def _last_table() -> Table | None:
    return next(iter(_visible_tables()), None)


def _form_key() -> str:
    return f"{device()}:{forms.form_key()}"


def _create_table(name: str, day: date, rate: Decimal, currency: str) -> Table:
    return tables.create(db(), form_key=_form_key(), starter=device(), name=name, day=day, rate=rate, currency=currency)
