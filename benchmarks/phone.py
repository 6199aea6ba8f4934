"""The phone host's size, speed and memory in Chromium, and again with the browser given a quarter of the time.

Run from the repository's root, on Linux: python -m benchmarks.phone
"""

import argparse
import gzip
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser

from benchmarks.carpet_layouts import Style
from benchmarks.carpets import carpet_photo
from tests.hand_photos import encoded, hand_jpeg
from tests.webapp.browser import BrowserPhone, chromium
from tests.webapp.engine import processes_of
from tests.webapp.process import ServerProcess
from tests.webapp.scripted import HANDS
from tests.webapp.site import FileHost
from vision.training.scenes.assets import Assets
from webapp.hosts.phone.site import packages
from webapp.hosts.phone.site.build import build_site

PLAYERS = ("Asha", "Bikash", "Chandra", "Dipa", "Elina")
ROUNDS_BEFORE, TAPS = 3, 15
SLOWED_PERIOD = 0.008
PAUSE_MS = 2500
"""A player takes at least this long to take a photo."""

_BARE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
_BARE_LOAD = """async () => {
    const { loadPyodide } = await import("./pyodide.mjs"), start = performance.now();
    await loadPyodide();
    return performance.now() - start;
}"""
# These run in the page, so that the driver's own delays are left out.
_CLOCK = """
window.shown = (selector) => new Promise((resolve) => {
    const look = () => {
        if (!document.querySelector(`body:not([data-busy]) ${selector}`)) return;
        watcher.disconnect();
        requestAnimationFrame(() => resolve(performance.now()));
    };
    const watcher = new MutationObserver(look);
    watcher.observe(document, { subtree: true, childList: true, attributes: true });
    look();
});
window.tapStatus = async () => {
    const row = "[data-player=Bikash]", start = await shown(`${row} button.status`);
    const button = document.querySelector(`${row} button.status`), wanted = button.value;
    button.click();
    return { start, end: await shown(`${row}[data-status=${wanted}]`) };
};
// The laptop host shows the cards on a new page, so the clock has to outlive this one.
const timeReading = () =>
    shown(":is([data-hand] [data-card], svg.carpet, #question)").then(() => {
        window.readingMs = Date.now() - sessionStorage.chosenAt;
        delete sessionStorage.chosenAt;
    });
addEventListener("change", () => ((sessionStorage.chosenAt = Date.now()), timeReading()), true);
if (location.origin !== "null" && sessionStorage.chosenAt) timeReading();
"""


@contextmanager
def meanwhile(step: Callable[[], object]) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.is_set():
            step()

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def each(processes: list[psutil.Process], call: Callable[[psutil.Process], float | None]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += call(process) or 0
    return total


class Bench:
    def __init__(self, browser: Browser, host: FileHost, profile: Path, slowdown: int) -> None:
        self.browser, self.host, self.profile, self.slowdown = browser, host, profile, slowdown

    @contextmanager
    def restarted(self) -> Iterator[BrowserPhone]:
        """DevTools' own throttling leaves workers at full speed, so the processes are stopped and continued."""
        phone = BrowserPhone(self.browser, self.host, self.profile)
        phone.context.add_init_script(_CLOCK)
        known, listed_at = processes_of(self.profile), time.monotonic()

        def hold_back() -> None:
            nonlocal known, listed_at
            time.sleep(SLOWED_PERIOD / self.slowdown)
            if self.slowdown == 1:
                return time.sleep(0.1)
            resume_at = time.monotonic() + SLOWED_PERIOD * (1 - 1 / self.slowdown)
            each(stopped := known, psutil.Process.suspend)
            if time.monotonic() > listed_at + 0.1:
                known, listed_at = [known[0], *known[0].children(recursive=True)], time.monotonic()
            time.sleep(max(resume_at - time.monotonic(), 0))
            each(stopped, psutil.Process.resume)
            return None

        with closing(phone.context), meanwhile(hold_back):
            phone.page.wait_for_timeout(1000)
            yield phone

    def bare_load_ms(self) -> float:
        with self.restarted() as phone:
            phone.page.goto("/bare/")
            return phone.page.evaluate(_BARE_LOAD)

    def reopen_ms(self, address: str) -> float:
        with self.restarted() as phone:
            phone.page.goto(address, wait_until="commit")
            return phone.page.evaluate("tapStatus()")["end"]

    def tap_ms(self, address: str) -> list[float]:
        with self.restarted() as phone:
            phone.open(address)
            taps = [phone.page.wait_for_timeout(400) or phone.page.evaluate("tapStatus()") for _ in range(TAPS)]
            return [tap["end"] - tap["start"] for tap in taps]

    def peak_mb(self, work: Callable[[BrowserPhone], object]) -> float:
        """The resident memory of all the browser's processes together, above that with an empty tab."""
        samples, known = [], []

        def sample() -> None:
            nonlocal known
            known = known if len(samples) % 25 else processes_of(self.profile)  # listing them is slow
            samples.append(each(known, lambda process: process.memory_info().rss / 1e6))
            time.sleep(0.02)

        with self.restarted() as phone:
            phone.page.goto("/bare/")
            sample()
            with meanwhile(sample):
                work(phone)
        return max(samples) - samples[0]


def reading_ms(phone: BrowserPhone, selector: str, photo: Path) -> float:
    phone.page.evaluate("delete window.readingMs")
    phone.page.wait_for_timeout(PAUSE_MS)
    phone(selector).last.set_input_files(photo)
    return phone.page.wait_for_function("() => window.readingMs", polling=250).json_value()


def hand_ms(phone: BrowserPhone, photo: Path) -> float:
    phone.open("/count")
    return reading_ms(phone, "input[accept*=image]", photo)


def laptop_hand_ms(browser: Browser, folder: Path, photos: list[Path]) -> float:
    with ServerProcess(folder, real_reader=True) as server, closing((phone := BrowserPhone(browser, server)).context):
        phone.context.add_init_script(_CLOCK)
        return statistics.median([hand_ms(phone, photo) for photo in photos][1:])


def carpet_ms(phone: BrowserPhone, photo: Path) -> float:
    phone.start_evening(PLAYERS)
    phone.tap("#start button")
    return reading_ms(phone, "#carpet-gallery input[type=file]", photo)


def first_visit(bench: Bench, site: Path) -> tuple[float, str]:
    """The gzipped megabytes sent until the first page, and the address of an open round."""
    with bench.restarted() as phone:
        sent: set[str] = set()
        phone.context.expose_function("atHome", lambda: sent.update(bench.host.sent))
        bench.host.breaks = lambda path: not sent and any(name in path for name in ("onnx", "numpy"))
        phone.page.goto(bench.host.address, wait_until="commit")
        phone.page.evaluate("shown(`a[href$='/new']`).then(() => atHome())")
        phone.start_evening(PLAYERS)
        for _ in range(ROUNDS_BEFORE):
            phone.play_round(Asha=5, Dipa=12)
        phone.start_round(None, "Asha")
        names = {path.removeprefix("/site/") or "index.html" for path in sent if path.startswith("/site/")}
        return gzipped_mb([site / name for name in names]), phone.page.url


def gzipped_mb(paths: list[Path]) -> float:
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths if path.is_file()) / 1e6


def report(name: str, value: float, most: float | None, detail: str = "") -> bool:
    print(f"  {name:<44}{value:8.2f}  {f'(at most {most})' if most else '':<15}{detail}", flush=True)
    return most is None or value <= most


def measure(bench: Bench, address: str, photos: list[Path], carpet: Path, laptop_ms: float) -> list[bool]:
    def target(most: float) -> float | None:
        return most if bench.slowdown == 1 else None

    pairs = [(bench.bare_load_ms(), bench.reopen_ms(address)) for _ in photos[1:]]
    bare, reopen = map(statistics.median, zip(*pairs, strict=True))
    met = [report("reopening, over loadPyodide()", reopen / bare, target(0.5), f"{reopen:.0f} / {bare:.0f} ms")]
    with bench.restarted() as phone:
        first, *others = (hand_ms(phone, photo) for photo in photos)
    detail = f"{statistics.median(others):.0f} / {laptop_ms:.0f} ms; the first after opening, {first:.0f} ms"
    met.append(report("a 12 MP hand, over the laptop host", statistics.median(others) / laptop_ms, target(4), detail))
    taps = bench.tap_ms(address)
    met.append(report("a tap until it is shown, ms", statistics.median(taps), target(100), f"slowest {max(taps):.0f}"))
    peak = bench.peak_mb(lambda phone: hand_ms(phone, photos[0]))
    met.append(report("peak memory while reading a hand, MB", peak, target(400)))
    peak = bench.peak_mb(lambda phone: [hand_ms(phone, photo) for photo in photos])
    met.append(report(f"peak memory over {len(photos)} hands, MB", peak, target(400)))
    times = []
    peak = bench.peak_mb(lambda phone: times.append(carpet_ms(phone, carpet)))
    return [*met, report("peak memory while reading a carpet, MB", peak, target(400), f"in {times[0]:.0f} ms")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--slowdowns", type=int, nargs="+", default=[1, 4])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        site, bare, profile = (Path(name, each) for each in ("site", "bare", "profile"))
        carpet = Path(name, "carpet.jpg")
        carpet.write_bytes(encoded(carpet_photo("speed/0", Assets(), Style())[0], quality=88))
        photos = [Path(name, f"hand-{seed}.jpg") for seed in range(options.repeats + 1)]
        for seed, photo in enumerate(photos):
            photo.write_bytes(hand_jpeg(HANDS["marriage"].split(), seed, (4000, 3000)))
        build_site(site)
        bare.mkdir()
        for file, data in packages.npm_files(packages.pins()["pyodide"], _BARE_FILES).items():
            (bare / file).write_bytes(data)
        laptop_ms = laptop_hand_ms(browser, Path(name, "laptop"), photos)
        with FileHost({"/site/": site, "/bare/": bare}) as host:
            first_mb, address = first_visit(Bench(browser, host, profile, 1), site)
            met = [report("gzipped until scores can be kept, MB", first_mb, 8)]
            met.append(report("gzipped, the whole folder, MB", gzipped_mb(list(site.rglob("*"))), 18))
            for slowdown in options.slowdowns:
                print("At full speed:" if slowdown == 1 else f"Slowed {slowdown} times (the laptop host is not):")
                met += measure(Bench(browser, host, profile, slowdown), address, photos, carpet, laptop_ms)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
