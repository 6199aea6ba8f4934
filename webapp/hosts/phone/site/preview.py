"""Serves a built site on this computer, as a file host would."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they may be wrong.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}  # noqa: RUF012

    def log_message(self, format: str, *args: object) -> None:
        pass


def preview_server(folder: Path, port: int) -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
