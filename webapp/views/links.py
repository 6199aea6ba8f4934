"""A table's two links, and whose phone this is. Only a host that other phones can join has these."""

from flask import Blueprint, abort, redirect, render_template, session, url_for
from werkzeug import Response

from webapp.game import names
from webapp.game.actions.evening import replace_link
from webapp.web import forms, links
from webapp.web.context import act, current_table, host
from webapp.web.forms import field

views = Blueprint("links", __name__)


@views.before_request
def _only_for_players() -> None:
    if not host().shared:
        abort(404)


@views.get("/links")
def show() -> str:
    table = current_table()
    link = links.for_phones(table.watch_secret)
    return render_template("links.html", table=table, watch_link=link, qr=links.qr_svg(link))


@views.post("/links")
def replace() -> Response:
    return redirect(url_for("links.show", secret=act(replace_link, field("link") == "watching")), 303)


@views.post("/phone")
def name_phone() -> Response:
    """The name is kept in the phone's own cookie, and logged with each of its changes."""
    session["who"] = names.short_text(field("who"), names.MAX_NAME)
    return redirect(forms.own_path(field("back"), url_for("table.show")), 303)
