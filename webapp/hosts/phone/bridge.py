"""What the worker calls: starts the app, and hands it requests as a web server would."""

import gc
import io
import json
import random
import sys
from collections.abc import Callable
from datetime import date
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from flask import Flask

from webapp.app import app_without_data, close_folder, open_folder
from webapp.hosts.phone import precompiled
from webapp.hosts.phone.cookies import CookieJar
from webapp.hosts.phone.facts import ENVIRON_KEY, Facts
from webapp.hosts.phone.host import OUTCOMES_KEY, MustWait, Outcomes, PhoneHost, load_reader
from webapp.hosts.phone.task import Task
from webapp.words import i18n, wording

_ENVIRON: dict[str, Any] = {"SERVER_NAME": "localhost", "SERVER_PORT": "80", "wsgi.url_scheme": "http"}
_MOST_REDIRECTS = 10


@cache
def _app() -> Flask:
    return app_without_data(PhoneHost())


def preload() -> None:
    """Load what every start needs, before Python's memory is copied for later starts."""
    app = _app()
    for name in precompiled.template_names():
        app.jinja_env.get_template(name)
    for code in i18n.LANGUAGES:
        with app.request_context(_ENVIRON | {"REQUEST_METHOD": "GET", "HTTP_ACCEPT_LANGUAGE": code}):
            wording.day(date.today())
            i18n._("Marriage")
    gc.collect()
    gc.freeze()  # or the collector would go through all of this in the middle of a tap


class Bridge:
    def __init__(self, folder: str) -> None:
        random.seed()  # or every start from the same copy would draw the same numbers
        self._folder, self._app = Path(folder), _app()
        self._host: PhoneHost = self._app.extensions["host"]
        self._cookies = CookieJar(self._folder / "cookies.json")
        self._is_open = False

    def open(self) -> None:
        open_folder(self._app, self._folder)
        self._is_open = True

    def close(self) -> None:
        """Before the folder's files are replaced by those that are stored."""
        if self._is_open:
            self._is_open = False
            close_folder(self._app)

    def request(self, asked: str, body: Any = None) -> Task:
        """`asked` is the request as JSON, and `body` a typed array."""
        return Task(self._answer(json.loads(asked), body.to_bytes() if body else b""))

    def next_job(self) -> Task | None:
        return Task(self._host.jobs.pop(0)()) if self._host.jobs else None

    def warm_up(self) -> Task:
        return Task(load_reader())

    async def _answer(self, asked: dict[str, Any], body: bytes) -> dict[str, Any]:
        """Redirects are followed here, so that a change and the page that shows it are one transaction."""
        outcomes: Outcomes = {}
        for _ in range(_MOST_REDIRECTS):
            answer = await self._settled(asked, body, outcomes)
            if not (location := answer["headers"].get("location")):
                whole = answer["body"][:100].lstrip().startswith(b"<!doctype html>")
                is_page = whole and asked["method"] == "GET" and answer["status"] == HTTPStatus.OK
                return answer | {"path": asked["path"], "isPage": is_page}
            asked, body = asked | {"method": "GET", "path": location, "type": ""}, b""
        raise RecursionError(f"{asked['path']} redirects without end")

    async def _settled(self, asked: dict[str, Any], body: bytes, outcomes: Outcomes) -> dict[str, Any]:
        while True:
            try:
                return self._dispatch(asked, body, outcomes)
            except MustWait as waiting:
                key, work = waiting.key, waiting.work
            try:
                outcomes[key] = await work()
            except Exception as error:  # raised again inside the request, where the app words it
                outcomes[key] = error

    def _dispatch(self, asked: dict[str, Any], body: bytes, outcomes: Outcomes) -> dict[str, Any]:
        address, known = urlsplit(asked["path"]), Facts(**asked["facts"])
        environ = _ENVIRON | {
            "REQUEST_METHOD": asked["method"],
            "PATH_INFO": unquote(address.path, "latin-1"),
            "QUERY_STRING": address.query,
            "CONTENT_TYPE": asked["type"],
            "CONTENT_LENGTH": str(len(body)),
            "HTTP_ACCEPT_LANGUAGE": ",".join(known.languages),
            "HTTP_COOKIE": self._cookies.header(),
            "wsgi.input": io.BytesIO(body),
            "wsgi.errors": sys.stderr,
            ENVIRON_KEY: known,
            OUTCOMES_KEY: outcomes,
        }
        started: list[Any] = []
        chunks = self._app(environ, lambda status, headers: started.extend((status, headers)))  # type: ignore[arg-type]
        content = b"".join(chunks)
        if close := getattr(chunks, "close", None):  # where the app leaves work for after its reply
            self._host.jobs.append(lambda: _call(close))
        status, headers = started
        self._cookies.take([value for name, value in headers if name == "Set-Cookie"])
        others = {name.lower(): value for name, value in headers if name != "Set-Cookie"}
        return {"status": int(status[:3]), "headers": others, "body": content}


async def _call(function: Callable[[], object]) -> None:
    function()
