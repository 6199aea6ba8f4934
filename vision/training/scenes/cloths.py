"""What cards lie on and among: cloth, wood, carpet, print, keyboards, coins and clutter."""

import math
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision.arrays import Floats, Pixels
from vision.training.scenes.assets import Assets
from vision.training.scenes.glyphs import star_mask, typeset
from vision.training.scenes.rng import Rng

Size = tuple[int, int]
WORDS = ("MADE IN", "No. 92", "PLASTIC", "Rs 100", "Quality", "BRIDGE", "500", "ROYAL 808", "Coated", "20 TWENTY")
_KEYS = "AAJJKKQQ2345678910ERTWSDFGHLZXCVBNM@#%&"


def load_picture(path: Path) -> Pixels:
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"))


background = lru_cache(maxsize=32)(load_picture)


def blotches(rng: Rng, cells: Size, size: Size) -> Floats:
    """Smooth noise of unit strength, with `cells` bumps across and down."""
    return cv2.resize(rng.arrays.standard_normal(cells[::-1], np.float32), size, interpolation=cv2.INTER_CUBIC)


def _plain(rng: Rng, size: Size) -> Pixels:
    pale, dark = rng.randint(185, 245), rng.randint(10, 50)
    wood = np.array([1, 0.72, 0.48]) * rng.uniform(70, 240)
    colour = rng.choice([rng.colour(), rng.colour(10, 150), (pale,) * 3, (pale,) * 3, (dark,) * 3, wood])
    return cv2.resize(np.array([[colour]], np.uint8), size)


def _motif(rng: Rng, side: int) -> Pixels:
    tile = _plain(rng, (side, side))
    inks = [rng.colour() for _ in range(rng.randint(1, 3))]
    if rng.odds(0.15):  # a star is a joker's only in the corner of a card
        star = cv2.resize(star_mask(rng), (rng.randint(side // 4, side * 3 // 4),) * 2)
        tile[: len(star), : len(star)][star > 127] = rng.choice([*inks, (20, 20, 20), (200, 30, 30)])
        return tile
    for _ in range(rng.randint(2, 8)):
        points = rng.arrays.integers(0, side, (rng.randint(2, 5), 2), np.int32)
        ink, shape = rng.choice(inks), rng.random()
        if shape < 0.4:
            cv2.polylines(tile, [points], False, ink, rng.randint(1, 4), cv2.LINE_AA)
        elif shape < 0.7:
            cv2.fillPoly(tile, [points], ink, cv2.LINE_AA)
        else:
            cv2.circle(tile, points[0].tolist(), rng.randint(2, side // 3), ink, rng.choice([-1, 2]), cv2.LINE_AA)
    return tile


def _turned(rng: Rng, picture: Pixels, size: Size, zoom: float = 1) -> Pixels:
    """Fill `size` with mirrored copies of the picture, at any angle."""
    # Padding first is many times faster than letting the warp reflect each pixel.
    side = round(math.hypot(*size) / zoom) + 4
    below, beside = max(side - picture.shape[0], 0), max(side - picture.shape[1], 0)
    padded = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REFLECT)
    centre = np.array([rng.uniform(side / 2, length - side / 2) for length in padded.shape[1::-1]])
    turn = cv2.getRotationMatrix2D(centre.tolist(), rng.uniform(0, 360), zoom)
    turn[:, 2] += np.divide(size, 2) - centre
    return cv2.warpAffine(padded, turn, size)


def pattern(rng: Rng, size: Size) -> Pixels:
    return _turned(rng, _motif(rng, rng.randint(12, max(size) // 4)), size)


def _mottled(rng: Rng, size: Size) -> Pixels:
    cloth, cells = _plain(rng, size), rng.randint(6, 40)
    for _ in range(rng.randint(1, 3)):
        patches = (blotches(rng, (cells, cells), size) > rng.uniform(0, 1)).view(np.uint8)
        cv2.copyTo(_plain(rng, size), patches, cloth)
    return cloth


def _print(rng: Rng, size: Size) -> Pixels:
    """Newsprint or a keyboard: letters and digits that are not indices."""
    page, pitch, keyboard = _plain(rng, size), rng.randint(22, 64), rng.odds(0.5)
    dark, light = rng.colour(0, 50), rng.colour(200, 255)
    key, ink = (dark, light) if rng.odds(0.6) else (light, rng.choice([dark, (200, 30, 30)]))
    font = rng.choice([cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_COMPLEX, cv2.FONT_HERSHEY_TRIPLEX])
    for y in range(0, size[1], pitch):
        for x in range(-rng.randrange(pitch), size[0], pitch if keyboard else pitch * 4):
            if keyboard:
                cv2.rectangle(page, (x + 2, y + 2), (x + pitch - 3, y + pitch - 3), key, -1)
            text = rng.choice(_KEYS) if keyboard else rng.choice(WORDS)
            cv2.putText(page, text, (x + pitch // 4, y + pitch * 2 // 3), font, pitch / 55, ink, 1 + pitch // 40)
    return _turned(rng, page, size)


def _surface(rng: Rng, assets: Assets, size: Size) -> Pixels:
    if assets.courts and rng.odds(0.08):
        # Court art, larger than life: what a photo taken from close by looks like at the wrong scale.
        return _turned(rng, load_picture(rng.choice(assets.courts)), size, rng.log_uniform(1, 4))
    if assets.backgrounds and rng.odds(0.1):
        return _turned(rng, background(rng.choice(assets.backgrounds)), size, rng.log_uniform(0.6, 2))
    return rng.choices([_plain, pattern, _mottled, _print], [4, 3, 2, 1.5])[0](rng, size)


def _scatter_counters(rng: Rng, cloth: Pixels) -> None:
    for _ in range(rng.randint(1, 5)):
        x, y, radius = rng.randrange(cloth.shape[1]), rng.randrange(cloth.shape[0]), rng.randint(18, 60)
        cv2.circle(cloth, (x, y), radius, rng.colour(), -1, cv2.LINE_AA)
        cv2.circle(cloth, (x, y), radius * 2 // 3, rng.colour(200), -1, cv2.LINE_AA)
        value = rng.choice(["2", "5", "10", "10", "25", "100"])
        cv2.putText(cloth, value, (x - radius // 2, y + radius // 4), 3, radius / 45, rng.colour(0, 120), 2)


def _scatter_things(rng: Rng, assets: Assets, cloth: Pixels) -> None:
    """Whatever else is on a table: packets, notes, phones and ornaments, some with large type on them."""
    page = Image.fromarray(cloth)
    for _ in range(rng.randint(2, 7)):
        size = rng.randint(50, 240), rng.randint(20, 160)
        thing = Image.fromarray(_plain(rng, size)).convert("RGBA")
        if assets.clip_art and rng.odds(0.4):
            with Image.open(rng.choice(assets.clip_art)) as art:
                thing = art.convert("RGBA").resize((size[0], size[0]))
        elif rng.odds(0.8):
            words = Image.fromarray(typeset(rng.choice(WORDS), rng.choice(assets.fonts) if assets.fonts else None))
            words = words.resize((size[0] - 12, min(size[1] - 8, size[0] // 3)))
            thing.paste(rng.choice([rng.colour(), rng.colour(0, 60), (200, 30, 30)]), (6, 4), words)
        thing = thing.rotate(rng.uniform(0, 360), Image.Resampling.BILINEAR, expand=True)
        page.paste(thing, (rng.randrange(page.width) - 80, rng.randrange(page.height) - 80), thing)
    cloth[:] = np.asarray(page)


def _scribble(rng: Rng, cloth: Pixels) -> None:
    """Handwriting, threads and creases."""
    ink = rng.colour(0, 90) if rng.odds(0.6) else rng.colour()
    for _ in range(rng.randint(5, 40)):
        wander = rng.arrays.normal(0, rng.uniform(3, 9), (rng.randint(6, 30), 2)) + rng.arrays.normal(0, 3, 2)
        line = wander.cumsum(0) + rng.arrays.uniform(0, cloth.shape[1::-1])
        cv2.polylines(cloth, [line.astype(np.int32)], False, ink, rng.randint(1, 3), cv2.LINE_AA)


def cloth(rng: Rng, assets: Assets, size: Size) -> Pixels:
    surface = _surface(rng, assets, size)
    if rng.odds(0.25):
        beyond_the_edge = (blotches(rng, (2, 2), size) > 0.4).view(np.uint8)
        cv2.copyTo(_surface(rng, assets, size), beyond_the_edge, surface)
    if rng.odds(0.15):
        _scatter_counters(rng, surface)
    if rng.odds(0.2):
        _scatter_things(rng, assets, surface)
    if rng.odds(0.15):
        _scribble(rng, surface)
    weave = rng.choice([(200, 200), (200, 5), (5, 200), (60, 60), (130, 130), (30, 120)])
    grain = blotches(rng, weave, size) * rng.log_uniform(1, 35)
    if rng.odds(0.4):
        folds = blotches(rng, (rng.randint(4, 25), rng.randint(4, 25)), size)
        grain = grain * (1 + folds / 2) + folds * rng.uniform(3, 25)
    return cv2.add(surface, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
