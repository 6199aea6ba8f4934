"""Python's side of waiting for the browser. There is no event loop: `shell/app-worker.js` drives each coroutine."""

from collections.abc import Coroutine, Generator
from typing import Any


class BrowserError(Exception):
    """A JavaScript error, by its name."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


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
    """Each step is one transaction on the data folder. If one cannot be stored, the task is dropped."""

    def __init__(self, work: Coroutine[Any, Any, object]) -> None:
        self._work = work

    def step(self, reply: object = None) -> object:
        """What it waits for next, or its `value`."""
        try:
            return self._work.send(reply)
        except StopIteration as done:
            return {"value": done.value}
