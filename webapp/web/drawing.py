"""Geometry for the pictures that the templates draw in SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from vision.results import Point, Quad
from webapp.records.hand import HandPhoto

CHART_WIDTH, CHART_HEIGHT = 312, 170
_LEFT, _RIGHT, _MARGIN = 40, 246, 10
_LABEL_HEIGHT = 14
MOST_STEPS = 30
_LABEL_UNITS_ACROSS = 360
_LABEL_REACH = 13


@dataclass(frozen=True)
class Frame:
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class ChartLine:
    name: str
    points: str
    label_y: float


@dataclass(frozen=True)
class Chart:
    lines: list[ChartLine]
    grid: dict[int, float]
    """Heights, by the total that they mark."""

    height: float
    width: float = CHART_WIDTH
    left: float = _LEFT
    right: float = _RIGHT


def chart(totals: Mapping[str, Sequence[int]]) -> Chart:
    """One line for each player, from their total before the first round to their total now."""
    height = max(CHART_HEIGHT, _LABEL_HEIGHT * len(totals) + 2 * _MARGIN)
    low = min(-1, *(min(series) for series in totals.values()))
    high = max(1, *(max(series) for series in totals.values()))

    def y(total: int) -> float:
        return round(_MARGIN + (high - total) / (high - low) * (height - 2 * _MARGIN), 1)

    names = sorted(totals, key=lambda name: -totals[name][-1])
    labels = _spread([y(totals[name][-1]) for name in names], height - _MARGIN)
    lines = []
    for name, label_y in zip(names, labels, strict=True):
        last = len(totals[name]) - 1
        steps = [*range(0, last, math.ceil(last / MOST_STEPS)), last]
        points = " ".join(f"{_LEFT + (_RIGHT - _LEFT) * step / last:.1f},{y(totals[name][step])}" for step in steps)
        lines.append(ChartLine(name, points, label_y))
    marks = [total for total in (high, low) if abs(y(total) - y(0)) > _LABEL_HEIGHT]
    return Chart(lines, {total: y(total) for total in (0, *marks)}, height)


def polygon(quad: Quad, photo: HandPhoto) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in _in_pixels(quad, photo))


def frame(photo: HandPhoto, outlines: Sequence[Quad]) -> Frame:
    """The part of a photo that holds these outlines; with none, all of it."""
    if not outlines:
        return Frame(0, 0, photo.width, photo.height)
    xs, ys = zip(*(point for quad in outlines for point in _in_pixels(quad, photo)), strict=True)
    margin = max(photo.width, photo.height) * 0.03
    left, top = max(0, min(xs) - margin), max(0, min(ys) - margin)
    right, bottom = min(photo.width, max(xs) + margin), min(photo.height, max(ys) + margin)
    return Frame(round(left), round(top), round(right - left), round(bottom - top))


def below(corner: Quad, photo: HandPhoto, view: Frame) -> str:
    """The transform that puts a label on its card without hiding the index, at one size on any screen."""
    (top_x, top_y), (bottom_x, bottom_y) = _axis(corner, photo)
    scale = max(view.width, view.height) / _LABEL_UNITS_ACROSS
    reach = _LABEL_REACH * scale / (math.hypot(bottom_x - top_x, bottom_y - top_y) or 1)
    x, y = bottom_x + (bottom_x - top_x) * reach, bottom_y + (bottom_y - top_y) * reach
    return f"translate({x:.0f} {y:.0f}) scale({scale:.2f})"


def upright(corner: Quad, photo: HandPhoto) -> str:
    """The transform that stands a corner index upright at the origin, 100 units tall."""
    (top_x, top_y), (bottom_x, bottom_y) = _axis(corner, photo)
    length = math.hypot(bottom_x - top_x, bottom_y - top_y) or 1
    angle = math.degrees(math.atan2(bottom_x - top_x, bottom_y - top_y))
    centre_x, centre_y = (top_x + bottom_x) / 2, (top_y + bottom_y) / 2
    return f"scale({100 / length:.4f}) rotate({angle:.1f}) translate({-centre_x:.1f} {-centre_y:.1f})"


def _in_pixels(quad: Quad, photo: HandPhoto) -> list[Point]:
    return [(x * photo.width, y * photo.height) for x, y in quad]


def _axis(quad: Quad, photo: HandPhoto) -> tuple[Point, Point]:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = _in_pixels(quad, photo)
    return ((ax + bx) / 2, (ay + by) / 2), ((cx + dx) / 2, (cy + dy) / 2)


def _spread(heights: list[float], lowest: float) -> list[float]:
    """Push labels, given from the top down, apart until none overlaps."""
    spread: list[float] = []
    for place, height in enumerate(heights):
        room_below = (len(heights) - place - 1) * _LABEL_HEIGHT
        clear_above = max(height, spread[-1] + _LABEL_HEIGHT) if spread else height
        spread.append(round(min(clear_above, lowest - room_below), 1))
    return spread
