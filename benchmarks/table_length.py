"""How the time to open an evening grows with its rounds.

Run from the repository's root: python -m benchmarks.table_length
"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from scoring import RANKS, SUITS
from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess

PLAYERS = ("Asha", "Bikash", "Chandra", "Dipa")
SHORT, LONG = 100, 1000
REPEATS = 7
MOST_TIMES = 11  # "about ten times"


def dealt_round(rng: random.Random) -> dict[str, object]:
    pack = rng.sample([rank + suit for rank in RANKS for suit in SUITS] * 3, 21 * len(PLAYERS) + 1)
    players = [
        {"name": name, "status": "seen", "cards": pack[21 * seat : 21 * seat + 21]} for seat, name in enumerate(PLAYERS)
    ]
    return {"round": {"tiplu": pack[-1], "winner": rng.choice(PLAYERS), "players": players}}


def imported(url: str, rounds: int) -> Phone:
    rng = random.Random(rounds)
    evening = {
        "format": "marriage-evening",
        "version": 1,
        "day": "2026-10-21",
        "rate": "1",
        "players": [{"name": name} for name in PLAYERS],
        "rules": {},
        "rounds": [dealt_round(rng) for _ in range(rounds)],
    }
    phone = Phone.on_server(url)
    phone.open("/")
    phone.tap("form[action$=import]", evening=("evening.json", json.dumps(evening).encode()))
    phone.table = phone.url
    return phone


def opening_ms(phone: Phone) -> float:
    start = time.perf_counter()
    phone.client.get(phone.table).raise_for_status()
    return (time.perf_counter() - start) * 1000


def first_and_second_opening_ms(phone: Phone) -> tuple[float, float]:
    phone.open(f"{phone.table}players")
    phone.tap("button[name=order]:not([disabled])")  # a change of seats makes the server forget the ledger
    return opening_ms(phone), opening_ms(phone)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ServerProcess(Path(folder)) as server:
        phones = {rounds: imported(server.url, rounds) for rounds in (SHORT, LONG)}
        runs = [{rounds: first_and_second_opening_ms(phones[rounds]) for rounds in phones} for _ in range(REPEATS)]
    ratios = []
    for which, label in enumerate(("scored from scratch", "opened again")):
        short, long = (statistics.median(run[rounds][which] for run in runs) for rounds in (SHORT, LONG))
        ratios.append(long / short)
        print(f"{label}: {SHORT} rounds {short:.0f} ms, {LONG} rounds {long:.0f} ms, {long / short:.1f} times")
    return int(max(ratios) > MOST_TIMES)


if __name__ == "__main__":
    sys.exit(main())
