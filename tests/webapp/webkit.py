"""Safari's engine: WebKitGTK's MiniBrowser under Xvfb, driven through its inspector.

WebDriver would give it a private window's storage, which does not outlive the browser.
"""

import json
import os
import re
import shutil
import socket
import subprocess
from contextlib import suppress
from glob import glob
from itertools import count

import httpx
import psutil
from websockets.sync.client import connect

from tests.webapp.engine import PATIENCE_SECONDS, Engine, until

_PLACES = ("/usr/lib/*/webkit2gtk-4.*/MiniBrowser", "/usr/libexec/webkit2gtk-4.*/MiniBrowser")


def program():
    """None where it is not installed. On Debian it comes with webkit2gtk-driver and xvfb."""
    found = [path for place in _PLACES for path in glob(place)]  # noqa: PTH207
    return found[0] if found and shutil.which("xvfb-run") else None


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class WebKit(Engine):
    def __init__(self, profile, address, *flags):
        port, self._ids, self._target = _free_port(), count(1), None
        environment = {f"XDG_{kind}_HOME": str(profile / kind.lower()) for kind in ("DATA", "CACHE", "CONFIG")} | {
            "WEBKIT_INSPECTOR_HTTP_SERVER": f"127.0.0.1:{port}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "NO_AT_BRIDGE": "1",
        }
        command = ["xvfb-run", "--auto-servernum", program(), "--geometry=360x740", *flags, address]
        self._process = psutil.Popen(command, env=os.environ | environment, stderr=subprocess.DEVNULL)
        try:
            page = until(lambda: _inspected_page(port, address), "its page")
            inspector = f"ws://127.0.0.1:{port}{page}"
            self._socket = connect(inspector, max_size=None, proxy=None, ping_interval=None, legacy=True)
            while not self._target:
                self._receive()
        except BaseException:
            self.kill()
            raise

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            processes = [*self._process.children(recursive=True), self._process]
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.terminate() if process.name() == "Xvfb" else process.kill()
        self._process.wait()

    def run(self, expression):
        asked = {"id": next(self._ids), "method": "Runtime.evaluate"}
        asked["params"] = {"expression": expression, "returnByValue": True, "emulateUserGesture": True}
        parameters = {"targetId": self._target, "message": json.dumps(asked)}
        self._socket.send(json.dumps({"id": asked["id"], "method": "Target.sendMessageToTarget", "params": parameters}))
        while (reply := self._receive()).get("id") != asked["id"]:
            pass
        if "error" in reply or reply["result"].get("wasThrown"):
            raise RuntimeError(f"{expression[:200]}: {reply}")
        return reply["result"]["result"].get("value")

    def _receive(self):
        """The page's next message, or an empty one."""
        message = json.loads(self._socket.recv(PATIENCE_SECONDS))
        match message.get("method"):
            case "Target.targetCreated" if message["params"]["targetInfo"]["type"] == "page":
                self._target = message["params"]["targetInfo"]["targetId"]
            case "Target.dispatchMessageFromTarget":
                return json.loads(message["params"]["message"])
        return message if "error" in message else {}


def _inspected_page(port, address):
    with suppress(httpx.TransportError):
        listing = httpx.get(f"http://127.0.0.1:{port}/", trust_env=False).text
        return address.split("#")[0] in listing and re.findall(r"/socket/\d+/\d+/WebPage", listing)[-1]
