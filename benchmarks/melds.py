"""Times the meld search on 22-card hands, and hunts for the slowest.

    python benchmarks/melds.py [--seed N] [--climbs N] [--steps N]

Times are this process's CPU time, so that a busy machine disturbs them less.
"""

import argparse
import random
import statistics
import sys
import time
from collections import Counter

from scoring import ALL_CARDS, RANKS, SUITS, Card, arrange, is_wild

TIPLU = Card("7", "H")
SIZE = 22
LIMIT_MS = 50
DEALS = 500
REPEATS = 3
WILDS = [card for card in ALL_CARDS if is_wild(card, TIPLU)]


def milliseconds(hand: list[Card], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        arrange(hand, TIPLU)
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def shuffled_hand(rng: random.Random) -> list[Card]:
    return rng.sample(ALL_CARDS * 3, SIZE)


def crowded_hand(rng: random.Random) -> list[Card]:
    """Up to ten wilds among neighbouring cards, which meld in the most ways."""
    width = rng.randint(4, len(RANKS))
    start = rng.randrange(len(RANKS))
    ranks = (RANKS * 2)[start : start + width]
    block = [Card(rank, suit) for rank in ranks for suit in rng.sample(SUITS, rng.randint(2, 4))]
    plain = [card for card in block if not is_wild(card, TIPLU)]
    wilds = rng.sample(WILDS * 3, rng.randint(max(1, SIZE - 3 * len(plain)), 10))
    return wilds + rng.sample(plain * 3, SIZE - len(wilds))


def running_hand(rng: random.Random) -> list[Card]:
    """Three long runs, which give the most ways to choose the pure sequences, and a stray card."""
    runs = []
    for suit in rng.sample(SUITS, 3):
        start = rng.randrange(len(RANKS) - 6)
        runs += [Card(rank, suit) for rank in RANKS[start : start + 7]]
    return [*runs, rng.choice(ALL_CARDS)]


def climb(hand: list[Card], steps: int, rng: random.Random) -> list[Card]:
    """Changes one card at a time, keeping each change that slows the search."""
    slowest = milliseconds(hand)
    for _ in range(steps):
        changed = hand.copy()
        changed[rng.randrange(SIZE)] = rng.choice(ALL_CARDS)
        if max(Counter(changed).values()) <= 3 and (taken := milliseconds(changed)) > slowest:
            hand, slowest = changed, min(taken, milliseconds(changed))
    return hand


def report(title: str, hands: list[list[Card]]) -> list[tuple[float, list[Card]]]:
    timed = sorted(((milliseconds(hand, REPEATS), hand) for hand in hands), reverse=True)
    median = statistics.median(taken for taken, _ in timed)
    print(f"{title:10} {len(hands):4} hands  median {median:5.1f} ms  worst {timed[0][0]:5.1f} ms")
    return timed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--climbs", type=int, default=3, help="how many of each kind's slowest hands to make slower")
    parser.add_argument("--steps", type=int, default=300, help="changes tried on each")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    shuffled = report("shuffled", [shuffled_hand(rng) for _ in range(DEALS)])
    crowded = report("crowded", [crowded_hand(rng) for _ in range(DEALS)])
    running = report("long runs", [running_hand(rng) for _ in range(DEALS)])
    starts = [hand for timed in (shuffled, crowded, running) for _, hand in timed[: args.climbs]]
    climbed = report("climbed", [climb(hand, args.steps, rng) for hand in starts])
    worst, hand = max(shuffled[0], crowded[0], running[0], climbed[0])
    print(f"slowest, with tiplu {TIPLU}: {' '.join(map(str, sorted(hand)))}")
    return int(worst >= LIMIT_MS)


if __name__ == "__main__":
    sys.exit(main())
