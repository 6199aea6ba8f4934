"""The space used, the backups, and the way out of a damaged score file. They concern every book: owner only."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from flask import Blueprint, abort, current_app, flash, redirect, render_template, url_for
from werkzeug import Response

from webapp.book.refusal import Outdated
from webapp.store import books, database, photos, tables
from webapp.store.backups import Backup
from webapp.web import restoring
from webapp.web.context import close_db, db, host, writing
from webapp.web.device import device
from webapp.web.forms import field
from webapp.web.upkeep import freeing_space, upkeep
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
    backups, used = upkeep().backups, photos.used(db())
    every = [books.load(db(), key) for key in books.listed(db(), device(), owner=True)]
    evenings = (table for kept in reversed(every) for table in tables.in_book(db(), kept).values())
    sizes = {
        "scores": _size([backups.score_file]),
        "photos": sum(size for _count, size in used.values()),
        "backups": _size(backups.folder.glob("*")),
    }
    return render_template(
        "storage.html",
        books=[(kept, tables.newest(db(), kept)) for kept in every],
        evenings=[(table, used[table.id]) for table in evenings if table.id in used],
        sizes=sizes,
    )


@views.post("/books/<id:book_id>/remove")
def erase(book_id: int) -> Response:
    """For a book with no evening left to reach it by."""

    def erase() -> None:
        with writing():
            if book_id in books.listed(db(), device(), owner=True):  # or this is a second tap
                if books.load(db(), book_id).book.evenings:
                    raise Outdated("book_changed")
                books.erase(db(), book_id)

    freeing_space(erase)
    return redirect(url_for("storage.show"), 303)


@views.get("/backups/<id:number>")
def confirm(number: int) -> str:
    backup, keeper = _numbered(number), upkeep()
    held = restoring.contents(backup)
    return render_template("restore.html", backup=backup, held=held, restores=keeper.restores, damaged=keeper.damaged)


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
    close_db()
    with upkeep().working:
        if field("restores") != str(upkeep().restores):
            flash(_("A backup has been restored since that page was opened, so nothing more was done."))
        else:
            restoring.restore(upkeep().backups, backup, datetime.now(UTC))
            current_app.secret_key = database.prepare(upkeep().backups.score_file)
            flash(storage_wording.restored(backup))
    return redirect(url_for("home.show"), 303)
