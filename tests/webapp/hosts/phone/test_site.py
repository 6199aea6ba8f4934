"""Building the site."""

import gzip
import hashlib
import json
import re
import shutil
import zipfile
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from marriage.cli import app as command
from vision.shipped import shipped_models
from webapp.hosts.phone.site import packages, tools


def page_of(site):
    return BeautifulSoup((site / "index.html").read_bytes(), "html.parser")


def release_of(site):
    return json.loads(page_of(site).select_one("#release").text)


def files_in(site):
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def test_the_page_names_every_file_by_a_relative_address(site):
    named = {part["url"] for entry in release_of(site)["files"].values() for part in entry.get("parts", [entry])}
    assert named == {name for name in files_in(site) if name.startswith("files/")}
    assert {tag.get("href") or tag["src"] for tag in page_of(site).select("[href], [src]")} <= named


def test_its_manifest_makes_a_home_screen_app_under_any_sub_path(site):
    path = site / page_of(site).select_one("[rel=manifest]")["href"]
    manifest = json.loads(path.read_bytes())
    assert manifest["display"] == "standalone"
    assert {(path.parent / manifest[key]).resolve() for key in ("start_url", "scope")} == {site.resolve()}
    assert {"192x192", "512x512"} <= {one["sizes"] for one in manifest["icons"] if (path.parent / one["src"]).is_file()}


def test_it_is_within_its_sizes(site):
    sizes = {name: len(gzip.compress(data, 6)) for name, data in files_in(site).items()}
    first = [entry for entry in release_of(site)["files"].values() if entry["group"] == "scores"]
    assert sum(sizes[part["url"]] for entry in first for part in entry.get("parts", [entry])) < 7.45e6
    assert sum(sizes.values()) < 16.5e6


def test_the_models_are_the_shipped_ones(site):
    for model in shipped_models().glob("*.onnx"):
        parts = sorted(site.glob(f"files/{model.name}-*/*.bin"))
        assert gzip.decompress(b"".join(part.read_bytes() for part in parts)) == model.read_bytes()


def test_it_holds_every_licence_and_our_source(site):
    licences = (site / "licences.txt").read_text(encoding="utf-8")
    assert [name for name, pin in packages.pins().items() if f"\n{name} {pin.version}: " not in licences] == []
    for text in ("GNU AFFERO", "Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "SIL OPEN FONT"):
        assert text in licences
    source = set(zipfile.ZipFile(site / "source.zip").namelist())
    assert {"LICENSE", "scoring/maal.py", "vision/training/runs/run.py", "webapp/hosts/phone/site/pins.toml"} <= source


def test_building_again_needs_no_tool_and_replaces_only_the_earlier_build(site, tmp_path, monkeypatch):
    folder = shutil.copytree(site, tmp_path / "साइट with spaces")
    (folder / "files/app-earlier").mkdir()
    (folder / "files/app-earlier/00.bin").write_bytes(b"old")
    (folder / "CNAME").write_bytes(b"mine")
    monkeypatch.setattr(tools, "run", lambda command, *_: pytest.fail(f"it ran {command}"))
    assert CliRunner().invoke(command, ["site", str(folder)]).exit_code == 0
    assert files_in(folder) == files_in(site) | {"CNAME": b"mine"}


def test_the_address_comes_only_from_the_setting(site, tmp_path):
    assert "http" not in re.sub(r"http-equiv|sha256-[^\"]+", "", (site / "index.html").read_text(encoding="utf-8"))
    CliRunner().invoke(command, ["site", str(tmp_path)], env={"MARRIAGE_ADDRESS": "https://example.org/cards"})
    assert page_of(tmp_path).select_one("[rel=canonical]")["href"] == "https://example.org/cards/"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["."], "already has index.html"),
        (["index.html"], "is a file"),
        (["new", "--address", "example.org"], "starts with https://"),
    ],
)
def test_a_wrong_folder_or_address_is_refused_and_nothing_is_touched(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_bytes(b"mine")
    result = CliRunner().invoke(command, ["site", *arguments])
    assert (result.exit_code, files_in(tmp_path)) == (2, {"index.html": b"mine"})
    assert cause in result.output


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """It has one package, and lists the commands that asked for it."""
    asked = []

    def fetch(command, folder, _purpose):
        asked.append(command)
        (folder / "flask.whl").write_bytes(b"the package")

    monkeypatch.setenv("MARRIAGE_CACHE", str(tmp_path))
    monkeypatch.setattr(tools, "run", fetch)
    return asked


def test_a_package_with_another_hash_is_refused(registry):
    with pytest.raises(tools.SiteError, match=r"flask .* is not the file whose hash is pinned"):
        packages.archive(packages.pins()["flask"])
    assert list(tools.cache_folder().iterdir()) == []


def test_a_package_is_fetched_once_unless_its_copy_is_damaged(registry):
    pin = replace(packages.pins()["flask"], sha256=hashlib.sha256(b"the package").hexdigest())
    packages.archive(pin)
    packages.archive(pin).write_bytes(b"the pack")
    assert len(registry) == 1
    assert packages.archive(pin).read_bytes() == b"the package"


def test_without_node_it_names_the_extra(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(tools.importlib.util, "find_spec", lambda _name: None)
    with pytest.raises(tools.SiteError, match=r"node is needed.*\[site\]"):
        tools.node()
