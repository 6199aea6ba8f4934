"""A real relay on loopback, and a site that is built for it."""

import asyncio
import socket
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

from nostr_sdk import LocalRelayBuilder
from typer.testing import CliRunner

from marriage.cli import app as command
from tests.webapp.site import FileHost


class LoopbackRelay:
    """It keeps events in memory, so it is empty each time that it is started. The port stays the same."""

    def __init__(self):
        self.port = 0
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)

    def start(self):
        builder = LocalRelayBuilder().addr("127.0.0.1")
        self._relay = (builder.port(self.port) if self.port else builder).build()
        self._wait(self._relay.run())
        self.port = urlsplit(str(self._wait(self._relay.url()))).port

    def stop(self):
        self._relay.shutdown()

    def _wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


@contextmanager
def site_with_relays(folder):
    """Gives its host and its working relay. It has another, which takes connections and never answers."""
    with LoopbackRelay() as relay, socket.create_server(("127.0.0.1", 0)) as mute:
        addresses = [f"ws://localhost:{port}" for port in (mute.getsockname()[1], relay.port)]
        built = CliRunner().invoke(command, ["site", str(folder), *(f"--relay={one}" for one in addresses)])
        assert built.exit_code == 0, built.output
        with FileHost(folder) as host:
            yield host, relay
