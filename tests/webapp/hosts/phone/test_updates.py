"""A newer version of the site takes the place of the one on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.webapp.engine import until
from tests.webapp.phone import NAMES
from tests.webapp.site import SUB_PATH, shared_site, with_scripted_reader

pytestmark = pytest.mark.browser

_CACHED = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url)"


def newer(app, shell):
    """Its page and its script each mark themselves."""
    app["webapp/hosts/phone/templates/host/bottom.html"] += b"<p id='newer'></p>"
    shell["pages.js"] += b"\ndocument.documentElement.dataset.newer = '';"


def test_an_update_comes_whole_and_waits_for_the_home_page_but_not_for_an_open_round(
    visited, returning, tmp_path_factory, monkeypatch
):
    host, phone, broken = visited.host, returning(), []
    either_part = phone("#newer, [data-newer]")
    monkeypatch.setitem(host.sites, SUB_PATH, shared_site(tmp_path_factory, "newer-site", with_scripted_reader, newer))
    monkeypatch.setattr(host, "breaks", lambda path: "/files/app-" in path and not broken.append(path))
    host.sent.clear()
    phone.open(visited.round)
    until(lambda: broken, "a broken download")
    phone.type_maal("Asha", 5)

    host.breaks = lambda path: False
    phone.page.reload()
    until(lambda: sum(re.search("/files/app-[^/]*$", url) is not None for url in cached(phone)) == 2, "both apps")
    assert [path for path in host.sent if re.search("onnx|numpy|pyodide", path)] == []
    left_open = phone.context.new_page()
    left_open.goto(visited.round)
    left_open.locator("[data-offline-ready] #keypad").wait_for()
    for name in NAMES[1:]:
        phone.set_status(name, "unseen")
    phone.score()
    phone.tap("#start button")
    phone.tap("#back")
    expect(either_part).to_have_count(0)

    phone.tap("#back")
    expect(either_part).to_have_count(2)
    phone.tap("#go-on")
    phone.expect_points("#totals", {"Asha": 60})
    left_open.evaluate("document.dispatchEvent(new Event('marriage:stale'))")
    expect(left_open.locator("#newer, [data-newer]")).to_have_count(2)
    until(lambda: sum("/files/app-" in url for url in cached(phone)) == 1, "one app")


def cached(phone):
    return phone.page.evaluate(_CACHED)
