"""A newer version of the site takes the place of the one on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.webapp.engine import until
from tests.webapp.phone import NAMES
from tests.webapp.site import SUB_PATH, build_changed, with_scripted_reader
from webapp.store.database import SCHEMA_VERSION

pytestmark = pytest.mark.browser

_CACHED = "async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url)"


@pytest.fixture(scope="module")
def newer_site(tmp_path_factory):
    """Its page and its script each mark themselves, and its schema renames the evenings."""

    def newer(app, shell):
        app[f"webapp/store/schema_{SCHEMA_VERSION + 1}.sql"] = b"UPDATE tables SET name = name || 'Migrated';"
        app["webapp/store/database.py"] += b"\nSCHEMA_VERSION += 1\n"
        app["webapp/hosts/phone/templates/host/footer.html"] += b"<p id='newer'></p>"
        shell["pages.js"] += b"\ndocument.documentElement.dataset.newer = '';"

    return build_changed(tmp_path_factory.mktemp("newer-site"), with_scripted_reader, newer)


def test_an_update_comes_whole_after_the_open_round_and_migrates(file_host, newer_site, new_phone):
    phone = new_phone(file_host)
    either_part = phone("#newer, [data-newer]")
    phone.start_evening(NAMES)
    table = phone.page.url
    file_host.sent.clear()
    file_host.sites[SUB_PATH] = newer_site

    broken = []
    file_host.breaks = lambda path: "/files/app-" in path and not broken.append(path)
    phone.page.reload()
    phone.start_round(None, "Asha")
    until(lambda: broken, "a broken download")
    phone.page.reload()
    phone.type_maal("Asha", 5)
    expect(either_part).to_have_count(0)

    file_host.breaks = lambda path: False
    phone.open()
    phone.page.reload()
    expect(phone("#update")).to_contain_text("A new version is waiting")
    assert [path for path in file_host.sent if re.search("onnx|numpy|pyodide", path)] == []
    file_host.stop()
    left_open = phone.context.new_page()
    left_open.goto(table)
    left_open.locator("#totals").tap()
    phone.tap("#update")
    phone.tap("#start button")
    for name in NAMES[1:]:
        phone.set_status(name, "unseen")
    expect(either_part).to_have_count(0)

    phone.score()
    phone.tap(".masthead a")
    expect(either_part).to_have_count(2)
    expect(phone("#evenings")).to_contain_text("Migrated")
    phone.tap("#evenings a")
    phone.expect_points("#totals", {"Asha": 30})
    left_open.locator("#start button").tap()
    expect(left_open.locator("#newer, [data-newer]")).to_have_count(2)

    file_host.start()
    phone.page.reload()
    until(lambda: sum("/files/app-" in url for url in phone.page.evaluate(_CACHED)) == 1, "one app")
