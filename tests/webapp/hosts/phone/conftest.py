import json
import shutil
from functools import partial
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from tests.webapp.browser import BrowserPhone
from tests.webapp.phone import NAMES
from tests.webapp.site import SUB_PATH, FileHost

_WORKER = """
onmessage = ({ data: [source, argument] }) =>
  Promise.resolve()
    .then(() => (0, eval)(source)(argument))
    .then((value) => postMessage({ value }), ({ name, message }) => postMessage({ error: `${name}: ${message}` }));
"""
_CALL = """(sent) => new Promise((resolve) => {
    window.worker ??= new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }) => resolve(data);
    worker.postMessage(sent);
})"""
_IMPORTS = """async ([release, site]) => {
    Object.assign(self, { release, shell: (name) => import(site + release.files[`shell/${name}`].url) });
}"""


@pytest.fixture(scope="module")
def in_worker(browser, site, tmp_path_factory):
    """Calls a JavaScript function in a worker that has `release`, and `shell(name)` to import the site's modules."""
    bare = tmp_path_factory.mktemp("bare")
    (bare / "worker.js").write_text(_WORKER)
    release = json.loads(BeautifulSoup((site / "index.html").read_bytes(), "html.parser").select_one("#release").text)
    with FileHost({SUB_PATH: site, "/bare/": bare}) as host, browser.new_page() as page:
        page.goto(f"{host.origin}/bare/")

        def call(function, argument=None):
            outcome = page.evaluate(_CALL, [function, argument])
            if "error" in outcome:
                raise RuntimeError(outcome["error"])
            return outcome["value"]

        call(_IMPORTS, [release, host.address])
        yield call


@pytest.fixture(scope="session")
def visited(browser, scripted_site, tmp_path_factory):
    """A browser's profile after its first visit, which is slow. Asha has won a round, and is winning the second."""
    profile = tmp_path_factory.mktemp("profile")
    with FileHost(scripted_site) as host:
        with (phone := BrowserPhone(browser, host, profile)).context:
            phone.start_evening(NAMES)
            table = phone.page.url
            phone.play_round(Asha=5)
            phone.start_round("7H", "Asha")
            address = phone.page.url
            phone.page.reload()  # which leaves a stored copy of the screen
            phone("[data-offline-ready] #keypad").wait_for()
        yield SimpleNamespace(host=host, profile=profile, table=table, round=address)


@pytest.fixture
def returning(visited, new_phone, tmp_path):
    """Starts a browser on this test's own copy of that profile."""
    shutil.copytree(visited.profile, profile := tmp_path / "profile", symlinks=True)
    return partial(new_phone, visited.host, profile=profile)
