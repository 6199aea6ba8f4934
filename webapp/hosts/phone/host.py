"""The phone as a host: one player's browser, which reads photos in its own time."""

import importlib
import sys
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Hashable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar, cast

from flask import Flask, request

from vision.decks import USUAL, TaughtDeck
from vision.errors import MAX_BYTES, ModelError, PhotoError, PhotoFault
from vision.options import ReadOptions
from webapp.hosts.phone import precompiled, views
from webapp.hosts.phone.facts import facts
from webapp.hosts.phone.relays import views as relay_views
from webapp.hosts.phone.task import Ask, BrowserError
from webapp.store.books import Kept
from webapp.web.context import shelf
from webapp.web.host import Host, Job, ReadPhoto
from webapp.web.refusal import Refusal
from webapp.words.i18n import _

if TYPE_CHECKING:
    from vision.reader.runtime.protocols import Picture, Runtime

OUTCOMES_KEY = "marriage.outcomes"
Outcomes = dict[Hashable, object]
"""What a request has waited for so far: each value, or its exception."""

_READER = "webapp.hosts.phone.reader"
_HELD = b"held-photo:"
"""The page keeps a chosen photo, and sends only a stand-in that begins so."""
_Value = TypeVar("_Value")


class MustWait(BaseException):
    """Ends a request, past all of Flask's handlers, so that the bridge can await `work` and send it again."""

    def __init__(self, key: Hashable, work: Callable[[], Awaitable[object]]) -> None:
        self.key, self.work = key, work


def _awaited(key: Hashable, work: Callable[[], Awaitable[_Value]]) -> _Value:
    outcomes: Outcomes = request.environ[OUTCOMES_KEY]
    if key not in outcomes:
        raise MustWait(key, work)
    if isinstance(outcome := outcomes[key], Exception):
        raise outcome
    return cast(_Value, outcome)


async def load_reader() -> None:
    """Await this before importing `reader`. NumPy is unpacked only now, since keeping scores does without it."""
    if _READER not in sys.modules:
        await Ask("numpy")
        importlib.invalidate_caches()
        for name in ("numpy", _READER):
            await Ask("pause")  # for any tap that is waiting
            importlib.import_module(name)


@asynccontextmanager
async def _opened(jpeg: bytes, deck: TaughtDeck) -> AsyncIterator[tuple["Runtime", "Picture"]]:
    await load_reader()
    from webapp.hosts.phone.reader import BrowserPicture, BrowserRuntime

    picture = await BrowserPicture.decode(jpeg, ReadOptions().side)
    yield BrowserRuntime(deck), picture
    await picture.close()


def _unsound() -> str:
    return _("This browser gets the card reader's sums wrong, so it is not used. Type the maal, or update the phone.")


class PhoneHost(Host):
    shared = False

    def __init__(self) -> None:
        self.jobs: list[Callable[[], Coroutine[Any, Any, None]]] = []
        """Left by requests, to be run once their replies are stored and shown."""

    def register(self, app: Flask) -> None:
        app.config["SESSION_REFRESH_EACH_REQUEST"] = False  # or every page would be a write
        app.register_blueprint(views.views)
        relay_views.register(app)
        precompiled.use_templates(app)

    def is_owner(self) -> bool:
        return True

    def site(self) -> str:
        return facts().site

    def in_chat_app(self) -> bool:
        return facts().in_chat_app

    def link_keys(self, kept: Kept) -> bytes:
        return relay_views.link_keys(kept)

    def news_in_link(self, kept: Kept, source: Mapping[str, Any]) -> str:
        return relay_views.news_in_link(kept, source)

    def no_camera(self) -> str | None:
        if facts().reader == "ready":
            return None
        if facts().reader == "unsound":
            return _unsound()
        if facts().reader == "full":
            return _("This phone has no room for the card reader. Free some space; scores can be kept meanwhile.")
        return _("The card reader is still on its way. Scores can be kept meanwhile.")

    def read_photo(self, upload: IO[bytes], name: str, options: ReadOptions, deck: TaughtDeck | None) -> ReadPhoto:
        if reason := self.no_camera():
            raise Refusal(reason)
        data, chosen = upload.read(MAX_BYTES + 1), deck or shelf().open(USUAL)

        async def read() -> ReadPhoto:
            await Ask("jobs")  # what the last hand taught counts for this one
            await load_reader()
            from webapp.hosts.phone.reader import read_photo

            return await read_photo(data.decode() if data.startswith(_HELD) else data, options, chosen)

        try:
            return _awaited((zlib.crc32(data), options), read)
        except BrowserError as error:
            if error.name == "Unsound":
                raise Refusal(_unsound()) from None
            if error.name != "PhotoError":
                raise ModelError(str(error)) from error
            if str(error) != "heic":
                raise PhotoError(name, cast(PhotoFault, str(error))) from None
            message = _("{name}: this browser cannot open HEIC. Use Camera here, or save photos as JPEG.", name=name)
            raise Refusal(message) from None

    def later(self, job: Job) -> None:
        async def run() -> None:
            await job(_opened)

        self.jobs.append(run)

    def check_models(self, folder: Path) -> None:
        if self.no_camera():
            return
        models = {path.name: path.read_bytes() for path in folder.glob("*.onnx")}

        async def check() -> None:
            await load_reader()
            from webapp.hosts.phone.reader import load_model

            for name, content in models.items():
                await load_model(f"trial/{zlib.crc32(content)}/{name}", content)

        _awaited("models", check)
