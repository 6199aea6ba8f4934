"""What the worker calls: starts the app, and hands it requests as a web server would."""

import gc
import json
import random
from collections.abc import Callable
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from flask import Flask

from webapp.app import app_without_data, open_folder
from webapp.hosts.phone import views
from webapp.hosts.phone.cookies import CookieJar
from webapp.hosts.phone.facts import ENVIRON_KEY, Facts
from webapp.hosts.phone.host import OUTCOMES_KEY, MustWait, Outcomes, PhoneHost, load_reader
from webapp.hosts.phone.task import Task
from webapp.words import i18n, wording

_ENVIRON: dict[str, Any] = {"SERVER_NAME": "localhost", "SERVER_PORT": "80", "wsgi.url_scheme": "http"}
_USUAL_TEMPLATES = ("base.html", "parts.html", "home.html", "table.html", "round.html", "hand_parts.html")


@cache
def _app() -> Flask:
    return app_without_data(PhoneHost())


def preload() -> None:
    """Load what every start needs, before Python's memory is copied for later starts."""
    app = _app()
    for name in _USUAL_TEMPLATES:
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
        self._upkeep: dict[str, object] = {}
        self._upkeep_before: dict[str, object] = {}

    def start(self) -> Task:
        async def build() -> None:
            open_folder(self._app, self._folder)
            self._upkeep = vars(self._app.extensions["upkeep"])

        return Task(build)

    def checkpoint(self) -> None:
        """Before each step. All that the app remembers outside its folder is its upkeep."""
        self._upkeep_before = self._upkeep.copy()

    def roll_back(self) -> None:
        """The step was thrown away. To SQLite's checks, a block that was not loaded looked like damage."""
        self._upkeep.update(self._upkeep_before)

    def request(self, asked: str, body: str) -> Task:
        """`asked` is the request as JSON, and `body` the path of a file."""
        return Task(partial(self._answer, json.loads(asked), Path(body), {}))

    def next_job(self) -> Task | None:
        return self._host.jobs.pop(0) if self._host.jobs else None

    def warm_up(self) -> Task:
        return Task(load_reader)

    def round_is_open(self) -> Task:
        async def look() -> bool:
            with self._app.app_context():
                return views.evening_in_mid_round() is not None

        return Task(look)

    async def _answer(self, asked: dict[str, Any], body: Path, outcomes: Outcomes) -> dict[str, object]:
        # The last attempt was thrown away, and its failure may have been only a block that was not loaded.
        for failed in [key for key, outcome in outcomes.items() if isinstance(outcome, Exception)]:
            del outcomes[failed]
        while True:
            try:
                return self._dispatch(asked, body, outcomes)
            except MustWait as waiting:
                key, work = waiting.key, waiting.work
            try:
                outcomes[key] = await work()
            except Exception as error:  # raised again inside the request, where the app words it
                outcomes[key] = error

    def _dispatch(self, asked: dict[str, Any], body: Path, outcomes: Outcomes) -> dict[str, object]:
        address, known = urlsplit(asked["path"]), Facts(**asked["facts"])
        with body.open("rb") as stream:
            environ = _ENVIRON | {
                "REQUEST_METHOD": asked["method"],
                "PATH_INFO": unquote(address.path, "latin-1"),
                "QUERY_STRING": address.query,
                "CONTENT_TYPE": asked["type"],
                "CONTENT_LENGTH": str(body.stat().st_size),
                "HTTP_ACCEPT_LANGUAGE": ",".join(known.languages),
                "HTTP_COOKIE": self._cookies.header(),
                "wsgi.input": stream,
                ENVIRON_KEY: known,
                OUTCOMES_KEY: outcomes,
            }
            started: list[Any] = []
            chunks = self._app(environ, lambda status, headers: started.extend((status, headers)))  # type: ignore[arg-type]
            content = b"".join(chunks)
        if close := getattr(chunks, "close", None):  # where the app leaves work for after its reply
            self._host.jobs.append(Task(partial(_call, close)))
        status, headers = started
        self._cookies.take([value for name, value in headers if name == "Set-Cookie"])
        others = {name.lower(): value for name, value in headers if name != "Set-Cookie"}
        return {"status": int(status[:3]), "headers": others, "body": content}


async def _call(function: Callable[[], object]) -> None:
    function()
