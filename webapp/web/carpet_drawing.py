"""Geometry for the piles drawn over a photo of the carpet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vision.results import Point
from webapp.records.hand import HandPhoto, HeldCard
from webapp.web.drawing import Frame

_LABELS_ACROSS = 22
_AROUND = 1.2
"""How much of their surroundings a few cards are shown with, in card lengths."""


@dataclass(frozen=True)
class Outline:
    points: str
    x: int
    y: int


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


def outline(cards: Sequence[HeldCard], photo: HandPhoto) -> Outline | None:
    """The convex hull of those of the cards that are in this photo, and its middle."""
    if not (points := sorted(_corners(cards, photo))):
        return None
    hull = " ".join(f"{x:.0f},{y:.0f}" for x, y in _half_hull(points) + _half_hull(reversed(points)))
    x, y = (round((min(along) + max(along)) / 2) for along in zip(*points, strict=True))
    return Outline(hull, x, y)


def around(cards: Sequence[HeldCard], photo: HandPhoto) -> Frame:
    """The part of the photo that holds these cards and what lies next to them; with none, all of it."""
    if not (points := _corners(cards, photo)):
        return Frame(0, 0, photo.width, photo.height)
    margin = _AROUND * abs(complex(*points[3]) - complex(*points[0])) + 1
    xs, ys = zip(*points, strict=True)
    left, top = max(min(xs) - margin, 0), max(min(ys) - margin, 0)
    right, bottom = min(max(xs) + margin, photo.width), min(max(ys) + margin, photo.height)
    return Frame(round(left), round(top), round(right - left), round(bottom - top))


def label_size(view: Frame) -> int:
    """About the same on the screen whatever is in view, where the picture is half as wide again as it is tall."""
    return round(max(view.width, view.height * 1.5) / _LABELS_ACROSS)
