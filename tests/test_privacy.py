"""Reading, serving and teaching write only where they say, and open no connection.

strace watches, since ONNX Runtime and PyTorch act from native code, where Python's audit hooks see nothing.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.hand_photos import encoded, hand_jpeg, hand_pixels
from tests.suit_photos import invented_deck, write_suits
from tests.webapp.phone import Phone
from tests.webapp.teaching import open_teaching, send_suit

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("strace") or os.environ.get("CI")), reason="needs Linux and strace"
)

MARRIAGE = [sys.executable, "-c", "from marriage.cli import main; main()"]
CARDS = ["6H", "7H", "8H"]
CHANGES = "creat,link,linkat,mkdir,mkdirat,rename,renameat,renameat2,symlink,symlinkat,truncate"
SETTINGS = ("CI", "GITHUB_", "ORT_", "TORCH", "XDG_", "YOLO_")  # which could silence a library for us
CALL = re.compile(r"\d+ +(\w+)\((.*)")
PATH = re.compile(r'(?:<([^<>]*)>, )?"([^"]*)"')


class Watcher:
    """Runs programs in a new home, with none of the user's settings. Their connections are refused, and recorded."""

    def __init__(self, folder):
        self.folder, self.data, self._log = folder, folder / "data", folder / "calls.log"
        for name in ("home", "temp"):
            (folder / name).mkdir()

    @contextmanager
    def running(self, *command):
        calls = ",".join(f"?{call}" for call in f"{CHANGES},open,openat,connect,sendto,sendmsg,sendmmsg".split(","))
        strace = ["strace", "-f", "--seccomp-bpf", "-y", "-s0", "-A", "-o", self._log, f"--trace={calls}"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith(SETTINGS)}
        environment |= {"HOME": self.folder / "home", "TMPDIR": self.folder / "temp", "MARRIAGE_HOME": self.data}
        environment |= {"PYTHONDONTWRITEBYTECODE": "1"}
        arguments = [*strace, "--inject=connect:error=ENETUNREACH", *command]
        with subprocess.Popen(arguments, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True) as traced:
            try:
                yield traced
            finally:
                if traced.poll() is None:
                    for child in psutil.Process(traced.pid).children():
                        child.kill()

    def run(self, *command):
        with self.running(*command) as traced:
            output = traced.communicate()[0]
        assert traced.returncode == 0, output
        return output

    def _calls(self):
        return [found.groups() for line in self._log.read_text().splitlines() if (found := CALL.match(line))]

    def connections(self):
        return [arguments for _, arguments in self._calls() if "sa_family=AF_INET" in arguments]

    def written_outside(self, *outputs):
        """Even what was removed again. A folder that was already there is not made by asking for it."""
        paths = {
            self.folder / base / path
            for call, arguments in self._calls()
            if call in CHANGES.split(",") or (call.startswith("open") and re.search("O_WRONLY|O_RDWR", arguments))
            if "EEXIST" not in arguments
            for base, path in PATH.findall(arguments)
        }
        allowed = (self.data, Path("/dev/null"), Path("/proc"), *(self.folder / output for output in outputs))
        return sorted(str(path) for path in paths if not any(map(path.is_relative_to, allowed)))


@pytest.fixture
def watcher(tmp_path):
    return Watcher(tmp_path)


def test_the_watcher_sees_a_stray_file_and_a_connection(watcher):
    with socket.create_server(("127.0.0.1", 0)) as own:
        program = f"import os, socket; open('a', 'w'); os.remove('a'); socket.socket().connect_ex({own.getsockname()})"
        watcher.run(sys.executable, "-c", program)
    assert (watcher.written_outside(), len(watcher.connections())) == ([str(watcher.folder / "a")], 1)


def test_reading(watcher):
    (watcher.folder / "hand.jpg").write_bytes(hand_jpeg(CARDS, size=(1200, 900)))
    assert "3 cards" in watcher.run(*MARRIAGE, "read", "--draw=drawn", "hand.jpg")
    assert (watcher.written_outside("drawn"), watcher.connections()) == ([], [])


@contextmanager
def evening_on_a_server(watcher):
    with watcher.running(*MARRIAGE, "serve", "--host=127.0.0.1", "--port=0") as server:
        url = next(line.split()[-1] for line in server.stdout if line.startswith("On this computer"))
        yield Phone.on_server(url).start_evening()


def test_serving(watcher):
    grain = np.random.default_rng(0).integers(0, 16, (1500, 2000, 3), np.uint8)
    photo = encoded(hand_pixels(CARDS) | grain, quality=98)
    assert len(photo) > 1_000_000, "large enough that servers would spool it to a file"
    with evening_on_a_server(watcher) as phone:
        phone.start_round()
        phone.tap("[data-player=Asha] form[data-photo]", photo=("hand.jpg", photo))
        phone.tap("#confirm")
        for export in ("evening.json", "evening.csv", "hands.zip"):
            phone.client.get(phone.table + export).raise_for_status()
    assert (watcher.written_outside(), watcher.connections()) == ([], [])


@pytest.mark.training
def test_serving_the_teaching_page(watcher):
    with evening_on_a_server(watcher) as phone:
        open_teaching(phone)
        assert send_suit(phone, "spades").status_code == 200
    assert (watcher.written_outside(), watcher.connections()) == ([], [])


@pytest.mark.training
def test_teaching(watcher):
    write_suits(watcher.folder / "suits", invented_deck({}))
    assert "--deck Ama" in watcher.run(*MARRIAGE, "teach", "Ama", "suits", "--effort=0.01", "--threads=1")
    assert (watcher.written_outside(), watcher.connections()) == ([], [])


@pytest.mark.training
def test_training(watcher):
    sizes = ["--scenes=2", "--finder-steps=1", "--reader-steps=1", "--threads=1"]
    watcher.run(*MARRIAGE, "train", "run", "--assets=home", *sizes)
    assert (watcher.folder / "run/reader.onnx").exists()
    # The processes that draw the scenes share their locks through /dev/shm.
    assert (watcher.written_outside("run", "/dev/shm"), watcher.connections()) == ([], [])
