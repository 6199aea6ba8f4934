"""The phone host's size, speed and memory in Chromium, beside the site of an earlier commit.

Run from the repository's root, on Linux: python -m benchmarks.phone
"""

import argparse
import gzip
import os
import statistics
import subprocess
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
from tests.webapp.scripted import HANDS
from tests.webapp.site import FileHost
from vision.training.scenes.assets import Assets
from webapp.hosts.phone.site import tools
from webapp.hosts.phone.site.build import build_site

BEFORE = "1701621"
PLAYERS = ("Asha", "Bikash", "Chandra", "Dipa", "Elina")
ROUNDS_BEFORE, TAPS, IN_A_ROW = 3, 9, 20
SLOWED_PERIOD = 0.008
PAUSE_MS = 2500
"""A player takes at least this long to take a photo."""

# These run in the page, so that the driver's own delays are left out.
_CLOCK = """
window.shown = (selector) => new Promise((resolve) => {
    const look = () => {
        if (!document.querySelector(`.scripted body:not([data-busy]) ${selector}`)) return;
        watcher.disconnect();
        requestAnimationFrame(() => resolve(performance.now()));
    };
    const watcher = new MutationObserver(look);
    watcher.observe(document, { subtree: true, childList: true, attributes: true });
    look();
});
window.tapDigit = async () => {
    const start = await shown("#keypad"), cell = document.querySelector("[data-player=Asha] .cell");
    const digit = cell.textContent.trim() === "5" ? 7 : 5;
    cell.click();
    document.querySelector(`[data-key="${digit}"]`).click();
    if (!document.body.dataset.busy) throw new Error("the tap was not taken");
    return { start, end: await shown("#keypad") };
};
addEventListener("change", async () => {
    const start = performance.now();
    window.readingMs = (await shown(":is([data-hand] [data-card], svg.carpet, #question)")) - start;
}, true);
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
    """One version of the site, on a phone of its own."""

    carpet_input = "#carpet-gallery input[type=file]"

    def __init__(self, browser: Browser, host: FileHost, profile: Path) -> None:
        self.browser, self.host, self.profile = browser, host, profile
        self.slowdown, self.round = 1, ""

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
            phone.page.wait_for_timeout(700)
            yield phone

    def start_evening(self, phone: BrowserPhone) -> None:
        phone.start_evening(PLAYERS)

    def start_round(self, phone: BrowserPhone) -> None:
        """Asha has won and the others are unseen, so that each digit for her moves the nets."""
        phone.start_round(None, "Asha")
        for name in PLAYERS[1:]:
            phone.set_status(name, "unseen")
        phone.type_maal("Asha", 5)

    def first_visit(self) -> None:
        with self.restarted() as phone:
            self.start_evening(phone)
            for _ in range(ROUNDS_BEFORE):
                self.start_round(phone)
                phone.tap("#score button")
            self.start_round(phone)
            self.round = phone.page.url
            phone.page.wait_for_timeout(PAUSE_MS)

    def reopen(self) -> tuple[float, float, float]:
        """Milliseconds until the round takes taps, until a first one is answered, and for a later tap."""
        with self.restarted() as phone:
            phone.page.goto(self.round, wait_until="commit")
            first = phone.page.evaluate("tapDigit()")
            taps = [phone.page.wait_for_timeout(400) or phone.page.evaluate("tapDigit()") for _ in range(TAPS)]
            phone.page.wait_for_timeout(1500 * self.slowdown)
            return first["start"], first["end"], statistics.median(tap["end"] - tap["start"] for tap in taps)

    def read(self, photos: list[Path], *, carpet: bool = False) -> tuple[float, float]:
        """Milliseconds for the first, and the peak resident megabytes of the browser above that with an empty tab."""
        samples, known, times = [], [], []

        def sample() -> None:
            nonlocal known
            known = known if len(samples) % 25 else processes_of(self.profile)  # listing them is slow
            samples.append(each(known, lambda process: process.memory_info().rss / 1e6))
            time.sleep(0.02)

        with self.restarted() as phone:
            phone.page.goto("/empty/")
            sample()
            with meanwhile(sample):
                if carpet:
                    self.start_evening(phone)
                    phone.tap("#start button")
                for photo in photos:
                    if not carpet:
                        phone.open("/count")
                    phone.page.evaluate("delete window.readingMs")
                    phone.page.wait_for_timeout(500 if times else PAUSE_MS)
                    phone(self.carpet_input if carpet else "input[accept*=image]").last.set_input_files(photo)
                    times.append(phone.page.wait_for_function("() => window.readingMs", polling=250).json_value())
        return times[0], max(samples) - samples[0]


class BenchBefore(Bench):
    """The tests' steps follow today's screens, so these are the earlier ones'."""

    carpet_input = "#carpet-gallery input[type=file]"

    def start_evening(self, phone: BrowserPhone) -> None:
        phone.open()
        phone.tap("a[href$='/new']")
        for place, name in enumerate(PLAYERS):
            phone("[name=player]").nth(place).evaluate("(input, name) => (input.value = name)", name)
        phone.tap(".dock button")

    def start_round(self, phone: BrowserPhone) -> None:
        phone.tap("#start button")
        phone.tap("[data-player=Asha] [data-wins]")
        for name in PLAYERS[1:]:
            phone.tap(f"[data-player={name}] button[value=unseen]")
        phone.page.evaluate("tapDigit()")


def site_before() -> Path:
    """Built by that commit's own code, once."""

    def build(folder: Path) -> Path:
        source = subprocess.run(["git", "archive", BEFORE], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x"], input=source, cwd=folder, check=True)
        command = [sys.executable, "-c", "from marriage.cli import app; app()", "site", "built"]
        (folder / "marriage/models").symlink_to(folder / "models")  # as installing it would
        subprocess.run(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(folder)}, check=True)
        return folder / "built"

    return tools.cached(f"site-{BEFORE}", build)


def gzipped_mb(paths: list[Path]) -> float:
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths if path.is_file()) / 1e6


def sizes(browser: Browser, site: Path) -> list[bool]:
    with FileHost(site) as host, closing((phone := BrowserPhone(browser, host)).context):
        sent: set[str] = set()
        phone.context.add_init_script(_CLOCK)
        phone.context.expose_function("atHome", lambda: sent.update(host.sent))
        host.breaks = lambda path: any(name in path for name in ("onnx", "numpy"))
        phone.page.goto(host.address, wait_until="commit")
        phone.page.evaluate("shown(`a[href$='/new']`).then(() => atHome())")
        names = {path.removeprefix(host.address.removeprefix(host.origin)) or "index.html" for path in sent}
    return [
        report("gzipped until scores can be kept, MB", gzipped_mb([site / name for name in names]), 7.5),
        report("gzipped, the whole site, MB", gzipped_mb(list(site.rglob("*"))), 16.5),
    ]


def report(name: str, value: float, most: float, detail: str = "") -> bool:
    print(
        f"{name:<46}{value:8.2f}  {f'(at most {most})':<16}{'' if value <= most else 'MISSED':<8}{detail}", flush=True
    )
    return value <= most


def side_by_side(
    benches: list[Bench], repeats: int, measure: Callable[[Bench], tuple[float, ...]]
) -> list[tuple[float, ...]]:
    """Each figure's median, for each bench. They take turns to go first."""
    runs: dict[Bench, list[tuple[float, ...]]] = {bench: [] for bench in benches}
    for repeat in range(repeats):
        for bench in benches[:: -1 if repeat % 2 else 1]:
            runs[bench].append(measure(bench))
    return list(zip(*(map(statistics.median, zip(*each, strict=True)) for each in runs.values()), strict=True))


def ratio(name: str, times: tuple[float, ...], most: float) -> bool:
    return report(name, times[0] / times[1], most, f"{times[0]:.0f} / {times[1]:.0f} ms")


def measure(benches: list[Bench], repeats: int, wanted: list[str], folder: Path) -> Iterator[bool]:
    def hand(seed: int) -> Path:
        (photo := folder / f"hand-{seed}.jpg").write_bytes(hand_jpeg(HANDS["marriage"].split(), seed, (4000, 3000)))
        return photo

    if "taps" in wanted:
        screen, change, tap = side_by_side(benches, repeats, Bench.reopen)
        yield ratio("reopening, until the screen takes taps", screen, 0.2)
        yield ratio("reopening, until a first change shows", change, 0.7)
        yield ratio("a tap, until the nets follow", tap, 0.5)
    if "hand" in wanted:
        photos = [hand(0)]
        times, peak = side_by_side(benches, repeats, lambda bench: bench.read(photos))
        yield ratio("the first 12 MP hand", times, 0.5)
        yield report("peak memory for a hand, MB", peak[0], 300, f"before, {peak[1]:.0f}")
    if "carpet" in wanted:
        (carpet := folder / "carpet.jpg").write_bytes(
            encoded(carpet_photo("speed/0", Assets(), Style())[0], quality=88)
        )
        times, peak = side_by_side(benches, repeats, lambda bench: bench.read([carpet], carpet=True))
        yield ratio("the first 12 MP carpet", times, 0.5)
        yield report("peak memory for a carpet, MB", peak[0], 350, f"before, {peak[1]:.0f}")
    if "hands" in wanted:
        photos = [hand(seed) for seed in range(2)] * (IN_A_ROW // 2)
        yield report(f"peak memory for {IN_A_ROW} hands in a row, MB", benches[0].read(photos)[1], 330)


def main() -> int:
    parts = ["sizes", "taps", "hand", "carpet", "hands"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--slowdown", type=int, default=1, help="4 stands in for a cheap phone")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        build_site(site := folder / "site")
        (empty := folder / "empty").mkdir()
        met = sizes(browser, site) if "sizes" in options.only else []
        with (
            FileHost({"/s/": site, "/empty/": empty}) as now,
            FileHost({"/s/": site_before(), "/empty/": empty}) as then,
        ):
            benches = [Bench(browser, now, folder / "now"), BenchBefore(browser, then, folder / "then")]
            for bench in benches if options.only != ["sizes"] else ():
                bench.first_visit()
                bench.slowdown = options.slowdown
            met += measure(benches, options.repeats, options.only, folder)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
