"""Six 12 MP photos arrive at once while twelve phones poll.

Run from the repository's root: python -m benchmarks.table_load
"""

import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

from tests.hand_photos import hand_jpeg
from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess
from tests.webapp.scripted import HANDS

PLAYERS = ("Asha", "Bikash", "Chandra", "Dipa", "Elina", "Gopal")
PHONES = 12
ROUNDS = 5
POLL_SECONDS = 2.0  # as in the page's script
MOST_MS, MOST_MB = 300, 1000


class Tally:
    def __init__(self) -> None:
        self.page_ms: list[float] = []
        self.photo_seconds: list[float] = []
        self.requests: list[bool] = []
        self.peak_mb = 0.0

    def fetch(self, phone: Phone, url: str) -> float:
        start = time.perf_counter()
        try:
            self.requests.append(phone.client.get(url).status_code == 200)
        except httpx.TransportError:
            self.requests.append(False)
        return (time.perf_counter() - start) * 1000


def poll(phone: Phone, page: str, delay: float, done: threading.Event, tally: Tally) -> None:
    """Unlike the script, this fetches the whole page on every poll, changed or not."""
    while not done.wait(delay):
        spent_ms = tally.fetch(phone, f"{phone.table}pulse")
        tally.page_ms.append(page_ms := tally.fetch(phone, page))
        delay = max(0, POLL_SECONDS - (spent_ms + page_ms) / 1000)


def upload(phone: Phone, name: str, photo: bytes, together: threading.Barrier, tally: Tally) -> None:
    form = phone.form(f"[data-player={name}] form[data-photo]", photo=("image.jpg", photo))
    together.wait()
    start = time.perf_counter()
    response = phone.client.post(form.action, data=form.data, files=form.files, follow_redirects=False)
    tally.photo_seconds.append(time.perf_counter() - start)
    tally.requests.append(response.status_code == 303)
    if response.has_redirect_location:
        tally.page_ms.append(tally.fetch(phone, response.headers["Location"]))


def watch_memory(pid: int, done: threading.Event, tally: Tally) -> None:
    server = psutil.Process(pid)
    while not done.wait(0.02):
        tally.peak_mb = max(tally.peak_mb, server.memory_info().rss / 1e6)


def play_round(phones: list[Phone], photos: list[bytes], pid: int, tally: Tally) -> None:
    leader = phones[0]
    leader.start_round()
    for phone in phones[1 : len(PLAYERS)]:
        phone.open(leader.round)
    done, together = threading.Event(), threading.Barrier(len(PLAYERS))
    with ThreadPoolExecutor(PHONES + len(PLAYERS) + 1) as pool:
        background = [pool.submit(watch_memory, pid, done, tally)]
        for place, phone in enumerate(phones):
            page = leader.round if place % 2 else leader.table
            background.append(pool.submit(poll, phone, page, POLL_SECONDS * place / PHONES, done, tally))
        try:
            list(pool.map(lambda *sender: upload(*sender, together, tally), phones, PLAYERS, photos))
        finally:
            done.set()
    for task in background:
        task.result()
    leader.open(leader.round)  # a page from before the others' photos may not discard them
    leader.tap("#discard")


def main() -> int:
    photos = [hand_jpeg(HANDS["marriage"].split(), seed, (4000, 3000)) for seed in range(len(PLAYERS))]
    tally = Tally()
    with tempfile.TemporaryDirectory() as folder, ServerProcess(Path(folder), real_reader=True) as server:
        leader = Phone.on_server(server.url).start_evening(PLAYERS)
        for _ in range(10):  # so that there are totals and a chart to draw
            leader.play_round(Asha=5)
        phones = [leader, *(Phone.on_server(server.url).join(leader) for _ in range(PHONES - 1))]
        for _ in range(ROUNDS):
            play_round(phones, photos, server.process.pid, tally)

    failed, slow_ms = tally.requests.count(False), statistics.quantiles(tally.page_ms, n=20)[-1]
    print(f"failed requests:        {failed} of {len(tally.requests)}")
    print(f"pages, median:          {statistics.median(tally.page_ms):.0f} ms ({len(tally.page_ms)} pages)")
    print(f"pages, 95th percentile: {slow_ms:.0f} ms (limit {MOST_MS})")
    print(f"server's peak memory:   {tally.peak_mb:.0f} MB (limit {MOST_MB})")
    print(f"longest photo wait:     {max(tally.photo_seconds):.1f} s")
    return int(failed > 0 or slow_ms >= MOST_MS or tally.peak_mb >= MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
