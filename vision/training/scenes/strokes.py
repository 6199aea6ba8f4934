"""Ranks drawn from pen strokes, for the shapes that card makers use and typefaces lack."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.training.scenes.rng import Rng

Point = tuple[float, float]
Stroke = list[Point]
_HEIGHT = 96


def curve(*controls: Point) -> Stroke:
    """Points along a Bézier curve."""
    along = np.linspace(0, 1, 14)[:, None, None]
    points: Floats = np.array([controls])
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - along) + points[:, 1:] * along
    return [(x, y) for x, y in points[:, 0]]


class Pen:
    """One deck's handwriting. Shapes are given in a unit box, y downwards, angles clockwise from the right."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._squareness = rng.uniform(1.9, 3.4)
        self._serif = rng.uniform(0.12, 0.26) if rng.odds(0.75) else 0.0
        self._stem = round(rng.log_uniform(6, 17))
        self._hairline = max(4, round(self._stem * rng.choice([1, 1, 0.85, 0.6, 0.4])))
        self._nib = rng.choice([cv2.MORPH_RECT, cv2.MORPH_ELLIPSE])

    def draw(self, rank: str, aspect: float) -> Pixels:
        shapes: dict[str, Callable[[], list[Stroke]]] = {
            "A": self._ace, "2": self._two, "3": self._three, "4": self._four, "5": self._five, "6": self._six,
            "7": self._seven, "8": self._eight, "9": self._nine, "10": self._ten, "J": self._jack,
            "Q": self._queen, "K": self._king,
        }  # fmt: skip
        mask = np.zeros((_HEIGHT * 2, _HEIGHT * 3), np.uint8)
        size = max(aspect * (_HEIGHT + self._hairline) - self._stem, 26), _HEIGHT
        lines = [np.round(np.array(stroke) * size + (60, 30)).astype(np.int32) for stroke in shapes[rank]() if stroke]
        cv2.polylines(mask, lines, False, (255,))
        return cv2.dilate(mask, cv2.getStructuringElement(self._nib, (self._stem, self._hairline)))

    def _arc(self, centre: Point, radii: Point, start: float = 0, end: float = 360) -> Stroke:
        angles = np.radians(np.linspace(start, end, 40))
        unit = np.stack([np.cos(angles), np.sin(angles)], 1)
        return [(x, y) for x, y in np.sign(unit) * np.abs(unit) ** (2 / self._squareness) * radii + centre]

    def _feet(self, *points: Point) -> list[Stroke]:
        return [[(x - self._serif, y), (x + self._serif, y)] for x, y in points if self._serif]

    def _spur(self, x: float, y: float, direction: int) -> Stroke:
        return [(x, y), (x, y + direction * self._serif * 0.7)] if self._rng.odds(0.8) else []

    def _ace(self) -> list[Stroke]:
        pick, feet = self._rng.uniform, self._feet((0.05, 1), (0.95, 1))
        bar, apex = pick(0.58, 0.78), self._rng.choice([0, 0, 0.06, pick(0.06, 0.22)])
        if self._rng.odds(0.08):  # an arch
            arch = self._arc((0.5, 0.33), (0.45, 0.33), 180, 360)
            return [[(0.05, 1), *arch, (0.95, 1)], [(0.05, bar - 0.08), (0.95, bar - 0.08)], *feet]
        legs, reach = [(0.05, 1.0), (0.5 - apex, 0.0), (0.5 + apex, 0.0), (0.95, 1.0)], apex + bar * (0.45 - apex)
        cap = [(pick(0.1, 0.3), 0.0), (self._rng.choice([0.5, 0.75]), 0.0)] if self._rng.odds(0.2) else []
        dip = pick(0.06, 0.14) if self._rng.odds(0.08) else 0
        return [legs, cap, [(0.5 - reach, bar), (0.5, bar + dip), (0.5 + reach, bar)], *feet]

    def _two(self) -> list[Stroke]:
        pick = self._rng.uniform
        head = self._arc((0.5, 0.25), (0.48, 0.25), pick(150, 195), 370)
        neck = curve(head[-1], (0.95, pick(0.45, 0.6)), (pick(0, 0.3), pick(0.55, 0.8)), (0, 1))
        return [[*head, *neck, (1, 1)], self._spur(1, 1, -1)]

    def _three(self) -> list[Stroke]:
        pick = self._rng.uniform
        if self._rng.odds(0.7):
            waist = pick(0.34, 0.44)
            bowl = self._arc((0.5, (1 + waist) / 2), (0.5, (1 - waist) / 2), -95, pick(140, 180))
            return [[(0.05, 0), (0.95, 0), (pick(0.25, 0.45), waist + 0.02), *bowl], self._spur(0.05, 0, 1)]
        head = self._arc((0.5, 0.23), (0.44, 0.23), pick(180, 215), 455)
        return [head, self._arc((0.5, 0.73), (0.5, 0.27), -95, pick(145, 180))]

    def _four(self) -> list[Stroke]:
        stem, bar = self._rng.uniform(0.68, 0.82), self._rng.uniform(0.62, 0.76)
        peak = stem if self._rng.odds(0.9) else 0.3
        return [[(stem, 0), (stem, 1)], [(peak, 0), (-0.05, bar), (1.05, bar)], *self._feet((stem, 1))]

    def _five(self) -> list[Stroke]:
        pick = self._rng.uniform
        waist = pick(0.3, 0.42)
        if self._rng.odds(0.45):  # old style: a leaning stem, and a bowl that sweeps down from its foot
            head, foot = pick(0.25, 0.45), (pick(0.02, 0.2), waist - pick(0, 0.1))
            flag = curve((pick(0.85, 1), -pick(0, 0.05)), (0.75, pick(0, 0.05)), (head, 0))
            sweep = curve(foot, (pick(1, 1.25), foot[1]), (pick(1.1, 1.4), pick(1.05, 1.2)), (0, pick(0.9, 1)))
            return [[*flag, *sweep]]
        bowl = self._arc((0.5, (1 + waist) / 2), (0.5, (1 - waist) / 2), -150, pick(140, 175))
        return [[(0.9, 0), (bowl[0][0] + pick(0, 0.1), 0), *bowl]]

    def _six(self) -> list[Stroke]:
        pick = self._rng.uniform
        radius = pick(0.28, 0.35)
        if self._rng.odds(0.55):
            stem = [(0.0, 1 - radius), *self._arc((0.5, 0.33), (0.5, 0.33), 180, pick(295, 340))]
        else:
            stem = curve((0, 1 - radius), (0, pick(0.25, 0.45)), (pick(0.2, 0.4), pick(0, 0.15)), (pick(0.6, 0.85), 0))
        return [self._arc((0.5, 1 - radius), (0.5, radius)), stem]

    def _seven(self) -> list[Stroke]:
        foot = self._rng.uniform(0.2, 0.45)
        leg = curve((1, 0), (self._rng.uniform(foot, 0.7), 0.5), (foot, 1))
        if self._rng.odds(0.3):  # a leg that bows out to the left and ends upright
            leg = curve((1, 0), (self._rng.uniform(0.6, 0.9), 0.25), (foot, 0.45), (foot, 1))
        x, y = leg[len(leg) // 2]
        bar = [(x - 0.3, y), (x + 0.3, y)] if self._rng.odds(0.08) else []
        return [[(0, 0), *leg], bar, self._spur(0, 0, 1), *(self._feet((foot, 1)) if self._rng.odds(0.25) else [])]

    def _eight(self) -> list[Stroke]:
        waist = self._rng.uniform(0.42, 0.49)
        head = self._arc((0.5, waist / 2), (self._rng.uniform(0.38, 0.48), waist / 2))
        return [head, self._arc((0.5, (1 + waist) / 2), (0.5, (1 - waist) / 2))]

    def _nine(self) -> list[Stroke]:
        return [[(1 - x, 1 - y) for x, y in stroke] for stroke in self._six()]

    def _ten(self) -> list[Stroke]:
        pick = self._rng.uniform
        left, radius = pick(0.14, 0.45) + self._stem / 120, pick(0.22, 0.48)
        flag = [(0.0, 0.0), (-pick(0.1, 0.24), pick(0.03, 0.22))] if self._rng.odds(0.25) else []
        serifs = [[(-0.13, y), (0.13, y)] for y in ([1.0] if flag else [0.0, 1.0])] if self._rng.odds(0.25) else []
        half = pick(0.38, 0.5) if self._rng.odds(0.08) else 0.5
        return [[(0, 0), (0, 1)], flag, *serifs, self._arc((left + radius, 0.5), (radius, half))]

    def _jack(self) -> list[Stroke]:
        pick = self._rng.uniform
        stem, hook, bar = pick(0.55, 0.9), pick(0.14, 0.32), pick(0.2, 0.42)
        # The hook stops early in many sans-serifs, and curls back in old-style faces.
        sweep = self._rng.choices([pick(155, 200), pick(100, 140), pick(200, 260)], [70, 15, 15])[0]
        tail = self._arc((stem / 2, 1 - hook), (stem / 2, hook), 0, sweep)
        ball = self._arc((tail[-1][0] + 0.05, tail[-1][1]), (0.07, 0.04)) if self._rng.odds(0.15) else []
        top = [(stem - bar, 0.0), (stem + min(bar, 0.3), 0.0)] if self._serif else []
        return [[(stem, 0), *tail], ball, [(pick(0, 0.35), 0), (stem, 0)] if self._rng.odds(0.12) else top]

    def _queen(self) -> list[Stroke]:
        pick = self._rng.uniform
        level, wave, foot = pick(0.56, 0.86), self._rng.choice([0, 0, pick(0, 0.25)]), pick(0.8, 0.9)
        if self._rng.odds(0.4):  # an O with a bar, which is much like a nine
            left, right, end = self._rng.choice([0, -pick(0.05, 0.3)]), pick(1.1, 1.35), level + pick(-0.03, 0.1)
            bar = curve((left, level), (0.35, level - wave), (0.7, end + wave), (right, end))
            return [self._arc((0.5, 0.5), (0.5, 0.5)), bar]
        if self._rng.odds(0.12):  # a short bowl that stands on its tail
            tail = curve((pick(-0.1, 0.3), pick(foot, 1)), (0.5, foot - wave), (0.7, 1 + wave), (1.1, pick(0.9, 1)))
            return [self._arc((0.5, foot / 2), (0.5, foot / 2)), tail]
        tail = self._rng.choice([
            [(pick(0.3, 0.6), pick(0.5, 0.78)), (pick(0.95, 1.2), pick(0.92, 1.1))],
            curve((pick(-0.15, 0.1), pick(0.7, 0.8)), (0.7, pick(0.45, 0.65)), (0.6, 1.1), (1.15, pick(0.95, 1.08))),
            curve((0.1, 0.82), (0.6, 0.5), (0.65, 1.25), (1.1, 1.1)),
            curve((0.45, pick(0.8, 1)), (0.55, 1.2), (1.05, 1.12)),
            curve((-0.2, pick(0.62, 0.72)), (0.55, pick(0.55, 0.7)), (0.5, 1), (1.2, pick(0.92, 1.02))),
            self._rng.choice([[(0.5, 1.0), (pick(1.05, 1.3), 1.0)], [(0.5, pick(0.65, 0.85)), (0.55, 1.15)]]),
        ])  # fmt: skip
        return [self._arc((0.5, 0.5), (0.5, 0.5)), tail]

    def _king(self) -> list[Stroke]:
        joint, branch = self._rng.uniform(0.5, 0.68), self._rng.uniform(0.1, 0.4)
        arms = [[(0.9, 0.0), (0.1, joint)], [(0.1 + 0.8 * branch, joint * (1 - branch)), (0.95, 1.0)]]
        return [[(0.1, 0), (0.1, 1)], *arms, *self._feet((0.1, 0), (0.1, 1), (0.9, 0), (0.95, 1))]
