"""How taking in, scoring, editing and opening grow with an evening's rounds and a book's evenings, on both hosts.

Run from the repository's root: python -m benchmarks.table_length
"""

import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from playwright.sync_api import Browser, expect

from scoring import ALL_CARDS
from tests.webapp.browser import BrowserPhone, chromium
from tests.webapp.family import Device
from tests.webapp.process import ServerProcess
from tests.webapp.site import FileHost
from webapp.book.tap import Tap
from webapp.book.values import Cards, Part, Play
from webapp.exchange import files
from webapp.hosts.phone.site.build import build_site

PLAYERS = ("Asha", "Bikash", "Chandra", "Dipa")
SHORT, LONG = 100, 1000
FEW, MANY, ROUNDS_AN_EVENING = 7, 70, 25
REPEATS = 5

# Only the wait for the app is timed. Drawing costs the same at any length, and would flatter the ratios.
_CLOCK = """async ([path, form, file]) => {
    const host = window.marriageHost ?? { fetch: (url, init) => fetch(url, init), address: () => location.href };
    const body = form && new FormData(document.querySelector(form));
    if (file) body.set("evening", new File([file], "book.json"));
    const address = new URL(path ?? document.querySelector(form).getAttribute("action"), host.address()).href;
    const start = performance.now();
    const answer = await host.fetch(address, body ? { method: "POST", body } : {});
    await answer.text();
    if (!answer.ok) throw new Error(`${address}: ${answer.status}`);
    return [performance.now() - start, answer.url];
}"""

rng = random.Random(1)


def deal(tap: Tap, evening_id: str, rounds: int) -> None:
    """Every hand has its 21 cards, and no two rounds are alike."""
    seats, after = tap.book.every_evening[evening_id].seats.order, tuple[str, ...]()
    for _ in range(rounds):
        pack = rng.sample(ALL_CARDS[:52] * 3, 21 * len(seats) + 1)
        parts = (Part(one, "seen", Cards(tuple(pack[21 * seat : 21 * seat + 21]))) for seat, one in enumerate(seats))
        after = (tap.add("round", evening_id, Play(tuple(parts), rng.choice(seats), tiplu=pack[-1]), after),)


def book_file(evenings: int, rounds: int) -> str:
    device = Device()
    for _ in range(evenings):
        device.do(deal, device.start(" ".join(PLAYERS)), rounds)
    return files.of_book(device.book).decode()


def take_in(phone: BrowserPhone, content: str) -> tuple[float, str]:
    """The time, and the path of the book's newest evening."""
    phone.open("/backup")
    spent_ms, address = phone.page.evaluate(_CLOCK, [None, "#import", content])
    return spent_ms, "/t/{}/".format(address.split("/t/")[1].split("/")[0])


def score_ms(phone: BrowserPhone, table: str) -> float:
    phone.open(table)
    phone.start_round(None, "Asha")
    phone.type_maal("Asha", rng.randrange(30))
    for name in PLAYERS[1:]:
        phone.set_status(name, "unseen")
    return phone.page.evaluate(_CLOCK, [None, "#score"])[0]


def edit_ms(phone: BrowserPhone, table: str) -> float:
    """Of the first round, so that every other one lies after it."""
    phone.open(f"{table}rounds/1")
    phone.tap("#edit button")
    expect(phone("#seats")).to_be_visible()
    phone.set_winner(phone("#seats [data-player]:not([data-won])").first.get_attribute("data-player"))
    return phone.page.evaluate(_CLOCK, [None, "#score"])[0]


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
            phone.open("/count/0/rules")
            phone.page.evaluate(_CLOCK, ["/manifest.webmanifest", None])  # starts the app, and touches no rounds
            return phone.page.evaluate(_CLOCK, [path, None])[0]

    with restarted() as phone:
        alone, book = (take_in(phone, book_file(evenings, 20))[1] for evenings in (1, 50))
    openings = [(first_opening_ms(alone), first_opening_ms(book + "book")) for _ in range(REPEATS)]
    met = [report("opening a book of 50, over one evening", openings, 3)]
    with restarted() as phone:
        short, long = (take_in(phone, book_file(1, rounds))[1] for rounds in (SHORT, LONG))
        for name, timed in (("scoring", score_ms), ("editing", edit_ms)):
            pairs = [(timed(phone, short), timed(phone, long)) for _ in range(REPEATS)]
            met.append(report(f"{name} a round of {LONG}, over one of {SHORT}", pairs, 2))
        few, many = ([book_file(evenings, ROUNDS_AN_EVENING) for _ in range(3)] for evenings in (FEW, MANY))
        pairs = [(take_in(phone, small)[0], take_in(phone, large)[0]) for small, large in zip(few, many, strict=True)]
        return [*met, report(f"taking in {MANY} evenings, over {FEW}", pairs, 12)]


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
