"""Geometry for the chart of running totals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

MOST_STEPS = 30

_WIDTH, _HEIGHT = 312, 170
_LEFT, _RIGHT, _MARGIN, _AXIS = 44, 288, 10, 18
_LABEL_HEIGHT = 14
_MOST_TICKS = 6


@dataclass(frozen=True)
class ChartLine:
    person: str
    points: str
    label_y: float


@dataclass(frozen=True)
class Chart:
    """`lines` are by total. `grid` has heights by the total that they mark, and `ticks` places by round."""

    lines: list[ChartLine]
    grid: dict[int, float]
    ticks: dict[int, float]
    height: float
    width: float = _WIDTH
    left: float = _LEFT
    right: float = _RIGHT


def chart(running: Mapping[int, Mapping[str, int]]) -> Chart | None:
    """From the totals after each of some rounds, or evenings, starting with 0."""
    last = max(running)
    if not last:
        return None
    now = running[last]
    height = max(_HEIGHT, _LABEL_HEIGHT * len(now) + 2 * _MARGIN)
    every = [total for totals in running.values() for total in totals.values()]
    low, high = min(-1, *every), max(1, *every)

    def x(step: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * step / last, 1)

    def y(total: int) -> float:
        return round(_MARGIN + (high - total) / (high - low) * (height - 2 * _MARGIN), 1)

    names = sorted(now, key=lambda name: -now[name])
    labels = _spread([y(now[name]) for name in names], height - _MARGIN)
    lines = [
        ChartLine(name, " ".join(f"{x(step)},{y(then[name])}" for step, then in running.items()), label_y)
        for name, label_y in zip(names, labels, strict=True)
    ]
    marks = [total for total in (high, low) if abs(y(total) - y(0)) > _LABEL_HEIGHT]
    ticks = {step: x(step) for step in range(last, 0, -math.ceil(last / _MOST_TICKS))}
    return Chart(lines, {total: y(total) for total in (0, *marks)}, ticks, height + _AXIS)


def _spread(heights: list[float], lowest: float) -> list[float]:
    """Push labels, given from the top down, apart until none overlaps."""
    spread: list[float] = []
    for place, height in enumerate(heights):
        room_below = (len(heights) - place - 1) * _LABEL_HEIGHT
        clear_above = max(height, spread[-1] + _LABEL_HEIGHT) if spread else height
        spread.append(round(min(clear_above, lowest - room_below), 1))
    return spread
