"""A phone in real Chromium, 360 px wide and with touch, on either host.

The laptop has a host name that is not localhost, which browsers trust with features that a home network never gets.
"""

import math
import os
import shutil
import time
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.webapp import scripted
from tests.webapp.site import FileHost

HOST = "laptop.test"
PATIENCE_MS = 90_000
DOUBLE_TAP_SECONDS = 0.45  # Chromium counts two taps in one place within 0.4 s as a double tap, which the page drops
DOUBLE_TAP_PX = 60  # twice what the page and Chromium take for one place

_FLAGS = [
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
]


SCREEN = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SMALL_SCREEN = {"width": 360, "height": 640}

# Playwright scrolls to whatever it taps, so this is asked first. It also sees what a dock or a list's edge covers.
_IN_VIEW = """async (element) => {
  await document.fonts.ready;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const shows = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
  return scrollY === 0 && left >= 0 && right <= innerWidth && shows(top + 2) && shows(bottom - 2);
}"""

# Where a tap will land, unless Playwright has to scroll first.
_TAP_POINT = """(element) => {
  const [box, ...otherLines] = element.getClientRects();
  if (!box || otherLines.length || box.top < 0 || box.bottom > innerHeight) return null;
  const point = [box.left + box.width / 2, box.top + box.height / 2];
  return element.contains(document.elementFromPoint(...point)) ? point : null;
}"""


def launch_options():
    """The Chromium named by $CHROMIUM, or on the PATH, or Playwright's own."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    return {"executable_path": path, "args": _FLAGS}


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(**launch_options()) as browser:
        yield browser


class BrowserPhone:
    """`server` is a laptop's `ServerProcess`, or a `FileHost` of the site, on which the phone is `alone`.

    With a `profile` folder the phone has a browser of its own, whose storage outlives it.
    """

    def __init__(self, browser, server, profile=None, **options):
        self.alone = isinstance(server, FileHost)
        self.origin = server.origin if self.alone else f"http://{HOST}:{server.port}"
        self.root = f"{server.address}#" if self.alone else self.origin
        options = SCREEN | {"base_url": self.origin} | options
        if profile:
            self.context = browser.browser_type.launch_persistent_context(profile, **launch_options(), **options)
        else:
            self.context = browser.new_context(**options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self._scripted = options.get("java_script_enabled", True)
        self.taps = self._tapped_at = 0
        self.scrolled_to = self._tapped_point = None
        self.problems = []
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", lambda line: "Content Security" in line.text and self.problems.append(line.text))
        own = self.origin, f"blob:{self.origin}"
        self.context.on("request", lambda sent: sent.url.startswith(own) or self.problems.append(sent.url))

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, path="/"):
        """One of the app's paths, or an address that a page has had."""
        self.page.goto(self.root + path if path.startswith("/") else path)
        if self.alone:
            expect(self("[data-offline-ready]")).to_be_attached()
        self._settle()

    def tap(self, selector):
        self.taps += 1
        self._look_for(selector)
        self._avoid_double_tap(selector)
        self(selector).first.tap()
        self._tapped_at = time.monotonic()
        self._settle()

    def choose_file(self, selector, name, content):
        self.taps += 1
        self._look_for(selector)
        with self.page.expect_file_chooser() as chooser:
            self(selector).first.tap()
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
        self._settle()

    def download(self, selector):
        with self.page.expect_download() as saved:
            self.tap(selector)
        return saved.value.path().read_bytes()

    def enlarge_text(self):
        """To 200%, as the browser's own setting does."""
        self.context.new_cdp_session(self.page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})

    def start_counting(self):
        """From now on `scrolled_to` lists each thing that was tapped, but was not in view."""
        self.taps, self.scrolled_to = 0, []

    def in_view(self, selector):
        """Whether all of each match shows, with the page at its top."""
        expect(self(selector).first).to_be_visible()
        self.page.wait_for_load_state()
        return all(match.evaluate(_IN_VIEW) for match in self(selector).all())

    def _look_for(self, selector):
        if self.scrolled_to is not None and not self.in_view(f"{selector} >> nth=0"):
            self.scrolled_to.append(selector)

    def _avoid_double_tap(self, selector):
        last, point = self._tapped_point, self(selector).first.evaluate(_TAP_POINT)
        if not (last and point and math.dist(last, point) > DOUBLE_TAP_PX):
            time.sleep(max(0, self._tapped_at + DOUBLE_TAP_SECONDS - time.monotonic()))
        self._tapped_point = point

    def _settle(self):
        expect(self("html.scripted body:not([data-busy])" if self._scripted else "main")).to_be_attached()

    def accessibility_faults(self):
        found = Axe().run(self.page).response["violations"]
        faults = [
            f"{fault['id']}: {node['html'][:120]}"
            for fault in found
            if fault["impact"] in ("serious", "critical")
            for node in fault["nodes"]
        ]
        too_wide = self.page.evaluate("document.documentElement.scrollWidth > 360")
        return faults + ["the page scrolls sideways"] * too_wide

    # What players do.

    def start_evening(self, names, **choices):
        self.open()
        self.tap("a[href$='/new']")
        expect(self("#rate")).to_be_visible()
        self.page.wait_for_load_state()
        self("[data-seats][aria-pressed=true]").evaluate_all("seated => seated.forEach((one) => one.click())")
        for place, name in enumerate(names):
            self("[name=player]").nth(place).fill(name)
        if choices:
            self.tap("#house-rules > summary")
        for key, value in choices.items():
            self.tap(f"#house-rules details:has([name={key}]) summary")
            self(f"[name={key}]").select_option(value)
        self.tap(".dock button")
        if len(names) > 2 * int(choices.get("packs", 3)):
            self.tap("#who-sits-out .dock button")
        expect(self("#totals")).to_be_visible()

    def start_round(self, tiplu, winner):
        self.tap("#start button")
        if tiplu:
            self.set_tiplu(tiplu)
        self.set_winner(winner)

    def set_tiplu(self, tiplu):
        self.tap("#extras summary")
        self.tap("#tiplu")
        self.tap(f".tiplu button[value='{tiplu}']")

    def set_winner(self, name):
        self.tap(f"[data-player='{name}'] [data-wins]")

    def choose(self, name):
        """Gives the keypad and the tools to this player, unless they have them."""
        expect(self("#keypad")).to_be_visible()
        self.page.wait_for_load_state()
        if not self(f"[data-player='{name}'][data-chosen]").count():
            self.tap(f"[data-player='{name}'] button.cell")

    def set_status(self, name, status):
        if status in ("dubli", "out"):
            self.choose(name)
        self.tap(f"[data-player='{name}'] button[value={status}]")

    def photograph(self, name, hand):
        content = scripted.photo(hand) if isinstance(hand, str) else hand
        self.choose(name)
        self.choose_file(f"[data-player='{name}'] input[capture]", "image.jpg", content)
        expect(self("#count")).to_be_visible()

    def open_hand(self, name):
        self.choose(name)
        self.tap(f"[data-player='{name}'] [data-opens-hand]")

    def type_digits(self, maal):
        """They are not counted as taps."""
        for digit in str(int(maal)):
            self._look_for(f"[data-key='{digit}']")
            self(f"[data-key='{digit}']").tap()
        self._settle()

    def type_maal(self, name, maal):
        self.choose(name)
        self.type_digits(maal)

    def score(self):
        """Ends on the totals."""
        self.tap("#score button")
        expect(self("#totals")).to_be_visible()

    def open_result(self, number):
        """From the totals."""
        self.tap(f"a[href$='/rounds/{number}']")
        expect(self("#nets")).to_be_visible()

    def play_round(self, winner="Asha", **maal):
        """From totals to totals. Those who are given maal are seen; the others are unseen."""
        self.start_round(None, winner)
        for name in [row.get_attribute("data-player") for row in self("[data-progress=missing]").all()]:
            if name in maal:
                self.type_maal(name, maal[name])
            else:
                self.set_status(name, "unseen")
        self.score()

    def expect_points(self, where, points, digits=str):
        for name, value in points.items():
            text = f"{value:+}".replace("-", "−") if value else "0"
            expect(self(f"{where} [data-player='{name}'] .figure")).to_have_text(digits(text))

    def points(self, where):
        rows = self(f"{where} [data-player]")
        expect(rows.first).to_be_visible()
        return {
            row.get_attribute("data-player"): int(row.locator(".figure").inner_text().replace("−", "-"))
            for row in rows.all()
        }
