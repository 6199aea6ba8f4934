"""The real server on a real, small disk that only it can see."""

import io
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from tests.webapp.phone import Phone
from tests.webapp.process import ROOT

ON_A_SMALL_DISK = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=48m tmpfs "$0" && TMPDIR="$0" exec "$@"']


@pytest.fixture
def server(tmp_path):
    """Its address, and its data folder as this process reaches it."""
    if sys.platform != "linux" or subprocess.run(["env", *ON_A_SMALL_DISK, tmp_path, "true"]).returncode:
        pytest.skip("no disk can be mounted here")
    command = [*ON_A_SMALL_DISK, tmp_path, sys.executable, "-m", "tests.webapp.scripted", tmp_path, "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1], Path(f"/proc/{process.pid}/root{tmp_path}")
        finally:
            process.kill()


def fill(folder):
    with suppress(OSError), (folder / "other files").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def test_a_full_disk_is_named_and_an_evening_can_still_be_deleted(server):
    url, folder = server
    old, tonight = (Phone.on_server(url).start_evening() for _ in range(2))
    old.start_round()
    noise = Image.effect_noise((1700, 1500), 100).convert("RGB")
    noise.save(photo := io.BytesIO(), "JPEG", quality=95)
    assert len(photo.getvalue()) > 2_000_000
    form = old.upload_form("Asha", "marriage")
    form.files = {"photo": ("hand.jpg", photo.getvalue())}
    assert old.send(form).status_code == 200
    tonight.start_round()
    upload = tonight.upload_form("Asha", "marriage")
    upload.files = form.files

    fill(folder)
    for refused in (upload, tonight.form("[data-player=Bikash] [data-wins]")):
        assert tonight.send(refused).status_code == 507
        assert "the disk is full" in tonight.refusal
    assert tonight.client.get(f"{tonight.table}evening.json").status_code == 200

    old.open(f"{old.table}delete")
    old.tap("#delete")
    assert old.open(old.table).status_code == 404
    tonight.set_status("Chandra", "unseen")
    (folder / "other files").unlink()
    assert tonight.send(upload).status_code == 200
