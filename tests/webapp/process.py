"""The server as a process of its own, on loopback, so that it can be killed."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


class ServerProcess:
    def __init__(self, folder, *, real_reader=False):
        self.folder, self.real_reader, self.port = folder, real_reader, 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        """After the first start, on the same port."""
        if self.real_reader:
            arguments = [
                "-c",
                "from marriage.cli import main; main()",
                "serve",
                "--host=127.0.0.1",
                f"--port={self.port}",
            ]
        else:
            arguments = ["-m", "tests.webapp.scripted", str(self.folder), str(self.port)]
        environment = os.environ | {"MARRIAGE_HOME": str(self.folder)}
        self.process = subprocess.Popen(
            [sys.executable, *arguments], cwd=ROOT, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
        )
        for line in self.process.stdout:
            if found := re.fullmatch(r"On this computer: http://127\.0\.0\.1:(\d+)\n", line):
                self.port = int(found[1])
                return
        raise RuntimeError(f"the server exited with {self.process.wait()}")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
