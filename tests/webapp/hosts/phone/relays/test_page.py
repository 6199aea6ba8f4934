import os
import subprocess
from pathlib import Path

from webapp.hosts.phone.site import own_files, relays, tools


def test_the_pages_half_under_node(tmp_path):
    built = own_files.shell() | {"nostr.js": relays.library(), "package.json": b'{"type":"module"}'}
    for name, content in built.items():
        (tmp_path / name).write_bytes(content)
    command = [*tools.node(), "--test", str(Path(__file__).with_name("relays.test.mjs"))]
    done = subprocess.run(command, env=os.environ | {"BUILT": tmp_path.as_uri()}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
