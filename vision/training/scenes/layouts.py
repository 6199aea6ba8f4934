"""Ways of putting cards on a table. Each gives matrices from card to table, in card heights, bottom card first."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from vision.arrays import Floats
from vision.training.scenes.camera import move
from vision.training.scenes.printing import Deck
from vision.training.scenes.rng import Rng

Layout = Callable[[Rng, Deck, int, float], list[Floats]]


def _index_clearance(deck: Deck) -> float:
    box = deck.index_box("AS")
    return box.x + box.half_width


def row(rng: Rng, deck: Deck, count: int, tightest: float) -> list[Floats]:
    """Overlapped sideways, at least `tightest` times the width of an index and its margin apart."""
    step = rng.log_uniform(_index_clearance(deck) * tightest, deck.width * 0.65)
    slope = rng.choice([0, 0, rng.gauss(0, 0.05)])
    wobble = rng.uniform(0.002, 0.02)
    return [
        move(i * step + rng.gauss(0, wobble / 3), i * slope + rng.gauss(0, wobble), rng.gauss(0, wobble))
        for i in range(count)
    ]


def column(rng: Rng, deck: Deck, count: int, tightest: float) -> list[Floats]:
    step = (deck.index_box("AS").bottom + 0.01) * rng.uniform(tightest, 1.7)
    return [move(rng.gauss(0, 0.015), i * step, rng.gauss(0, 0.02)) for i in range(count)]


def fan(rng: Rng, deck: Deck, count: int, tightest: float) -> list[Floats]:
    pivot_x, pivot_y = deck.width * rng.uniform(0.05, 0.5), rng.uniform(0.85, 1.7)
    step = _index_clearance(deck) * rng.uniform(tightest, 2) / (pivot_y - deck.index_box("AS").bottom)
    turns = (np.arange(count) - (count - 1) / 2 + rng.arrays.normal(0, 0.05, count)) * min(step, 3.2 / count)
    return [move(pivot_x, pivot_y, turn) @ move(-pivot_x, -pivot_y) for turn in turns]


def apart(rng: Rng, deck: Deck, count: int, tightest: float) -> list[Floats]:
    step = deck.width * rng.uniform(max(tightest, 1), 1.3)
    return [move(i * step, rng.gauss(0, 0.02), rng.gauss(0, 0.02)) for i in range(count)]


def _heap(rng: Rng, deck: Deck, count: int, _tightest: float) -> list[Floats]:
    spin, middle = rng.choice([0.3, 3]), move(-deck.width / 2, -0.5)
    return [move(rng.gauss(0, 0.5), rng.gauss(0, 0.5), rng.gauss(0, spin)) @ middle for _ in range(count)]


def centred(deck: Deck, places: list[Floats]) -> list[Floats]:
    x, y, _ = np.mean([place @ (deck.width / 2, 0.5, 1) for place in places], 0)
    return [move(-x, -y) @ place for place in places]


def crowded_table(rng: Rng, deck: Deck, reach: float) -> Iterator[Floats]:
    """Groups of every kind out to `reach` from the origin, covering each other here and there."""
    spacing = rng.uniform(1.35, 2.1)
    steps = np.arange(-math.ceil(reach / spacing), math.ceil(reach / spacing) + 1) * spacing
    spots = [(x, y) for x in steps + rng.uniform(-0.6, 0.6) for y in steps + rng.uniform(-0.6, 0.6)]
    rng.shuffle(spots)
    spin = rng.choice([0.08, 3])
    for x, y in spots:
        if math.hypot(x, y) < reach + 0.7:
            layout, most = rng.choices([(row, 6), (fan, 10), (column, 4), (apart, 2), (_heap, 4)], [3, 4, 1, 2, 2])[0]
            origin = move(x, y, rng.gauss(0, spin))
            for place in centred(deck, layout(rng, deck, rng.randint(most // 2, most), 0.8)):
                yield origin @ place
