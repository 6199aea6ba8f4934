"""A table's rules, rate and name, and deleting it."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from scoring import Rules
from webapp.game import access, ledger
from webapp.game.actions.evening import delete_evening
from webapp.game.actions.settings import change_settings, forget_rules, save_rules
from webapp.records.book import RuleSet
from webapp.records.table import Table
from webapp.store import rounds
from webapp.web import forms, rules_form
from webapp.web.context import act, current_table, db, host, sender, watching
from webapp.web.forms import field
from webapp.web.upkeep import freeing_space
from webapp.words.i18n import _

views = Blueprint("settings", __name__)


@views.get("/rules")
def show() -> str:
    table = current_table()
    rules, number = ledger.rules_for(db(), table), rounds.next_number(db(), table)
    saved = [] if watching() else access.own_rule_sets(db(), sender())
    if table.ended or watching():
        return _agreed(table, rules, saved)
    return render_template("settings.html", table=table, rules=rules, number=number, rule_sets=saved)


@views.post("/rules")
def save() -> Response:
    settings = rules_form.settings(ledger.rules_for(db(), current_table()), access.own_rule_sets(db(), sender()))
    start = forms.whole_number(field("from_round"), _("From round"), rounds.next_number(db(), current_table()), least=1)
    # Left alone, the field means the round being played, even if that has been scored since.
    act(change_settings, settings, None if str(start) == field("round_shown") else start)
    return redirect(url_for("table.show"), 303)


@views.get("/rules/agreed")
def agreed() -> str:
    table = current_table()
    return _agreed(table, ledger.rules_for(db(), table), [] if watching() else access.own_rule_sets(db(), sender()))


@views.post("/rules/saved")
def save_under_name() -> Response:
    act(save_rules, field("name"))
    return redirect(url_for("settings.agreed"), 303)


@views.post("/rules/saved/<id:rule_set_id>/forget")
def forget(rule_set_id: int) -> Response:
    act(forget_rules, rule_set_id)
    return redirect(url_for("settings.agreed"), 303)


@views.get("/delete")
def ask_to_delete() -> str:
    table = current_table()
    return render_template("delete.html", table=table, allowed=access.may_delete(sender(), table))


@views.post("/delete")
def delete() -> Response:
    host().forget_table(freeing_space(lambda: act(delete_evening)))
    return redirect(url_for("home.show"), 303)


def _agreed(table: Table, rules: Rules, saved: list[RuleSet]) -> str:
    return render_template("rules_agreed.html", table=table, rules=rules, rule_sets=saved)
