"""`marriage site --relay`. Nothing here connects to anything."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from marriage.cli import app as command
from webapp.hosts.phone.site import relays


def test_an_address_is_taken_as_people_paste_it_and_once():
    given = [" WSS://LocalHost/ ", "wss://localhost", "wss://localhost:8/Family/", "ws://127.0.0.1:7777"]
    taken = relays.checked(given)
    assert taken == ["wss://localhost", "wss://localhost:8/Family", "ws://127.0.0.1:7777"]
    assert relays.origins(taken) == ["wss://localhost", "wss://localhost:8", "ws://127.0.0.1:7777"]


@pytest.mark.parametrize(
    "address",
    [
        *("", "localhost", "https://localhost", "ws://127.0.0.2", "wss://*", "wss://localhost:70000"),
        *("wss://me@localhost", "wss://localhost; script-src *", "wss://localhost wss://localhost"),
    ],
)
def test_any_other_is_refused_and_nothing_is_built(tmp_path, address):
    result = CliRunner().invoke(command, ["site", str(tmp_path / "site"), "--relay", address])
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "is not a relay's address" in result.output


def test_none_is_built_in(site):
    assert "connect-src 'self';" in (site / "index.html").read_text(encoding="utf-8")
    assert list(site.rglob("nostr.js")) == []


def test_the_pages_workflow_names_three_unless_a_variable_is_set():
    workflow = (Path(__file__).parents[5] / ".github/workflows/pages.yml").read_text(encoding="utf-8")
    (named,) = re.findall(r"vars\.MARRIAGE_RELAYS \|\| '(.*)'", workflow)
    assert len(relays.checked(named.split())) == 3
