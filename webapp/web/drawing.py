"""Geometry for what the templates draw on a photo."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.results import Point, Quad
from webapp.records.hand import HandPhoto

_LABEL_UNITS_ACROSS = 360
_LABEL_REACH = 13


@dataclass(frozen=True)
class Frame:
    left: int
    top: int
    width: int
    height: int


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
