"""Measures the grouping into piles on its own, from outlines with errors like the reader's."""

import argparse
import time
from collections import Counter
from collections.abc import Sequence

import numpy as np

from benchmarks.carpet_layouts import STYLES, Style, in_view, lay_out
from vision.arrays import Floats
from vision.reader.piles.grouping import group
from vision.training.scenes.assets import Assets
from vision.training.scenes.composition import Laid
from vision.training.scenes.printing import BACK, Deck
from vision.training.scenes.rng import Rng


def _as_read(rng: Rng, laid: Laid) -> Floats:
    """The top left corner is right, and the others are guessed from it."""
    corners = laid.outline @ (1, 1j)
    wider, longer = (corners[1] - corners[0]) * rng.gauss(0, 0.05), (corners[3] - corners[0]) * rng.gauss(0, 0.04)
    stretched = corners + np.array([0, wider, wider + longer, longer])
    guessed = corners[0] + (stretched - corners[0]) * np.exp(1j * rng.gauss(0, 0.03))
    return np.column_stack([guessed.real, guessed.imag])


def _showing(rng: Rng, middle: list[Laid]) -> list[Laid]:
    """The top discard, and about half of those that stick out from under it."""
    *under, top = (laid for laid in middle if laid.card != BACK)
    length = np.linalg.norm(top.outline[3] - top.outline[0])
    peeping = (laid for laid in under if np.linalg.norm(laid.outline - top.outline, axis=1).mean() > 0.16 * length)
    return [*(laid for laid in peeping if rng.odds(0.5)), top]


def outlines_and_seats(seed: str, style: Style) -> tuple[Floats, list[int | None]]:
    rng = Rng(seed)
    carpet = in_view(rng, lay_out(rng, Deck(rng, Assets()), style), style, (4000, 3000))
    cards: list[tuple[Laid, int | None]] = [(laid, seat) for seat, hand in enumerate(carpet.hands) for laid in hand]
    cards += [(laid, None) for laid in _showing(rng, carpet.middle) if rng.odds(0.9)]
    return np.array([_as_read(rng, laid) for laid, _ in cards]), [seat for _, seat in cards]


def hands_of(piles: Sequence[int | None]) -> set[frozenset[int]]:
    return {frozenset(at for at, pile in enumerate(piles) if pile == each) for each in set(piles) - {None}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200, help="of each style")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name, style in STYLES.items():
        tally, seconds = Counter[str](), 0.0
        for number in range(arguments.count):
            outlines, seats = outlines_and_seats(f"{arguments.seed}/{name}/{number}", style)
            start = time.process_time()
            grouping = group(outlines)
            seconds += time.process_time() - start
            right, unsure = hands_of(grouping.piles) == hands_of(seats), bool(grouping.doubts)
            tally.update({"exact": right, "unsure": unsure, "sure but wrong": not right and not unsure})
        shares = "  ".join(f"{key} {times / arguments.count:6.1%}" for key, times in tally.items())
        print(f"{name:8} {shares}  {seconds / arguments.count * 1000:.0f} ms")


if __name__ == "__main__":
    main()
