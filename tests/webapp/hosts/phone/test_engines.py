"""The site with its real reader, in Chromium and in Safari's engine, with the file host gone."""

import os
from functools import partial

import pytest

from tests.hand_photos import hand_jpeg
from tests.webapp import webkit
from tests.webapp.engine import Chromium
from tests.webapp.hosts.phone.faults import STALL
from tests.webapp.scripted import HANDS
from tests.webapp.site import FileHost, shared_site

pytestmark = pytest.mark.browser

_STALLING = f"""
const channel = new BroadcastChannel("test");
channel.onmessage = () => {{
  ({STALL})();
  channel.onmessage = null;
  channel.postMessage("armed");
}};
""".encode()
_ARM = """void Object.assign(window.channel = new BroadcastChannel("test"), {
    onmessage: ({ data }) => (window.writer = data),
}).postMessage("")"""


@pytest.fixture(scope="module")
def stalling_site(tmp_path_factory):
    def stalling(_app, shell):
        shell["app-worker.js"] += _STALLING

    return shared_site(tmp_path_factory, "stalling-site", stalling)


@pytest.fixture
def host(stalling_site):
    with FileHost(stalling_site) as running:
        yield running


@pytest.fixture(params=["chromium", "webkit"])
def launch(request, host, tmp_path):
    if request.param == "chromium":
        return partial(Chromium, request.getfixturevalue("browser"), host, tmp_path)
    if not webkit.program() and not os.environ.get("CI"):
        pytest.skip("needs webkit2gtk-driver and xvfb")
    return partial(webkit.WebKit, tmp_path)


def row(name, inside=""):
    return f"[data-player={name}] {inside}"


def totals(phone):
    return dict(phone.values("#totals li", "[it.dataset.player, it.querySelector('.figure').textContent.trim()]"))


def cards(phone):
    return sorted(phone.values("[data-hand] [data-card]", "it.dataset.card"))


def test_an_evening_with_photos_outlives_the_host_restarts_and_a_kill_in_mid_write(host, launch):
    photos = {name: hand_jpeg(HANDS[hand].split()) for name, hand in (("Asha", "marriage"), ("Bikash", "alter"))}
    with launch(host.address) as phone:
        phone.wait_for("[data-offline-ready]")
    host.stop()

    with launch(host.address) as phone:
        phone.tap("a[href$='/new']")
        for seat, name in enumerate(("Asha", "Bikash", "Chandra"), 1):
            phone.fill(f"[name=player][data-seat='{seat}']", name)
        phone.tap(".dock button")
        phone.tap("#start button")
        phone.tap("#tiplu")
        phone.tap(".tiplu button[value='7H']")
        phone.tap(row("Asha", "[data-wins]"))
        for name, photo in photos.items():
            phone.choose_file(row(name, "input[capture]"), photo)
            phone.tap("#confirm button")
        phone.wait_for("[data-player=Bikash][data-progress=ready]")
        address = phone.run("location.href")

        phone.run(_ARM)
        phone.wait_until("window.writer === 'armed'")
        phone.tap(row("Chandra", "[data-wins]"))
        phone.wait_until("window.writer === 'stalled'")
        assert phone.run("document.querySelector('[data-won]').dataset.player") == "Asha"

    with launch(address) as phone:
        phone.wait_for("[data-offline-ready]")
        winner = phone.values("[data-won]", "it.dataset.player")
        assert winner in (["Asha"], ["Chandra"])  # the tap is sent again, if the browser had kept its note
        phone.tap(row("Asha", "[data-wins]"))
        phone.tap(row("Bikash", "[data-opens-hand]"))
        assert cards(phone) == sorted(HANDS["alter"].split())
        phone.on("svg image", "Object.assign(window.photo = new Image(), { src: it.getAttribute('href') })")
        phone.wait_until("photo.naturalWidth === 2000")
        phone.tap("#back")
        phone.tap(row("Chandra", "button[value=unseen]"))
        phone.tap("#score button")
        address = phone.on("#totals", "return location.href")

    with launch(address) as phone:
        phone.wait_for("[data-offline-ready]")
        assert totals(phone) == {"Asha": "+28", "Bikash": "−3", "Chandra": "−25"}
