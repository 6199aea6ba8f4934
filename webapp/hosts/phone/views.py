"""The phone's own parts of the pages."""

from http import HTTPStatus

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

import scoring
from vision.options import ReadOptions
from webapp.hosts.phone.facts import facts
from webapp.web import forms
from webapp.web.context import host, own_books
from webapp.words.i18n import _

views = Blueprint("phone", __name__, template_folder="templates")
views.add_app_template_global(facts)


@views.app_template_global()
def has_own_scores() -> bool:
    return bool(own_books())


@views.get("/check")
def check() -> str:
    return render_template("check.html")


@views.post("/check")
def read_for_check() -> ResponseReturnValue:
    file = forms.upload("photo")
    read = host().read_photo(file.stream, file.filename or "", ReadOptions(sizes=(scoring.HAND_SIZE,)), None)
    return {"cards": [each.card for each in read.reading.cards]}


@views.get("/not-saved")
def not_saved() -> ResponseReturnValue:
    """Shown in place of a reply whose changes the browser would not store."""
    if request.args.get("cause") == "StorageFull":
        message = _(
            "Not saved: this phone's storage is full. Free some space, or delete an old evening or its photos, "
            "then try again."
        )
    else:
        message = _("Not saved: the browser would not store it ({cause}). Try again.", cause=request.args.get("detail"))
    return render_template("refused.html", message=message), HTTPStatus.INSUFFICIENT_STORAGE
