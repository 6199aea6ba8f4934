"""Python's side of waiting for the browser. There is no event loop: `shell/app-worker.js` drives each coroutine."""

from collections.abc import Callable, Coroutine, Generator
from typing import Any

from webapp.hosts.phone.errors import BrowserError


class Ask:
    """Await this to have the browser call one of the functions that its workers offer."""

    def __init__(self, call: str, *args: object) -> None:
        self._step = {"call": call, "args": args}

    def __await__(self) -> Generator[object, dict[str, Any], Any]:
        reply = yield self._step
        if "error" in reply:
            raise BrowserError(*reply["error"])
        return reply.get("value")


class Task:
    """Each step is one transaction on the data folder. If one cannot be stored, the task begins again."""

    def __init__(self, begin: Callable[[], Coroutine[Any, Any, object]]) -> None:
        self._begin = begin
        self._running: Coroutine[Any, Any, object] | None = None

    def step(self, reply: object = None) -> object:
        """What it waits for next, or its `value`."""
        self._running = self._running or self._begin()
        try:
            return self._running.send(reply)
        except StopIteration as done:
            return {"value": done.value}

    def rewind(self) -> None:
        if self._running:
            self._running.close()
        self._running = None
