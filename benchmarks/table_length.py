"""How scoring, editing and opening grow with an evening's rounds and a book's evenings, on both hosts.

Run from the repository's root: python -m benchmarks.table_length
"""

import json
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, expect

from scoring import RANKS, SUITS
from tests.webapp.browser import BrowserPhone, chromium
from tests.webapp.process import ServerProcess
from tests.webapp.site import FileHost
from webapp.hosts.phone.site.build import build_site

PLAYERS = ("Asha", "Bikash", "Chandra", "Dipa")
SHORT, LONG, EVENINGS, ROUNDS_AN_EVENING = 100, 1000, 50, 20
REPEATS = 5

# Only the wait for the app is timed. Drawing costs the same at any length, and would flatter the ratios.
_CLOCK = """async ([path, form]) => {
    const host = window.marriageHost ?? { fetch: (url, init) => fetch(url, init), address: () => location.href };
    const body = form && new FormData(document.querySelector(form));
    const address = new URL(path ?? document.querySelector(form).getAttribute("action"), host.address()).href;
    const start = performance.now();
    const answer = await host.fetch(address, body ? { method: "POST", body } : {});
    await answer.text();
    if (!answer.ok) throw new Error(`${address}: ${answer.status}`);
    return performance.now() - start;
}"""


def dealt_round(rng: random.Random) -> dict[str, object]:
    pack = rng.sample([rank + suit for rank in RANKS for suit in SUITS] * 3, 21 * len(PLAYERS) + 1)
    players = [
        {"name": name, "status": "seen", "cards": pack[21 * seat : 21 * seat + 21]} for seat, name in enumerate(PLAYERS)
    ]
    return {"round": {"tiplu": pack[-1], "winner": rng.choice(PLAYERS), "players": players}}


def evening(rounds: int, seed: int = 0) -> dict[str, object]:
    rng = random.Random(seed)
    return {
        "format": "marriage-evening",
        "version": 1,
        "day": "2026-10-21",
        "rate": "1",
        "players": [{"name": name} for name in PLAYERS],
        "rules": {},
        "rounds": [dealt_round(rng) for _ in range(rounds)],
    }


def imported(phone: BrowserPhone, data: dict[str, object]) -> str:
    """The path of its table."""
    phone.open()
    phone.choose_file("input[name=evening]", "import.json", json.dumps(data).encode())
    phone.page.wait_for_url("**/t/**")
    return "/t/{}/".format(phone.page.url.split("/t/")[1].split("/")[0])


def score_ms(phone: BrowserPhone, table: str) -> float:
    phone.open(table)
    phone.start_round(None, "Asha")
    phone.type_maal("Asha", 5)
    for name in PLAYERS[1:]:
        phone.set_status(name, "unseen")
    return phone.page.evaluate(_CLOCK, [None, "#score"])


def edit_ms(phone: BrowserPhone, table: str) -> float:
    """Of the first round, so that every other one lies after it."""
    phone.open(f"{table}rounds/1")
    phone.tap("#edit button")
    expect(phone("#seats")).to_be_visible()
    phone.set_winner(phone("#seats [data-player]:not([data-won])").first.get_attribute("data-player"))
    return phone.page.evaluate(_CLOCK, [None, "#score"])


def report(name: str, pairs: list[tuple[float, float]], most: float) -> bool:
    small, large = map(statistics.median, zip(*pairs, strict=True))
    print(f"  {name:<46}{large / small:5.2f} (at most {most})  {large:.0f} / {small:.0f} ms", flush=True)
    return large / small <= most


def measure(browser: Browser, host: ServerProcess | FileHost, profile: Path, restart: Callable[[], None]) -> list[bool]:
    @contextmanager
    def restarted() -> Iterator[BrowserPhone]:
        restart()
        with closing((phone := BrowserPhone(browser, host, profile)).context):
            yield phone

    def first_opening_ms(path: str) -> float:
        with restarted() as phone:
            phone.open("/new")  # starts the app, and touches no rounds
            return phone.page.evaluate(_CLOCK, [path, None])

    evenings = [evening(ROUNDS_AN_EVENING, seed) for seed in range(EVENINGS)]
    with restarted() as phone:
        short, long, alone = (imported(phone, evening(rounds)) for rounds in (SHORT, LONG, ROUNDS_AN_EVENING))
        book = imported(phone, {"format": "marriage-book", "version": 1, "evenings": evenings}) + "book"
        met = [
            report(
                f"{name} a round of {LONG}, over one of {SHORT}",
                [(timed(phone, short), timed(phone, long)) for _ in range(REPEATS)],
                2,
            )
            for name, timed in (("scoring", score_ms), ("editing", edit_ms))
        ]
    openings = [(first_opening_ms(alone), first_opening_ms(book)) for _ in range(REPEATS)]
    return [*met, report(f"opening a book of {EVENINGS}, over one evening", openings, 3)]


def main() -> int:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        with ServerProcess(folder / "data") as server:
            print("Laptop host:")
            met = measure(browser, server, folder / "guest", lambda: (server.kill(), server.start()))
        build_site(folder / "site")
        with FileHost(folder / "site") as host:
            print("Phone host:")
            met += measure(browser, host, folder / "alone", lambda: None)
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
