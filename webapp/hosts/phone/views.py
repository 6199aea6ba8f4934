"""The phone's own parts of the pages."""

from datetime import date
from http import HTTPStatus

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from webapp.exchange import backup_file, files
from webapp.game.actions.backup import copy_everything
from webapp.hosts.phone.facts import facts
from webapp.records.table import Table
from webapp.store import rounds, tables
from webapp.web.context import db, sender
from webapp.web.downloads import download
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

views = Blueprint("phone", __name__, template_folder="templates")
views.add_app_template_global(facts)


@views.app_template_global()
def evening_in_mid_round() -> Table | None:
    """An update waits for it."""
    playing = (table for table in tables.newest_first(db(), None) if not table.ended)
    return next((table for table in playing if rounds.drafts(db(), table)), None)


@views.get("/backup.json")
def backup() -> Response:
    content = backup_file.write(copy_everything(db(), sender()))
    if len(content) > files.MAX_BYTES:  # it could not be imported again
        raise Refusal(_("There is too much for one backup. Export old books and evenings, then delete them here."))
    return download(f"marriage-backup-{date.today()}.json", content)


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
