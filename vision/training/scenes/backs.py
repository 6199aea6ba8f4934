"""Invents the back of a deck: whole, card-shaped and without an index, yet no joker."""

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.training.scenes import artwork, cloths
from vision.training.scenes.assets import Assets
from vision.training.scenes.blank import Blank, Colour, cutout, inked, resized
from vision.training.scenes.rng import Rng

_WIDTH, _HEIGHT = 200, 290
_WHITE = (255, 255, 255)
_INKS = ((170, 30, 40), (200, 40, 45), (30, 60, 150), (30, 35, 90), (30, 110, 70), (40, 40, 40))


def _lattice(rng: Rng, ink: Colour) -> Pixels:
    y, x = np.mgrid[:_HEIGHT, :_WIDTH].astype(np.float32) / rng.log_uniform(1.3, 8)
    slope = rng.uniform(0.5, 1)
    first, second = (np.sin(x + y * slope), np.sin(x - y * slope)) if rng.odds(0.7) else (np.sin(x), np.sin(y))
    weave = rng.choice([first * second, np.minimum(first, second), (first + second) / 2])
    return inked((np.clip((weave - rng.uniform(-0.8, 0.3)) * 4, 0, 1) * 255).astype(np.uint8), ink)


def _filigree(rng: Rng, ink: Colour) -> Pixels:
    """Scrollwork, the same in each quarter."""
    cells = rng.randint(8, 40)
    lines = np.abs(cloths.blotches(rng, (cells, cells * 3 // 2), (_WIDTH // 2, _HEIGHT // 2))) > rng.uniform(0.15, 0.6)
    return inked(np.pad(lines * np.uint8(255), ((0, _HEIGHT // 2), (0, _WIDTH // 2)), "symmetric"), ink)


def _field(rng: Rng, assets: Assets, ink: Colour) -> Pixels:
    style = rng.choices(["lattice", "filigree", "pattern", "photo", "plain"], [4, 3, 2.5, 0.5, 0.5])[0]
    if style == "photo" and assets.backgrounds:
        return resized(cloths.background(rng.choice(assets.backgrounds)), (_WIDTH, _HEIGHT))
    if style == "plain":
        return np.full((2, 2, 3), ink, np.uint8)
    if style == "pattern":
        return cloths.pattern(rng, (120, 180))
    return _lattice(rng, ink) if style == "lattice" else _filigree(rng, ink)


def back(rng: Rng, assets: Assets, width: float) -> Pixels:
    blank, ink = Blank(width, _HEIGHT), rng.choice([*_INKS, rng.colour(), rng.colour()])
    border = rng.uniform(0.015, 0.06) if rng.odds(0.8) else 0
    blank.paste(_field(rng, assets, ink), width / 2, 0.5, width - 2 * border, 1 - 2 * border)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        inset = border + rng.uniform(0, 0.08)
        blank.frame(inset, inset, rng.choice([ink, _WHITE]), rng.randint(1, 5))
    if rng.odds(0.35):
        size, y = rng.uniform(0.15, 0.35), rng.choice([0.5, 0.3])
        device = cutout(artwork.emblem(rng, assets), _WHITE)
        for _ in range(1 if y == 0.5 else 2):
            cv2.circle(blank.pixels, blank.size(width / 2, y), round(size * _HEIGHT * 0.6), ink, -1)
            blank.cover(device, width / 2, y, size, size)
            blank.turn()
    return blank.pixels
