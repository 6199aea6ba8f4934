"""The laptop's two links to an evening, and whose phone this is."""

from flask import Blueprint, abort, redirect, render_template, session, url_for
from werkzeug import Response

from webapp.book import names
from webapp.store import tables
from webapp.web import forms
from webapp.web.context import current_table, db, host, writing
from webapp.web.device import device
from webapp.web.forms import field

views = Blueprint("links", __name__)


@views.before_request
def _only_where_phones_join() -> None:
    if not host().shared:
        abort(404)


@views.get("/links")
def show() -> str:
    return render_template("links.html", table=current_table())


@views.post("/links")
def replace() -> Response:
    with writing():
        table = current_table()
        if field("old") != forms.digest(table.watch_secret):  # a second tap would shut out those who have just scanned
            return redirect(url_for("links.show"), 303)
        tables.replace_links(db(), table.kept.id, device(), watching=field("link") == "watching")
        renewed = tables.in_book(db(), table.kept)[table.uid]
    return redirect(url_for("links.show", secret=renewed.secret), 303)


@views.post("/phone")
def name_phone() -> Response:
    """The name is kept in the phone's own cookie, and logged with each of its changes."""
    session["who"] = names.short_text(field("who"), names.MAX_NAME)
    return redirect(url_for("links.show"), 303)
