"""The phone's static site, and a file host for it that can be stopped and made to misbehave."""

import ast
import io
import os
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from filelock import FileLock

from tests.webapp import scripted
from webapp.hosts.phone.site import own_files
from webapp.hosts.phone.site.build import build_site

SUB_PATH = "/games/marriage/"

_LAPTOP_ONLY = ("PIL", "webapp", "webapp.hosts.laptop")
_SCRIPTED_READING = b"""
import scripted, types

async def read_cards(runtime, picture, options, adapter=None):
    photo = types.SimpleNamespace(pixels=np.zeros((*picture.size[::-1], 3), np.uint8), warnings=())
    reader = scripted.ScriptedReader()
    return reader.read_with(photo, options) if hasattr(reader, "read_with") else reader.read(photo)
"""


def build_changed(folder, *changes):
    """A site whose app and shell have been through `changes`, which edit their files in place."""
    app, shell = own_files.app(), own_files.shell()
    for change in changes:
        change(app, shell)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(own_files, "app", lambda: app)
        patch.setattr(own_files, "shell", lambda: shell)
        build_site(folder)
    return folder


def shared_site(tmp_path_factory, name, *changes):
    """Built once in a run, by the first worker to ask for this name. Tests must not write to it."""
    run = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run = run.parent
    if not (run / name).exists():
        with FileLock(run / "sites.lock"):  # one for all sites, so that only the first build fills the cache
            if not (run / name).exists():
                build_changed(tmp_path_factory.mktemp("building"), *changes).rename(run / name)
    return run / name


def with_scripted_reader(app, _shell):
    """The browser still decodes each photo, but its cards are those of `scripted.py`."""
    module = ast.parse(Path(scripted.__file__).read_bytes())
    module.body = [line for line in module.body if getattr(line, "module", None) not in _LAPTOP_ONLY]
    app["scripted.py"] = ("from __future__ import annotations\n" + ast.unparse(module)).encode()
    app["webapp/hosts/phone/reader.py"] += _SCRIPTED_READING
    app["webapp/hosts/phone/host.py"] += b"\nPhoneHost.later = lambda *_: None  # there is nothing to learn from\n"


class FileHost:
    """Serves each folder of `sites` under its path, with no headers but the usual ones."""

    def __init__(self, sites):
        self.sites = sites if isinstance(sites, dict) else {SUB_PATH: sites}
        self.port = 0
        self.sent = []
        """The paths of the files that were sent whole."""
        self.breaks = lambda path: False
        """Whether the connection fails half way through this file."""
        self.intercepts = lambda path: False
        """Whether a hotel's log-in page answers in its place, and asks to be cached."""

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def origin(self):
        return f"http://localhost:{self.port}"

    @property
    def address(self):
        return self.origin + next(iter(self.sites))

    def start(self):
        """After the first start, on the same port."""
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), _Handler)
        self._server.host, self.port = self, self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        sites = self.server.host.sites
        prefix = max((prefix for prefix in sites if path.startswith(prefix)), key=len, default=None)
        if prefix is None:
            return ""
        self.directory = str(sites[prefix])
        return super().translate_path(path.removeprefix(prefix))

    def send_head(self):
        if self.server.host.intercepts(self.path):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Cache-Control", "max-age=3600")
            self.end_headers()
            return io.BytesIO(b"<!doctype html><h1>Log in</h1>")
        del self.headers["If-Modified-Since"]  # a test may put an older folder in a newer one's place
        return super().send_head()

    def copyfile(self, source, destination):
        content, host = source.read(), self.server.host
        if host.breaks(self.path):
            destination.write(content[: len(content) // 2])
        else:
            destination.write(content)
            host.sent.append(self.path)

    def log_message(self, *_):
        pass
