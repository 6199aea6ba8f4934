"""Invents the back of a deck, or its box: whole, card-shaped and without an index, yet no joker."""

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.training.scenes import artwork, cloths
from vision.training.scenes.assets import Assets
from vision.training.scenes.blank import Blank, Colour, cutout, inked, resized
from vision.training.scenes.glyphs import suit_masks, typeset
from vision.training.scenes.rng import Rng

_WIDTH, _HEIGHT = 200, 290
_WHITE = (255, 255, 255)
_INKS = ((170, 30, 40), (200, 40, 45), (30, 60, 150), (30, 35, 90), (30, 110, 70), (40, 40, 40))
_BOX_WORDS = (
    "PLAYING CARDS",
    "Playing Cards",
    "POKER",
    "JUMBO INDEX",
    "No. 727",
    "STANDARD",
    "CLUB 777",
    *cloths.WORDS,
)


def _lattice(rng: Rng, ink: Colour) -> Pixels:
    y, x = np.mgrid[:_HEIGHT, :_WIDTH].astype(np.float32) / rng.log_uniform(0.7, 8)
    slope = rng.uniform(0.5, 1)
    first, second = (np.sin(x + y * slope), np.sin(x - y * slope)) if rng.odds(0.55) else (np.sin(x), np.sin(y))
    rings = np.sin(np.hypot(x - x.mean(), (y - y.mean()) * slope))
    weave = rng.choice([first * second, np.minimum(first, second), *[(first + second) / 2] * 2, first, rings])
    return inked((np.clip((weave - rng.uniform(-0.8, 0.5)) * 4, 0, 1) * 255).astype(np.uint8), ink)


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


def _print_box(rng: Rng, assets: Assets, blank: Blank, ink: Colour) -> None:
    """A brand, in lines of type about a large pip."""
    middle, font = blank.width / 2, rng.choice(assets.fonts) if assets.fonts else None
    if rng.odds(0.6):
        ground, ink = rng.choice([(_WHITE, ink), (ink, _WHITE), (ink, (225, 185, 70))])
        panel = blank.width * rng.uniform(0.6, 0.9), rng.uniform(0.4, 0.85)
        blank.paste(np.full((2, 2, 3), ground, np.uint8), middle, 0.5, *panel, opaque=True)
        size = rng.uniform(0.15, 0.45)
        blank.cover(cutout(suit_masks(rng)[rng.choice("SSSHDC")], ink), middle, 0.52, size * 0.9, size)
    for y in rng.sample([0.1, 0.22, 0.35, 0.68, 0.8, 0.9], rng.randint(2, 4)):
        line = cutout(typeset(rng.choice(_BOX_WORDS), font), rng.choice([ink, _WHITE]))
        blank.cover(line, middle, y, blank.width * rng.uniform(0.35, 0.88), rng.uniform(0.04, 0.13))


def back(rng: Rng, assets: Assets, width: float) -> Pixels:
    blank, ink = Blank(width, _HEIGHT), rng.choice([*_INKS, rng.colour(), rng.colour()])
    border = rng.uniform(0.015, 0.06) if rng.odds(0.8) else 0
    blank.paste(_field(rng, assets, ink), width / 2, 0.5, width - 2 * border, 1 - 2 * border)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        inset = border + rng.uniform(0, 0.08)
        blank.frame(inset, inset, rng.choice([ink, _WHITE]), rng.randint(1, 5))
    if rng.odds(0.2):
        _print_box(rng, assets, blank, ink)
    elif rng.odds(0.35):
        size, y = rng.uniform(0.15, 0.35), rng.choice([0.5, 0.3])
        device = cutout(artwork.emblem(rng, assets), _WHITE)
        for _ in range(1 if y == 0.5 else 2):
            cv2.circle(blank.pixels, blank.size(width / 2, y), round(size * _HEIGHT * 0.6), ink, -1)
            blank.cover(device, width / 2, y, size, size)
            blank.turn()
    return blank.pixels
