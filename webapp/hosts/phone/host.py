"""The phone as a host: one player's browser, which reads photos in its own time."""

import importlib
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from typing import IO, TYPE_CHECKING

from flask import Flask, request

from vision.decks import USUAL, TaughtDeck
from vision.errors import MAX_BYTES
from vision.options import ReadOptions
from webapp.hosts.phone import precompiled, views
from webapp.hosts.phone.errors import NoHeic
from webapp.hosts.phone.facts import facts
from webapp.hosts.phone.task import Ask, Task
from webapp.web.context import shelf
from webapp.web.host import Host, Job, ReadPhoto
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

if TYPE_CHECKING:
    from vision.runtime.protocols import Picture, Runtime
    from webapp.hosts.phone.reader import BrowserReader

READINGS_KEY = "marriage.readings"
Readings = dict[Hashable, ReadPhoto | Exception]


class NotReadYet(BaseException):
    """Ends a request, past all of Flask's handlers, so that the bridge can await `read` and send it again."""

    def __init__(self, key: Hashable, read: Callable[[], Awaitable[ReadPhoto]]) -> None:
        self.key, self.read = key, read


class PhoneHost(Host):
    shared = False

    def __init__(self) -> None:
        self.jobs: list[Task] = []
        """Left by the request in hand, to be run once it is stored and shown."""
        self._reader: BrowserReader | None = None

    def register(self, app: Flask) -> None:
        app.config["SESSION_REFRESH_EACH_REQUEST"] = False  # or every page would be a write
        app.register_blueprint(views.views)
        precompiled.use_templates(app)

    def is_owner(self) -> bool:
        return True

    def no_camera(self) -> str | None:
        if facts().reader == "ready":
            return None
        if facts().reader == "full":
            return _("This phone has no room for the card reader. Free some space; scores can be kept meanwhile.")
        return _("The card reader is still on its way. Scores can be kept meanwhile.")

    def read_photo(self, upload: IO[bytes], name: str, options: ReadOptions, deck: TaughtDeck | None) -> ReadPhoto:
        if reason := self.no_camera():
            raise Refusal(reason)
        data = upload.read(MAX_BYTES + 1)
        readings: Readings = request.environ[READINGS_KEY]
        key, chosen = (zlib.crc32(data), options), deck or shelf().open(USUAL)

        async def read() -> ReadPhoto:
            await Ask("jobs")  # what the last hand taught counts for this one
            return await (await self.reader()).read(data, name, options, chosen)

        if key not in readings:
            raise NotReadYet(key, read)
        if isinstance(outcome := readings[key], NoHeic):
            message = _("{name}: this browser cannot open HEIC. Use Camera here, or save photos as JPEG.", name=name)
            raise Refusal(message)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def later(self, job: Job) -> None:
        async def run() -> None:
            await job(self._opened)

        self.jobs.append(Task(run))

    @asynccontextmanager
    async def _opened(self, jpeg: bytes, deck: TaughtDeck) -> AsyncIterator[tuple["Runtime", "Picture"]]:
        runtime, picture = await (await self.reader()).open(jpeg, deck)
        yield runtime, picture
        await Ask("close", picture.name)

    async def reader(self) -> "BrowserReader":
        """NumPy is unpacked only now: keeping scores does without it."""
        await Ask("numpy")
        if not self._reader:
            importlib.invalidate_caches()
            from webapp.hosts.phone.reader import BrowserReader

            self._reader = BrowserReader()
        return self._reader
