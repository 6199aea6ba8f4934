"""The log of who changed what, and undoing any of it."""

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from webapp.game.actions import undo as actions
from webapp.web import forms
from webapp.web.context import act
from webapp.web.forms import field

views = Blueprint("log", __name__)


@views.post("/log/<id:action_id>/undo")
def undo(action_id: int) -> Response:
    act(actions.undo, action_id)
    return redirect(forms.own_path(field("back"), url_for("table.show")), 303)
