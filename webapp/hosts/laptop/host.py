"""The laptop as a host: several phones, photos read on a thread, and teaching in a process of its own."""

import mimetypes
from pathlib import Path
from typing import IO, TYPE_CHECKING

from flask import Flask

from vision.decks import USUAL, DeckShelf, TaughtDeck
from vision.options import ReadOptions
from webapp.app import TABLE_PREFIX, build_app
from webapp.hosts.laptop import access, teach_views
from webapp.hosts.laptop.teacher import Teacher
from webapp.web.host import Host, Job, ReadPhoto
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

if TYPE_CHECKING:
    from webapp.hosts.laptop.photo_queue import Reader

MAX_WAITING = 8
_CONTENT_TYPES = {".css": "text/css", ".js": "text/javascript", ".mjs": "text/javascript", ".svg": "image/svg+xml"}


def create_app(folder: Path, reader: "Reader | None" = None, *, phone_url: str | None = None, site: str = "") -> Flask:
    """The app, keeping its data in `folder`.

    `reader` stands in for the shipped card reader. `phone_url` is where phones reach the server, for the
    QR codes shown on its own machine. `site` is the published site, if there is one, for the family's link.
    """
    return build_app(folder, LaptopHost(folder, reader, phone_url, site))


class LaptopHost(Host):
    shared = True

    def __init__(self, folder: Path, reader: "Reader | None", phone_url: str | None, site: str = "") -> None:
        self._phone_url, self._site, self._missing = phone_url, site, ""
        self._teacher, self._usual = Teacher(folder), DeckShelf(folder).open(USUAL)
        try:
            from webapp.hosts.laptop.photo_queue import PhotoQueue

            self._photo_queue = PhotoQueue(reader, MAX_WAITING)
        except ImportError as error:  # scores are still kept
            self._missing = str(error)
        self.teaches = not self._missing

    def register(self, app: Flask) -> None:
        for suffix, kind in _CONTENT_TYPES.items():  # Windows' registry may call them plain text
            mimetypes.add_type(kind, suffix)
        if self.teaches:
            app.extensions.update(teacher=self._teacher, photo_queue=self._photo_queue)
            app.register_blueprint(teach_views.views, url_prefix=TABLE_PREFIX)

    def is_owner(self) -> bool:
        return access.is_host()

    def origin_for_phones(self) -> str | None:
        """On the server's own machine the address bar says localhost, which is of no use to a phone."""
        return self._phone_url if self.is_owner() else None

    def site(self) -> str:
        return self._site

    def no_camera(self) -> str | None:
        if not self._missing:
            return None
        return _("There is no camera here: the computer cannot load its card reader ({cause}).", cause=self._missing)

    def read_photo(self, upload: IO[bytes], name: str, options: ReadOptions, deck: TaughtDeck | None) -> ReadPhoto:
        if reason := self.no_camera():
            raise Refusal(reason)
        return self._photo_queue.read(upload, name, options, deck or self._usual)

    def later(self, job: Job) -> None:
        if not self._missing:
            self._photo_queue.later(job)

    def check_models(self, folder: Path) -> None:
        if not self._missing:
            self._photo_queue.reader_of(folder)

    def news(self, table_id: int) -> object:
        return (run := self._teacher.run_of(table_id)) and (run.state, run.told)

    def forget_table(self, table_id: int) -> None:
        self._teacher.dismiss(table_id)
