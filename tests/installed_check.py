"""Checks an installed copy from outside the checkout: python -m tests.installed_check ENVIRONMENT/bin"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from tests.hand_photos import hand_jpeg

HAND = ["9S", "9S", "9S", "6H", "7H", "8H"]


def check_packages(programs, folder):
    probe = "import importlib.util as u; print([n for n in ('torch', 'models', 'datasets') if u.find_spec(n)])"
    found = subprocess.check_output([programs / "python", "-c", probe], cwd=folder, text=True)
    assert found.strip() == "[]", f"the base install has {found}"


def check_reading(programs, folder):
    (folder / "hand.jpg").write_bytes(hand_jpeg(HAND))
    reading = json.loads(subprocess.check_output([programs / "marriage", "read", "--json", "hand.jpg"], cwd=folder))
    assert sorted(card["card"] for card in reading["cards"]) == sorted(HAND), reading


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as response:
        return response.read()


def first_page(server, address):
    for _ in range(120):
        assert server.poll() is None, "the server stopped"
        try:
            return fetch(address).decode()
        except OSError:
            time.sleep(0.5)
    raise AssertionError("the server never answered")


def check_serving(programs, folder):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    command = [programs / "marriage", "serve", "--host", "127.0.0.1", "--port", str(port)]
    environment = {**os.environ, "MARRIAGE_HOME": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            linked = re.findall(r'(?:href|src)="(/static/[^"]+)"', first_page(server, address))
            assert linked, "the page links to no static file"
            for path in linked:
                assert fetch(address + path), path
        finally:
            server.terminate()


def check_site(programs, folder):
    subprocess.run([programs / "marriage", "site", "site"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    kinds = {path.suffix.partition("-")[0] for path in (folder / "site").rglob("*")}  # less its hash
    assert (folder / "site/index.html").is_file(), "the site has no first page"
    assert {".onnx", ".wasm"} <= kinds, f"the site has only {kinds}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for check in (check_packages, check_reading, check_serving, check_site):
            check(Path(sys.argv[1]).absolute(), Path(name))
    print("The installed copy reads a photo, serves the page and builds the site.")
