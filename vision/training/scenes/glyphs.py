"""The marks that a deck prints, as masks cut close to the ink: ranks, suits, words and stars."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vision.arrays import Pixels
from vision.classes import RANKS
from vision.training.scenes.assets import Assets
from vision.training.scenes.rng import Rng
from vision.training.scenes.strokes import Pen, Stroke, curve

FOREIGN_RANKS = (
    *"BBBBDDDDVVRR11TFFCCGHLMNPPSUWXYZÞßÆ",
    *("11", "12", "13", "Bu", "Cv", "Ro", "Fa", "Hr", "Da", "Kr", "Kg", "Ob", "Un", "Re", "So", "As", "Vr", "Jn"),
    *("Kr", "Km", "Ku", "Ka", "Dm", "Bo"),
)
"""Other countries' letters and their like, the commonest repeated. The Swedish E and Kn are held out for tests."""


def trimmed(mask: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]


@lru_cache(maxsize=8192)
def typeset(text: str, font_file: Path | None) -> Pixels:
    font = ImageFont.truetype(font_file, 120) if font_file else ImageFont.load_default(120)
    canvas = Image.new("L", (140 * len(text) + 60, 220))
    ImageDraw.Draw(canvas).text((30, 20), text, 255, font)
    return trimmed(np.asarray(canvas)).copy()


class Lettering:
    """One deck's ranks: from a typeface, from strokes, or some of each."""

    def __init__(self, rng: Rng, assets: Assets) -> None:
        self._rng = rng
        self._font = rng.choice(assets.fonts) if assets.fonts else None
        self._pen = Pen(rng)
        self._stroked_share = rng.choice([0, 0, 0.3, 0.5, 1, 1])
        self._aspect = rng.uniform(0.42, 0.85)
        self._extra_weight = rng.choice([1, 1, 1, 3, 5])

    def letter(self, text: str) -> Pixels:
        return typeset(text, self._font)

    def _abbreviation(self, rank: str) -> Pixels:
        """A capital and a small letter, which is often squeezed to fit the corner."""
        pick, (first, second) = self._rng.uniform, map(self.letter, rank)
        height = min(round(len(second) * pick(0.65, 1.1)), len(first))
        second = cv2.resize(second, (round(second.shape[1] * pick(0.5, 1)), height), interpolation=cv2.INTER_AREA)
        return np.hstack([first, np.pad(second, ((len(first) - height, 0), (self._rng.randint(0, 8), 0)))])

    def _adapted(self, rank: str) -> Pixels:
        """Card makers build a Q from an O and a bar, and a 10 from an I and an O."""
        rng, ring = self._rng, self.letter("O")
        height, width = ring.shape
        if rank == "10":
            stem = cv2.resize(self.letter(rng.choice("Il")), (round(width * rng.uniform(0.2, 0.45)), height))
            return np.hstack([stem, np.pad(ring, ((0, 0), (rng.randint(2, 20), 0)))])
        ring, level = np.pad(ring, 30), 30 + height * rng.uniform(0.58, 0.82)
        left, right = 30 + width * rng.uniform(-0.2, 0.08), 30 + width * rng.uniform(1.05, 1.25)
        ends = np.array([(left, level), (right, level + rng.uniform(-2, 8))], np.int32)
        return trimmed(cv2.polylines(ring, [ends], False, (255,), rng.randint(5, 13)))

    def _fitted(self, rank: str, mask: Pixels) -> Pixels:
        mask = trimmed(cv2.dilate(np.pad(mask, 4), np.ones((self._extra_weight,) * 2, np.uint8)))
        height, width = mask.shape
        wide = len(rank) > 1 or rank in "AKQ" or (rank not in RANKS and self._rng.odds(0.5))
        widest = self._aspect * self._rng.uniform(1.1, 1.45) if wide else self._aspect
        return cv2.resize(mask, (round(min(width * 1.1, height * widest)), height), interpolation=cv2.INTER_AREA)

    def typed(self, rank: str) -> Pixels:
        return self._fitted(rank, self._abbreviation(rank) if rank[1:].islower() else self.letter(rank))

    def rank(self, rank: str) -> Pixels:
        stroked = self._rng.odds(self._stroked_share) or (rank == "10" and self._rng.odds(0.3))
        if stroked and rank in RANKS:
            return trimmed(self._pen.draw(rank, self._aspect))
        if rank in ("Q", "10") and self._rng.odds(0.25):
            return self._fitted(rank, self._adapted(rank))
        return self.typed(rank)


def _mirrored(right_half: Stroke) -> Stroke:
    return right_half + [(-x, y) for x, y in reversed(right_half)]


def _filled(*shapes: Stroke) -> Pixels:
    mask = np.zeros((160, 160), np.uint8)
    for shape in shapes:
        cv2.fillPoly(mask, [np.round(np.array(shape) * 120 + (80, 20)).astype(np.int32)], (255,), cv2.LINE_AA)
    return trimmed(mask)


def _heart(rng: Rng) -> Stroke:
    cleft, widest = rng.uniform(0.14, 0.3), rng.uniform(0.24, 0.34)
    lobe = curve((0, cleft), (rng.uniform(0.03, 0.12), -0.1), (0.5, -0.08), (0.5, widest))
    flank = curve((0.5, widest), (0.5, rng.uniform(0.48, 0.6)), (rng.uniform(0.08, 0.28), 0.72), (0, 1))
    return _mirrored(lobe + flank)


def _stalk(rng: Rng) -> Stroke:
    neck = rng.uniform(0.012, 0.045)
    return _mirrored(curve((neck, 0.5), (neck, rng.uniform(0.75, 0.98)), (rng.uniform(0.07, 0.26), 1)))


def _blade(rng: Rng) -> Stroke:
    """A spade without its stalk: from a plump heart, upside down, to a slim arrowhead with hollow flanks."""
    pick = rng.uniform
    bottom, slimness = pick(0.76, 0.93), rng.random()
    widest = bottom * (0.68 + 0.12 * slimness)
    shoulder, waist = (
        (0.5, widest - pick(0.18, 0.28) * (1 - slimness * 0.6)),
        (pick(0.06, 0.26), 0.23 + 0.15 * slimness),
    )
    lobe = curve((0.5, widest), (0.5, bottom + 0.07), (pick(0.03, 0.12), bottom + 0.08), (0, bottom - pick(0.08, 0.24)))
    return _mirrored(curve((0, 0), waist, shoulder, (0.5, widest)) + lobe)


def _club(rng: Rng) -> list[Stroke]:
    radius, row = rng.uniform(0.19, 0.245), rng.uniform(0.54, 0.61)
    angles = np.linspace(0, 2 * np.pi, 30)
    centres = [(0, radius), (radius - 0.5, row), (0.5 - radius, row)]
    leaves = [[(x + radius * np.cos(a), y + radius * np.sin(a)) for a in angles] for x, y in centres]
    web = rng.uniform(0.025, 0.09)
    twigs = [_mirrored([(web, 0.25), (web, 0.6)]), _mirrored([(0.25, row - web), (0.25, row + web * 0.6)])]
    return [*leaves, *twigs, _stalk(rng)]


def suit_masks(rng: Rng) -> dict[str, Pixels]:
    hollow = rng.uniform(-0.01, 0.07)
    edge = curve((0, 0), (0.25 - hollow, 0.25 + hollow), (0.5, 0.5))
    return {
        "S": _filled(_blade(rng), _stalk(rng)),
        "H": _filled(_heart(rng)),
        "D": _filled(_mirrored(edge + [(x, 1 - y) for x, y in reversed(edge)])),
        "C": _filled(*_club(rng)),
    }


def star_mask(rng: Rng) -> Pixels:
    points = rng.choice([5, 5, 5, 5, 4, 6, 8])
    turns, radii = np.arange(2 * points) * np.pi / points, [0.5, rng.uniform(0.17, 0.26)] * points
    star = _filled([(r * np.sin(turn), 0.5 - r * np.cos(turn)) for turn, r in zip(turns, radii, strict=True)])
    if points == 5 and rng.odds(0.5):
        return star
    ring = np.zeros((140, 140), np.uint8)
    cv2.circle(ring, (70, 70), 65, (255,), rng.choice([-1, -1, 5, 10]), cv2.LINE_AA)
    ring[10 : 10 + star.shape[0], 12 : 12 + star.shape[1]] ^= star
    return ring
