"""The room that an evening's photos take, and letting them go."""

from flask import Blueprint, redirect, render_template, url_for
from werkzeug import Response

from webapp.game import access
from webapp.game.actions.photos import delete_photos
from webapp.store import space
from webapp.web.context import act, current_table, db, sender
from webapp.web.upkeep import freeing_space

views = Blueprint("photos", __name__)


@views.get("/photos")
def show() -> str:
    table = current_table()
    used = space.used_by_photos(db()).get(table.id, space.Used())
    return render_template("photos.html", table=table, used=used, allowed=access.may_delete(sender(), table))


@views.post("/photos/delete")
def delete() -> Response:
    freeing_space(lambda: act(delete_photos))
    return redirect(url_for("photos.show"), 303)
