"""Pictures and emblems for courts, jokers and backs."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision.arrays import Pixels
from vision.training.scenes import cloths
from vision.training.scenes.assets import Assets
from vision.training.scenes.blank import Colour, cutout
from vision.training.scenes.glyphs import trimmed
from vision.training.scenes.rng import Rng

_court = lru_cache(maxsize=256)(cloths.load_picture)


@lru_cache(maxsize=1024)
def _clip_art(path: Path) -> Pixels:
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGBA"))


def court(rng: Rng, assets: Assets) -> Pixels:
    if not assets.courts:
        return cloths.pattern(rng, (120, 220))
    art = _court(rng.choice(assets.courts))
    return cv2.flip(art, 1) if rng.odds(0.5) else art


def _blot(rng: Rng, size: cloths.Size) -> Pixels:
    """A ragged shape that keeps clear of the corners."""
    y, x = np.ogrid[-1 : 1 : size[1] * 1j, -1 : 1 : size[0] * 1j]
    bumps = cloths.blotches(rng, (rng.randint(4, 9), rng.randint(5, 12)), size) * rng.choice([0, 0.2, 0.35])
    return np.asarray((x**2 + y**2 + bumps < 0.85) * np.uint8(255))


def emblem(rng: Rng, assets: Assets) -> Pixels:
    """A mask of some small device: a hat, a crown, an animal."""
    if not assets.clip_art:
        return trimmed(_blot(rng, (64, 64)) & (cloths.blotches(rng, (7, 7), (64, 64)) < 0.6) * np.uint8(255))
    art = _clip_art(rng.choice(assets.clip_art))
    return np.asarray(np.minimum(art[..., 3], 255 - art[..., :3].min(2)))


def figure(rng: Rng, assets: Assets, ink: Colour) -> Pixels:
    """A cutout to stand in the middle of a card, in full colour or as an engraving in one ink."""
    if assets.clip_art and rng.odds(0.55):
        art = _clip_art(rng.choice(assets.clip_art))
    else:
        picture = court(rng, assets)
        art = np.dstack([picture, _blot(rng, (picture.shape[1], picture.shape[0]))])
    if rng.odds(0.35) or not art[..., :3].any():
        return cutout(np.minimum(art[..., 3], 255 - cv2.cvtColor(art, cv2.COLOR_RGBA2GRAY)), ink)
    return art[..., [*rng.choice([(0, 1, 2), (0, 1, 2), (0, 2, 1), (1, 2, 0)]), 3]]


def turned(art: Pixels, degrees: float) -> Pixels:
    return np.asarray(Image.fromarray(art).rotate(degrees, Image.Resampling.BILINEAR, expand=True))
