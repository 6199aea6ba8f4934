"""A whole browser that is driven by scripts in its page alone, so that one test can run in any engine."""

import base64
import json
import time
from abc import ABC, abstractmethod
from contextlib import suppress

import psutil
from playwright.sync_api import Error

from tests.webapp.browser import BrowserPhone

PATIENCE_SECONDS = 240  # WebKit compiles Pyodide for half a minute on an idle core

_LONGEST_SCRIPT = 100_000
_REFUSED = "!!document.querySelector('[data-refusal], #toast:not([hidden]) [data-retry]:not([hidden])')"


class Engine(ABC):
    """One run of a browser, whose storage outlives it."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    @abstractmethod
    def kill(self):
        """As a phone does: with no warning to any of its processes."""

    @abstractmethod
    def run(self, expression): ...

    def wait_until(self, expression):
        try:
            until(lambda: self.run(f"!!({expression}) || {_REFUSED}"), expression)
            assert not self.run(_REFUSED)
        except (TimeoutError, AssertionError) as error:
            error.add_note(self.run("document.body.innerText"))
            raise

    def wait_for(self, selector):
        self.wait_until(f"!!document.querySelector({json.dumps(selector)}) && !document.body.dataset.busy")

    def on(self, selector, script):
        """Runs the script with the element as `it`, once the page is at rest."""
        self.wait_for(selector)
        return self.run(f"(it => {{ {script} }})(document.querySelector({json.dumps(selector)}))")

    def tap(self, selector):
        self.on(selector, "it.click()")

    def fill(self, selector, text):
        self.on(selector, f"it.value = {json.dumps(text)}; it.dispatchEvent(new Event('input', {{bubbles: true}}))")

    def choose_file(self, selector, content):
        text = base64.b64encode(content).decode()
        self.run("window.sent = ''")
        for start in range(0, len(text), _LONGEST_SCRIPT):
            self.run(f"void (sent += '{text[start : start + _LONGEST_SCRIPT]}')")
        script = """
            const chosen = new DataTransfer(), bytes = atob(sent);
            chosen.items.add(new File([Uint8Array.from(bytes, (each) => each.charCodeAt(0))], "image.jpg"));
            it.files = chosen.files;
            it.dispatchEvent(new Event("change", {bubbles: true}))"""
        self.on(selector, script)

    def values(self, selector, expression):
        self.wait_for(selector)
        return self.run(f"[...document.querySelectorAll({json.dumps(selector)})].map(it => {expression})")


class Chromium(Engine):
    def __init__(self, browser, host, profile, address):
        self._phone = BrowserPhone(browser, host, profile)
        self._profile = profile
        self._phone.page.goto(address)

    def run(self, expression):
        return self._phone.page.evaluate(expression)

    def kill(self):
        kill(self._profile)
        with suppress(Error):
            self._phone.context.close()
        assert self._phone.problems == []


def kill(profile):
    processes = processes_of(profile)
    assert processes, "it was closed, not killed"
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def processes_of(profile):
    """Those of the Chromium that this process started with that profile."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if f"--user-data-dir={profile}" in process.cmdline():
                return [process, *process.children(recursive=True)]
    return []


def until(look, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"the browser never showed {what}")
        time.sleep(0.2)
    return found
