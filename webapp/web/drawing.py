"""Geometry for what the templates draw on a photo."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vision.results import Point, Quad
from webapp.entry.hand import HandPhoto, HeldCard

_LABEL_UNITS_ACROSS = 360
_LABEL_REACH = 13
_LABELS_ACROSS = 22
_AROUND = 1.2
"""How much of their surroundings a few cards are shown with, in card lengths."""


@dataclass(frozen=True)
class Frame:
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Outline:
    points: str
    x: int
    y: int


def polygon(quad: Quad, photo: HandPhoto) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in _in_pixels(quad, photo))


def frame(photo: HandPhoto, outlines: Sequence[Quad]) -> Frame:
    """The part of a photo that holds these outlines; with none, all of it."""
    points = [point for quad in outlines for point in _in_pixels(quad, photo)]
    return _holding(points, max(photo.width, photo.height) * 0.03, photo)


def around(cards: Sequence[HeldCard], photo: HandPhoto, *, closely: bool = False) -> Frame:
    """The part of the photo that holds these cards and what lies next to them; with none, all of it."""
    points = _corners(cards, photo)
    return _holding(points, (0.1 if closely else _AROUND) * math.dist(points[0], points[3]) + 1 if points else 0, photo)


def outline(cards: Sequence[HeldCard], photo: HandPhoto) -> Outline | None:
    """The convex hull of those of the cards that are in this photo, and its middle."""
    if not (points := sorted(_corners(cards, photo))):
        return None
    hull = " ".join(f"{x:.0f},{y:.0f}" for x, y in _half_hull(points) + _half_hull(reversed(points)))
    x, y = (round((min(along) + max(along)) / 2) for along in zip(*points, strict=True))
    return Outline(hull, x, y)


def label_size(view: Frame) -> int:
    """About the same on the screen whatever is in view, where the picture is half as wide again as it is tall."""
    return round(max(view.width, view.height * 1.5) / _LABELS_ACROSS)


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


def _holding(points: Sequence[Point], margin: float, photo: HandPhoto) -> Frame:
    xs, ys = zip(*(points or [(0, 0), (photo.width, photo.height)]), strict=True)
    left, top = max(0, min(xs) - margin), max(0, min(ys) - margin)
    right, bottom = min(photo.width, max(xs) + margin), min(photo.height, max(ys) + margin)
    return Frame(round(left), round(top), round(right - left), round(bottom - top))


def _corners(cards: Iterable[HeldCard], photo: HandPhoto) -> list[Point]:
    seen = (held.sighting for held in cards if held.sighting and held.sighting.photo_id == photo.id)
    return [(x * photo.width, y * photo.height) for sighting in seen for x, y in sighting.outline]


def _half_hull(points: Iterable[Point]) -> list[Point]:
    hull: list[Point] = []
    for x, y in points:
        while len(hull) > 1:
            (ax, ay), (bx, by) = hull[-2:]
            if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                break
            hull.pop()
        hull.append((x, y))
    return hull[:-1]
