"""Finds the outlines of cards that lie apart, without reading them.

No one threshold suits every cloth and light, so many are tried. A card need stand out in only one.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.arrays import Floats, Pixels

_SIDE = 1200
_ENOUGH_FINDS = 2
_LEAST_AREA = 0.0015
_ON_EDGE, _LEAST_SUPPORT = 1.6, 0.72
_THREAD = np.ones((3, 3), np.uint8)
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def area(quad: Floats) -> float:
    return cv2.contourArea(quad.astype(np.float32))


def holds(quad: Floats, point: Floats) -> bool:
    return cv2.pointPolygonTest(quad.astype(np.float32), point.tolist(), False) > 0


def flattened(pixels: Pixels, quad: Floats, size: tuple[int, int]) -> Pixels:
    """The inside of the quad as a rectangle, its first corner at the top left."""
    matrix = cv2.getPerspectiveTransform(quad.astype(np.float32), (UNIT_SQUARE * size - 0.5).astype(np.float32))
    return cv2.warpPerspective(pixels, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _masks(picture: Pixels) -> Iterator[Pixels]:
    smooth = cv2.GaussianBlur(picture, (0, 0), 1)
    paleness = smooth.min(2)
    for level in np.geomspace(25, 245, 24):
        # Opening cuts the threads by which a card hangs on to pale patches of cloth.
        yield cv2.morphologyEx(cv2.threshold(paleness, level, 255, cv2.THRESH_BINARY)[1], cv2.MORPH_OPEN, _THREAD)
    # In logarithms an edge is as strong in shadow as in light.
    logs = cv2.LUT(smooth, (np.log1p(np.arange(256) / 16) * 90).astype(np.uint8))
    for strength in (8, 14, 24, 45, 90):
        edges = cv2.Canny(logs, strength / 2, strength, L2gradient=True)
        yield cv2.bitwise_not(cv2.dilate(edges, np.ones((2, 2), np.uint8)))
        yield cv2.bitwise_not(cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))
    # On a white cloth, all that parts a card from it is a thin line of shadow.
    grooves = cv2.morphologyEx(logs[..., 1], cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8))
    for depth in (2, 3, 5, 8):
        yield cv2.compare(grooves, np.full_like(grooves, depth), cv2.CMP_LT)


def _side(points: Floats, start: Floats, end: Floats) -> tuple[Floats, float]:
    """The line that a side's points follow, clear of the rounded corners, and the share of it that they cover."""
    length = float(np.linalg.norm(end - start))
    x, y = (end - start) / length
    along, off = (points - start) @ (x, y) / length, (points - start) @ (-y, x)
    near = (np.abs(along - 0.5) < 0.38) & (np.abs(off) < 0.09 * length)
    if near.sum() < 8:
        return np.zeros(3), 0
    near_points, near_along = points[near], along[near]
    on_line = np.abs(off[near] - np.median(off[near])) < 0.05 * length
    for _ in range(2):
        if on_line.sum() < 4:
            return np.zeros(3), 0
        dx, dy, x0, y0 = cv2.fitLine(near_points[on_line], cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
        gaps = np.abs(near_points @ (-dy, dx) + dy * x0 - dx * y0)
        on_line = gaps < _ON_EDGE + length / 250
    covered = set(((near_along[on_line] - 0.12) / 0.76 * 12).astype(int).tolist())
    return np.array([-dy, dx, dy * x0 - dx * y0]), len(covered) / 12


def _quad(contour: Floats) -> Floats | None:
    """Four corners, clockwise, if the contour follows four straight sides."""
    hull = cv2.convexHull(contour)
    rough = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    if len(rough) != 4 or cv2.contourArea(hull) > 1.3 * area(rough):
        return None
    points, lines = contour[::2, 0].astype(np.float32), []
    for at in range(4):
        line, support = _side(points, rough[at - 1], rough[at])
        if support < _LEAST_SUPPORT:
            return None
        lines.append(line)
    meetings = np.cross(lines, lines[1:] + lines[:1])
    if np.abs(meetings[:, 2]).min() < 0.6:
        return None
    quad = meetings[:, :2] / meetings[:, 2:]
    sides = np.linalg.norm(quad - np.roll(quad, 1, 0), axis=1)
    fits = sides.min() > 0.38 * sides.max() and 0.93 < cv2.contourArea(hull) / area(quad) < 1.06
    return quad if fits else None


def _candidates(picture: Pixels, largest: float) -> Iterator[Floats]:
    """`largest` is the share of the picture that one card may fill."""
    height, width = picture.shape[:2]
    boxes = np.empty((0, 4))
    for mask in _masks(picture):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if len(contour) < 110:
                continue
            x, y, w, h = box = cv2.boundingRect(contour)
            whole = x > 0 and y > 0 and x + w < width and y + h < height
            if not whole or not _LEAST_AREA < w * h / mask.size < largest * 2:
                continue
            known = (np.abs(boxes - box).max(1) <= 3).sum() >= _ENOUGH_FINDS
            if not known and (quad := _quad(contour)) is not None and area(quad) < largest * mask.size:
                boxes = np.vstack([boxes, box])
                yield quad


def _is_printed_paper(picture: Pixels, quad: Floats) -> bool:
    """Pale round its rim and with ink inside, as a square of a chequered cloth is not."""
    face = flattened(picture, quad, (64, 64)).min(2).astype(np.float32) + 1
    paper = cv2.dilate(face, np.ones((15, 15), np.uint8))
    shade = face / paper
    rim = np.concatenate([shade[2], shade[-3], shade[:, 2], shade[:, -3]])
    return bool(np.median(rim) > 0.8 and (shade[3:-3, 3:-3] < 0.72).mean() > 0.004)


def _surrounds(quad: Floats, other: Floats) -> bool:
    return holds(quad, (other[0] + other[2]) / 2)


def _outermost(found: list[Floats]) -> list[Floats]:
    """One outline for each card: the middling one of those found for its edge, and never a frame printed inside it."""
    quads, outlines = sorted(found, key=area, reverse=True), []
    while quads:
        outer, quads = quads[0], quads[1:]
        inner = [quad for quad in quads if _surrounds(outer, quad)]
        halves = [quad for quad in inner if area(quad) > 0.3 * area(outer) and not _surrounds(quad, outer)]
        if len(halves) > 1 and any(not _surrounds(halves[0], quad) for quad in halves):
            continue  # two cards that ran together at one threshold
        alike = [outer, *(quad for quad in inner if area(quad) > 0.88 * area(outer))]
        outlines.append(alike[len(alike) // 2])
        quads = [quad for quad in quads if not _surrounds(outer, quad)]
    return outlines


def card_outlines(pixels: Pixels, fewest: int) -> list[Floats]:
    """Clockwise quads, in a photo that should hold at least `fewest` cards."""
    zoom = min(_SIDE / max(pixels.shape[:2]), 1)
    if min(pixels.shape[:2]) * zoom < 32:
        return []
    picture = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    found = [each for each in _candidates(picture, min(1.3 / fewest, 0.9)) if _is_printed_paper(picture, each)]
    return [(quad + 0.5) / zoom - 0.5 for quad in _outermost(found)]
