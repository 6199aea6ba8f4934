"""A table's rules, rate and name, and deleting it."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from scoring import Rules
from webapp.game import counting
from webapp.game.evening import Line, derive, rules_for
from webapp.records.table import Table
from webapp.store import rounds, tables
from webapp.web import forms, rules_form
from webapp.web.context import changing, current_table, db, host
from webapp.web.device import device
from webapp.web.forms import field
from webapp.web.refusal import Refusal, changed_elsewhere
from webapp.words.i18n import _

views = Blueprint("settings", __name__)


@views.get("/rules")
def show() -> str:
    table = current_table()
    return render_template(
        "settings.html",
        table=table,
        rules=rules_for(table),
        number=rounds.next_number(db(), table),
        fingerprint=_fingerprint(table),
    )


@views.post("/rules")
def save() -> Response:
    with changing(ledger=True) as table:
        before = _fingerprint(table)
        start = forms.whole_number(field("from_round"), _("From round"), rounds.next_number(db(), table), least=1)
        _change_rules(table, start, rules_form.from_form(rules_for(table)))
        tables.set_details(
            db(),
            table,
            forms.short_text(field("name"), forms.MAX_TITLE),
            forms.rate(field("rate")),
            forms.short_text(field("currency"), forms.MAX_CURRENCY),
        )
        if before not in (field("was"), _fingerprint(current_table())):
            raise changed_elsewhere()
    return redirect(url_for("table.show"), 303)


@views.get("/delete")
def ask_to_delete() -> str:
    table = current_table()
    return render_template("delete.html", table=table, allowed=_may_delete(table))


@views.post("/delete")
def delete() -> Response:
    with changing(even_if_ended=True) as table:
        if not _may_delete(table):
            raise Refusal(_("Only the phone that started this evening, or the computer that keeps it, can delete it."))
        tables.delete(db(), table)
    host().forget_table(table.id)
    return redirect(url_for("home.show"), 303)


def _may_delete(table: Table) -> bool:
    return host().is_owner() or device() == table.starter


def _fingerprint(table: Table) -> str:
    return forms.digest((table.name, table.rate, table.currency, tables.rule_changes(db(), table)))


def _change_rules(table: Table, start: int, rules: Rules) -> None:
    """Hands still being entered are checked again, and past rounds whose points move are marked as edited."""
    for round_ in rounds.drafts(db(), table):
        if round_.number >= start and rules_for(table, round_.number) != rules:
            for entry in round_.entries:
                rounds.save_entry(db(), round_.id, counting.unconfirmed(entry))
    before = derive(table).lines
    tables.set_rules(db(), table, start, rules)
    for old, new in zip(before, derive(table).lines, strict=True):
        if _nets(old) != _nets(new):
            rounds.mark_edited(db(), table, new.number)


def _nets(line: Line) -> dict[str, int] | None:
    return line.scored.result.nets if line.scored else None
