"""What the room and the phone do to a scene: tilt, light, shadow, glare, blur, noise and compression."""

import math

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.training.scenes.cloths import Size, blotches
from vision.training.scenes.rng import Rng


def move(x: float = 0, y: float = 0, turn: float = 0, zoom: float = 1) -> Floats:
    cos, sin = math.cos(turn) * zoom, math.sin(turn) * zoom
    return np.array([[cos, -sin, x], [sin, cos, y], [0, 0, 1]])


def project(matrix: Floats, points: Floats) -> Floats:
    projected: Floats = cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), matrix)[0]
    return projected


def tilted_view(rng: Rng, most_degrees: float, distance: float) -> Floats:
    """Look at the table's origin from `distance` card heights away, with any tilt and any turn."""
    tilt = math.radians(most_degrees * rng.random() ** 1.3)
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    view: Floats = move(turn=rng.uniform(0, math.tau)) @ lean @ move(turn=rng.uniform(0, math.tau))
    return view


def _light(rng: Rng, size: Size, sunlit: bool) -> Pixels:
    """The light falling on each pixel, 128 being enough for white paper to look white."""
    small = size[0] // 4, size[1] // 4
    level = np.exp(blotches(rng, (3, 3), small) * rng.uniform(0.02, 0.22))
    level *= rng.choices([rng.uniform(0.65, 1.05), rng.uniform(0.18, 0.65), rng.uniform(1, 1.5)], [6, 3, 1])[0]
    warmth = rng.choice([rng.gauss(0, 0.06), rng.uniform(-0.2, 0.45)])
    light: Floats = level[..., None] * (np.exp(np.array([0.3, -0.2, -1]) * warmth) * rng.arrays.normal(1, 0.025, 3))
    if sunlit:
        light *= rng.uniform(1.05, 1.7) / light.mean()
    if rng.odds(0.8 if sunlit else 0.35):
        cells = rng.choice([(4, 4), (12, 2), (2, 12), (9, 9)]) if sunlit else (4, 4)  # bars and leaves too
        shade: Floats = (blotches(rng, cells, small) > 0.3).astype(np.float32)
        shade = cv2.GaussianBlur(shade, (0, 0), rng.log_uniform(0.4, 1.5 if sunlit else 5))
        depth = rng.uniform(0.45, 0.8) if sunlit else rng.uniform(0.2, 0.6)
        light *= 1 - shade[..., None] * depth * np.array([1, 1, rng.uniform(0.6, 1)])
    levels: Pixels = np.clip(light * 128, 0, 255).astype(np.uint8)
    return cv2.resize(levels, size)


def _glare(rng: Rng, picture: Pixels) -> Pixels:
    height, width = picture.shape[:2]
    spots = np.clip(blotches(rng, (6, 6), (64, 64)) * 0.5 - rng.uniform(-0.1, 0.3), 0, rng.uniform(0.3, 0.75))
    sheen = cv2.resize(spots.astype(np.float32), (width, height))
    return cv2.blendLinear(np.full_like(picture, rng.randint(200, 255)), picture, sheen, 1 - sheen)


def _shake(rng: Rng, picture: Pixels, length: float) -> Pixels:
    angle, kernel = rng.uniform(0, math.pi), np.zeros((11, 11), np.float32)
    for along in np.linspace(-0.5, 0.5, 11) * min(length, 10):
        kernel[round(5 + along * math.sin(angle)), round(5 + along * math.cos(angle))] += 1 / 11
    return cv2.filter2D(picture, -1, kernel)


def _defocused(rng: Rng, picture: Pixels, index_pixels: float) -> Pixels:
    """Shallow focus: sharp on one side, and spread over a disc on the other."""
    side = round(index_pixels * rng.uniform(0.035, 0.075)) * 2 + 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)).astype(np.float32)
    share = np.clip(blotches(rng, (2, 2), (picture.shape[1], picture.shape[0])) + 0.7, 0, 1)
    return cv2.blendLinear(cv2.filter2D(picture, -1, disc / disc.sum()), picture, share, 1 - share)


def _forwarded(rng: Rng, picture: Pixels, index_pixels: float) -> Pixels:
    """Shrunk and compressed, as by a chat app. A far corner of the carpet keeps as little detail."""
    zoom = min(rng.uniform(17, 32) / index_pixels, 1)
    small = cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randint(50, 85)])[1]
    return cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB)), (picture.shape[1], picture.shape[0]))


def greyscale(picture: Pixels) -> Pixels:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def photograph(rng: Rng, scene: Pixels, index_pixels: float) -> Pixels:
    """Blur is bounded by the height of an index, so that labels stay legible."""
    height, width = scene.shape[:2]
    hurried, sunlit = rng.odds(0.15), rng.odds(0.13)  # a careless photo has its faults together
    if sunlit:  # white paper bleeds into the ink
        scene = cv2.addWeighted(scene, 0.8, cv2.blur(scene, (9, 9)), rng.uniform(0.2, 0.35), rng.uniform(0, 25))
    picture = cv2.multiply(scene, _light(rng, (width, height), sunlit), scale=1 / 128)
    if rng.odds(0.6 if hurried else 0.22):
        picture = _glare(rng, picture)
    if hurried:
        picture = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.55, 1))
    if rng.odds(0.7 if hurried else 0.12):
        picture = _shake(rng, picture, index_pixels * rng.uniform(0.04, 0.15 if hurried else 0.11))
    elif rng.odds(0.15):
        picture = _defocused(rng, picture, index_pixels)
    picture = cv2.GaussianBlur(picture, (0, 0), max(0.3, index_pixels * rng.log_uniform(0.005, 0.034)))
    grain = rng.arrays.standard_normal((height // 2, width // 2, 3), np.float32)
    grain *= rng.log_uniform(2 if hurried else 0.5, 7)
    picture = cv2.add(picture, cv2.resize(grain, (width, height)), dtype=cv2.CV_8U)
    if rng.odds(0.4):
        amount = rng.uniform(0.3, 1.3)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1.6), -amount, 0)
    tones = (np.linspace(0, 1, 256) ** rng.log_uniform(0.75, 1.4) * 255).astype(np.uint8)
    picture = cv2.LUT(picture, tones)
    return _forwarded(rng, picture, index_pixels) if rng.odds(0.12) else picture
