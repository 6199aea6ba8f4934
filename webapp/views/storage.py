"""The space used, the backups, and the way out of a damaged score file. They concern every evening: owner only."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from flask import Blueprint, abort, current_app, flash, redirect, render_template, url_for
from werkzeug import Response

from webapp.game import restoring
from webapp.game.action import Sender
from webapp.store import backups, space, tables
from webapp.store.backups import Backup
from webapp.web.context import close_db, db, host
from webapp.web.device import device
from webapp.web.forms import field
from webapp.web.upkeep import upkeep
from webapp.words import storage_wording
from webapp.words.i18n import _

views = Blueprint("storage", __name__, url_prefix="/storage")


@views.before_request
def _only_the_owner() -> tuple[str, int] | None:
    if host().is_owner():
        return None
    message = _("The backups can be used only on the computer that keeps the score.")
    return render_template("refused.html", message=message), 403


@views.get("/")
def show() -> str:
    upkeep().back_up()
    kept = upkeep().backups
    copies, set_aside = kept.newest_first(), kept.replaced_files()
    used = {} if upkeep().damaged else space.used_by_photos(db())
    evenings = (
        [(table, used[table.id]) for table in tables.newest_first(db(), None) if table.id in used] if used else []
    )
    sizes = {
        "photos": sum(each.size for each in used.values()),
        "file": _size([kept.score_file]),
        "backups": _size(each.path for each in copies + set_aside),
    }
    return render_template("storage.html", backups=copies, set_aside=set_aside, evenings=evenings[::-1], sizes=sizes)


@views.get("/backups/<id:number>")
def confirm(number: int) -> str:
    backup = _numbered(number)
    return render_template("restore.html", backup=backup, held=backups.contents(backup), restores=upkeep().restores)


@views.post("/backups/<id:number>")
def restore(number: int) -> Response:
    return _restore(_numbered(number))


@views.post("/empty")
def start_empty() -> Response:
    return _restore(None) if upkeep().damaged else redirect(url_for("home.show"), 303)


@views.post("/forget")
def forget() -> Response:
    with upkeep().working:
        upkeep().backups.forget_the_past(datetime.now(UTC))
    flash(_("The older backups are gone. The one that is left holds the evenings as they are now."))
    return redirect(url_for("storage.show"), 303)


def _size(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.exists())


def _numbered(number: int) -> Backup:
    return next((each for each in upkeep().backups.newest_first() if each.number == number), None) or abort(404)


def _restore(backup: Backup | None) -> Response:
    close_db(None)
    with upkeep().working:
        if field("restores") != str(upkeep().restores):
            flash(_("A backup has been restored since that page was opened, so nothing more was done."))
        else:
            restoring.restore(upkeep().backups, backup, datetime.now(UTC), Sender(device(), "", 0, "").phone)
            current_app.secret_key = restoring.open_scores(upkeep().backups.score_file)
            flash(storage_wording.restored(backup))
    return redirect(url_for("home.show"), 303)
