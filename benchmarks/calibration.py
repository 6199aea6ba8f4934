"""Compares the reader's confidence with the truth: for each set, how many cards in each band were right."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from vision import CardReader, open_photo
from vision.labels import load_cases

BANDS = {"0.99 or more": 0.99, "0.95 to 0.99": 0.95, "0.8 to 0.95": 0.8, "Under 0.8": 0}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--models", type=Path)
    arguments = parser.parse_args()
    reader, sets = CardReader(arguments.models), defaultdict[str, Counter[tuple[str, bool]]](Counter)
    for case in load_cases(arguments.labels):
        left = case.cards + case.optional
        # Of more copies than there are, the least confident count as the wrong ones.
        for card in sorted(reader.read(open_photo(case.photo), case.expect).cards, key=lambda card: -card.confidence):
            band = next(name for name, least in BANDS.items() if card.confidence >= least)
            sets[case.set][band, left[card.card] > 0] += 1
            left[card.card] -= 1
    print("Set", *BANDS, sep=" | ")
    for name, counts in sets.items():
        print(name, *(f"{counts[b, True]:,} of {counts[b, True] + counts[b, False]:,}" for b in BANDS), sep=" | ")


if __name__ == "__main__":
    main()
