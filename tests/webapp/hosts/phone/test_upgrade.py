"""What the site of commit 1701621 left in IndexedDB: two scored rounds and an open one, with photos, and a deck.

The fixture is that site's own three object stores after an evening in Chromium, with the blocks in base64.
"""

import gzip
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.webapp.engine import kill
from tests.webapp.hosts.phone.faults import HOLD_PYTHON, STALL, app_worker
from tests.webapp.scripted import HANDS
from tests.webapp.site import SUB_PATH

pytestmark = pytest.mark.browser

STORED = json.loads(gzip.decompress(Path(__file__).with_name("storage_1701621.json.gz").read_bytes()))
NAME = f"marriage-scorer:{SUB_PATH}"

_PUT_BACK = """([name, stored]) => new Promise((resolve) => {
    indexedDB.deleteDatabase(name);
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => {
        request.result.createObjectStore("head").put(stored.head, "head");
        for (const shelf of ["eager", "lazy"]) {
            const store = request.result.createObjectStore(shelf, { keyPath: "key" });
            for (const [key, text] of stored[shelf]) {
                store.put({ key, bytes: Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)) });
            }
        }
    };
    request.onsuccess = () => resolve(request.result.close());
})"""
_HELD = """(name) => new Promise((resolve) => {
    indexedDB.open(name).onsuccess = ({ target: { result } }) => {
        const transaction = result.transaction(["entries", "eager", "lazy"]);
        const keys = ["entries", "eager", "lazy"].map((store) => transaction.objectStore(store).getAllKeys());
        transaction.oncomplete = () => resolve(keys.map((request) => request.result), result.close());
    };
})"""
_PHOTO_HEIGHT = """async (image) => {
    const photo = Object.assign(new Image(), { src: image.getAttribute("href") });
    await photo.decode();
    return photo.naturalHeight;
}"""


def test_it_opens_whole_even_after_a_kill_in_the_middle_of_the_upgrade(visited, returning, tmp_path):
    phone, table = returning(), f"{visited.host.address}#{STORED['table']}"
    phone.page.goto(visited.host.address + "licences.txt")
    phone.page.evaluate(_PUT_BACK, [NAME, STORED])
    phone.page.add_init_script(HOLD_PYTHON)
    phone.page.goto(table)
    app_worker(phone).evaluate(STALL)
    phone.page.evaluate("new Promise((resolve) => start((new BroadcastChannel('test').onmessage = () => resolve())))")
    kill(tmp_path / "profile")

    phone = returning()
    phone.open(table)
    assert phone.points("#totals") == {"Asha": 58, "Bikash": -18, "Chandra": -40}
    paths, *blocks = phone.page.evaluate(_HELD, NAME)
    assert (STORED["head"]["entries"].keys() - set(paths), blocks) == (set(), [[], []])

    phone.page.reload()
    phone.open(table + "rounds/2")
    phone.open(table + phone("a[href*='/hands/']").first.get_attribute("href").removeprefix(f"#{STORED['table']}"))
    assert phone("svg.photo image").first.evaluate(_PHOTO_HEIGHT) == 600
    phone.open(table + "deck")
    expect(phone("#decks [aria-pressed=true]")).to_have_text("Odd")
    phone.open(table)
    phone.tap("#start button")
    expect(phone("[data-won]")).to_have_attribute("data-player", "Bikash")
    expect(phone("#seats button.cell")).to_have_text(["", "10", "12"])
    phone.open_hand("Bikash")
    cards = phone("[data-hand] [data-card]").evaluate_all("all => all.map((it) => it.dataset.card)")
    assert sorted(cards) == sorted(HANDS["marriage"].split())
    assert phone("svg.photo image").first.evaluate(_PHOTO_HEIGHT) == 600
