"""How long the family's links are, and how long the packet's reader takes over good and hostile packets.

    python -m benchmarks.links [--seeds N] [--fuzz N]

Times are this process's CPU time. It exits with status 1 if a typed evening or week misses its limit.
"""

import argparse
import random
import statistics
import sys
import time
from contextlib import suppress
from unittest import mock

from tests.webapp.book.test_packet import fuzz
from tests.webapp.week import NAMES, played
from webapp.book import coding, packet
from webapp.book.changes import Change
from webapp.book.refusal import Refused
from webapp.exchange.family_link import MOST_IN_LINK, MOST_IN_QR_CODE, Maker

SITE = "https://thapa-family.github.io/marriage-scorer/"
KEYS = random.Random(0).randbytes(49)
"""As many as a site with relays puts in."""
BOOKS = {
    "Typed, 30 rounds": ((1, 30, False), 900),
    "Typed, 7 evenings of 25": ((7, 25, False), MOST_IN_LINK),
    "Photographed, 15 rounds": ((1, 15, True), None),
    "Photographed, 30 rounds": ((1, 30, True), None),
    "Photographed, 7 evenings of 25": ((7, 25, True), None),
}


def lengths(seeds: int) -> bool:
    print("| Book | Packet | Whole link | Evenings in the message | In the QR code | Packing | Reading |")
    met = True
    for name, ((evenings, rounds, photographed), limit) in BOOKS.items():
        rows = []
        for seed in range(seeds):
            book = played(evenings, rounds, photographed, seed)
            maker = Maker(SITE, book, book.evenings[-1], 29_876_000, NAMES[0], KEYS)
            start = time.process_time()
            packed = packet.pack(book.changes.values())
            middle = time.process_time()
            packet.unpack(packed)
            times = [round(1000 * (middle - start)), round(1000 * (time.process_time() - middle))]
            fitted = [maker.within(most).evenings for most in (MOST_IN_LINK, MOST_IN_QR_CODE)]
            rows.append([len(packed) * 4 // 3, len(maker.whole()), *fitted, *times])
        columns = list(zip(*rows, strict=True))
        spans = [f"{min(one):,}" + f" to {max(one):,}" * (min(one) < max(one)) for one in columns[:4]]
        print("|", " | ".join([name, *spans, *(f"{statistics.median(one):.0f} ms" for one in columns[4:])]), "|")
        met &= limit is None or max(columns[1]) <= limit
    return met


def swelling() -> None:
    for name, module, limit, count, text in (
        ("Too many changes", packet, "MOST_CHANGES", 50_000, "null"),
        ("100 MB of text", coding, "MOST_BYTES", 1, f'"{"a" * 100_000_000}"'),
        ("Too many numbers", coding, "MOST_BITS", 100, "[" + '"0a-01-1",' * 10_000 + "0]"),
    ):
        with (
            mock.patch.object(module, limit, 10**9),
            mock.patch.object(packet, "MOST_TEXT", 10**9),
            mock.patch.object(coding, "MOST_BITS", 10**9),
        ):
            packed = packet.pack(Change(f"0a-01-{place + 1}", "new", "", "", text) for place in range(count))
        start = time.process_time()
        with suppress(Refused):
            packet.unpack(packed)
            sys.exit(f"{name}: not refused")
        print(f"{name}, in {len(packed):,} bytes: refused in {1000 * (time.process_time() - start):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--fuzz", type=int, default=20_000)
    options = parser.parse_args()
    met = lengths(options.seeds)
    swelling()
    fuzz(options.fuzz)
    print(f"{options.fuzz:,} mangled packets: each was read or refused")
    sys.exit(not met)


if __name__ == "__main__":
    main()
