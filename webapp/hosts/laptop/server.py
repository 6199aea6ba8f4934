"""Runs the app under waitress."""

import logging
import socket
from pathlib import Path
from typing import TYPE_CHECKING

from waitress.server import create_server

from webapp.app import MAX_REQUEST_BYTES
from webapp.hosts.laptop import network, uploads
from webapp.hosts.laptop.host import MAX_WAITING, create_app
from webapp.store.database import StorageError

if TYPE_CHECKING:
    from webapp.hosts.laptop.photo_queue import Reader

_PAGE_THREADS = 6


class StartError(Exception):
    """The server cannot start; the message says why and what to do."""


class Server:
    """Holds its port from the moment it is made, and answers once `run` is called."""

    def __init__(self, folder: Path, host: str, port: int, reader: "Reader | None" = None, site: str = "") -> None:
        listener = _listen(host, port)
        port = listener.getsockname()[1]
        self.own_url = network.http_url(network.own_host(host), port)
        self.phone_urls = [network.http_url(address, port) for address in network.phone_hosts(host)]
        try:
            app = create_app(folder, reader, phone_url=next(iter(self.phone_urls), None), site=site)
        except StorageError as error:
            listener.close()
            raise StartError(str(error)) from error
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal, not news
        self._waitress = create_server(
            app,
            sockets=[listener],
            threads=MAX_WAITING + _PAGE_THREADS,  # each waiting photo holds a thread
            connection_limit=200,  # a browser keeps up to six open
            max_request_body_size=MAX_REQUEST_BYTES + 4_000_000,  # just over, so that the app words the refusal
            clear_untrusted_proxy_headers=False,  # they tell a tunnel's visitors from the host's own browser
            outbuf_overflow=2**31 - 1,  # replies wait in memory, so that a full disk stops no export
        )
        self._waitress.channel_class = uploads.Channel  # type: ignore[union-attr]

    def run(self) -> None:
        """Serve until interrupted."""
        self._waitress.run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise StartError(
            f"cannot listen on {host} port {port}: {error.strerror}. Try another --port or --host."
        ) from error
