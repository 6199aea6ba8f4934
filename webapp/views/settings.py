"""An evening's rules, rate, name and date; and deleting it, its photos or its book."""

from datetime import date

from flask import Blueprint, g, redirect, render_template, url_for
from werkzeug import Response

from webapp.book import edits, statements
from webapp.book.refusal import Forbidden, Outdated, Refused
from webapp.book.tap import Tap
from webapp.store import books, photos, rule_sets, tables
from webapp.store.tables import Table
from webapp.web import forms, rules_form
from webapp.web.acting import act, author
from webapp.web.context import (
    current_table,
    db,
    host,
    may_delete,
    open_to_watchers,
    own_rule_sets,
    watching,
    writing,
)
from webapp.web.device import device
from webapp.web.forms import field
from webapp.web.upkeep import freeing_space
from webapp.words.i18n import _

views = Blueprint("settings", __name__)


@views.get("/rules")
def show() -> str:
    return render_template("settings.html", table=current_table(), rule_sets=[] if watching() else own_rule_sets())


@views.post("/rules")
def save() -> Response:
    table = current_table()
    terms, upcoming = rules_form.terms(table.evening.terms.rules, own_rule_sets()), len(table.evening.rounds) + 1
    start = forms.whole_number(field("from_round"), _("From round"), upcoming, least=1)
    # Left alone, the field means the round being played, even if that has been scored since.
    act(edits.set_terms, table.uid, terms, None if str(start) == field("round_shown") else start)
    return redirect(url_for("table.show"), 303)


@views.post("/name")
def rename() -> Response:
    def rename(tap: Tap) -> None:
        edits.set_title(tap, current_table().uid, field("name"))
        edits.set_day(tap, current_table().uid, day)

    try:
        day = date.fromisoformat(field("day"))
    except ValueError:
        raise Refused("bad_day") from None
    act(rename)
    return redirect(url_for("table.show"), 303)


@views.post("/rules/saved")
def save_under_name() -> Response:
    with writing():
        table = current_table()
        rule_sets.save(db(), device(), field("name"), table.evening.terms.rules, table.kept.id, owner=host().is_owner())
    return redirect(url_for("settings.show"), 303)


@views.post("/rules/saved/<id:rule_set_id>/forget")
def forget(rule_set_id: int) -> Response:
    with writing():
        for one in own_rule_sets():
            if one.id == rule_set_id:
                rule_sets.delete(db(), one)
    return redirect(url_for("settings.show"), 303)


@views.get("/delete", defaults={"whole_book": False})
@views.get("/book/remove", defaults={"whole_book": True})
def ask_to_delete(whole_book: bool) -> str:
    """A book goes with its only evening."""
    table = current_table()
    if whole_book or watching() or len(table.book.evenings) == 1:
        return render_template("erase.html", table=table, allowed=_may_erase(table))
    edits.delete_evening(tap := Tap(table.book, author(table.kept)), table.uid)
    moves = statements.moves(table.book, tap.book)
    return render_template("delete.html", table=table, allowed=may_delete(table), moves=moves)


@views.post("/delete")
def delete() -> Response:
    def delete(tap: Tap) -> None:
        if len(tap.book.evenings) == 1 or field("revision") != current_table().kept.revision:
            raise Outdated("book_changed")
        edits.delete_evening(tap, table.uid, keeps_money=field("money") == "kept")

    table = current_table()
    if not may_delete(table):
        raise Forbidden("not_starter")
    freeing_space(lambda: act(delete))
    newest = tables.newest(db(), books.load(db(), table.kept.id))
    return redirect(url_for("book.show", secret=newest.secret) if newest else url_for("home.show"), 303)


@views.post("/book/remove")
@open_to_watchers
def erase() -> Response:
    def erase() -> None:
        with writing():
            table = current_table()
            if not _may_erase(table):
                raise Forbidden("not_starter")
            if field("revision") != table.kept.revision:
                raise Outdated("book_changed")
            for one in tables.in_book(db(), table.kept).values():
                host().forget_table(one.id)
            books.erase(db(), table.kept.id)
            g.orphans = True

    freeing_space(erase)
    return redirect(url_for("home.show"), 303)


@views.get("/photos")
def show_photos() -> str:
    table = current_table()
    count, size = photos.used(db()).get(table.id, (0, 0))
    return render_template("photos.html", table=table, count=count, size=size, allowed=may_delete(table))


@views.post("/photos/delete")
def delete_photos() -> Response:
    def delete() -> None:
        with writing():
            g.orphans = photos.delete_of(db(), current_table().id)

    if not may_delete(current_table()):
        raise Forbidden("not_starter")
    freeing_space(delete)
    return redirect(url_for("settings.show_photos"), 303)


def _may_erase(table: Table) -> bool:
    return may_delete(table) and all(map(may_delete, tables.in_book(db(), table.kept).values()))
