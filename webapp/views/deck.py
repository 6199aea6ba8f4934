"""Which deck a table plays with, and its confirmed hands as labelled photos."""

import tempfile
import zipfile

from flask import Blueprint, redirect, render_template, send_file, url_for
from werkzeug import Response

from webapp.exchange import labelled_hands
from webapp.game.actions.settings import pick_deck
from webapp.web.context import act, current_table, db, shelf
from webapp.web.forms import field
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

views = Blueprint("deck", __name__)


@views.get("/deck")
def show() -> str:
    table = current_table()
    hands = len(list(labelled_hands.confirmed_hands(db(), table)))
    names = [deck.name for deck in shelf().decks()]
    return render_template("deck.html", table=table, names=names, hands=hands)


@views.post("/deck")
def pick() -> Response:
    act(pick_deck, field("deck") and shelf().open(field("deck")).name)
    return redirect(url_for("deck.show"), 303)


@views.get("/hands.zip")
def export_hands() -> Response:
    table = current_table()
    if not any(labelled_hands.confirmed_hands(db(), table)):
        raise Refusal(_("No photographed hand has been confirmed yet."))
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in labelled_hands.files(db(), table):
            archive.writestr(name, content)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name=f"marriage-hands-{table.day}.zip")
