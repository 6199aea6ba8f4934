"""A table's rules, rate and name, and deleting it."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from webapp.game import ledger
from webapp.game.actions.evening import delete_evening, may_delete
from webapp.game.actions.settings import change_settings
from webapp.store import rounds
from webapp.web import forms, rules_form
from webapp.web.context import act, current_table, db, host, sender
from webapp.web.forms import field
from webapp.web.upkeep import freeing_space
from webapp.words.i18n import _

views = Blueprint("settings", __name__)


@views.get("/rules")
def show() -> str:
    table = current_table()
    rules, number = ledger.rules_for(db(), table), rounds.next_number(db(), table)
    return render_template("settings.html", table=table, rules=rules, number=number)


@views.post("/rules")
def save() -> Response:
    settings = rules_form.settings(ledger.rules_for(db(), current_table()))
    start = forms.whole_number(field("from_round"), _("From round"), rounds.next_number(db(), current_table()), least=1)
    # Left alone, the field means the round being played, even if that has been scored since.
    act(change_settings, settings, None if str(start) == field("round_shown") else start)
    return redirect(url_for("table.show"), 303)


@views.get("/delete")
def ask_to_delete() -> str:
    table = current_table()
    return render_template("delete.html", table=table, allowed=may_delete(sender(), table))


@views.post("/delete")
def delete() -> Response:
    host().forget_table(freeing_space(lambda: act(delete_evening)))
    return redirect(url_for("home.show"), 303)
