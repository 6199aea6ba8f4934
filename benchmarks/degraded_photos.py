"""Copies labelled photos, spoilt in ways and to degrees that training never shows. Each way is a set of its own."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision import open_photo
from vision.arrays import Pixels
from vision.labels import load_cases
from vision.training.scenes.camera import greyscale
from vision.training.scenes.rng import Rng


def mirrored(_rng: Rng, pixels: Pixels) -> Pixels:
    return cv2.flip(pixels, 1)


def dim(rng: Rng, pixels: Pixels) -> Pixels:
    """An eighth to a quarter of the levels, under a warm bulb, with a sensor's grain."""
    lit = pixels * np.array([1, 0.85, 0.6], np.float32) * rng.uniform(0.125, 0.25)
    return np.asarray((lit + 4 * rng.arrays.standard_normal(lit.shape, np.float32)).clip(0, 255), np.uint8)


def shaken(rng: Rng, pixels: Pixels) -> Pixels:
    """Smeared over 0.4% to 0.7% of the long side: about a fifth of an index in a photo of a hand."""
    reach = max(pixels.shape) * rng.uniform(0.002, 0.0035)
    middle, step = int(reach) + 1, reach * np.exp(1j * rng.uniform(0, np.pi))
    kernel = np.zeros((2 * middle + 1,) * 2, np.float32)
    for point in np.linspace(-step, step, 41):
        kernel[middle + round(point.imag), middle + round(point.real)] += 1 / 41
    return cv2.filter2D(pixels, -1, kernel)


def steep(rng: Rng, pixels: Pixels) -> Pixels:
    """Tilted by a further 50° to 60°, so that the far edge is three fifths as wide as the near one."""
    height, width = pixels.shape[:2]
    low = round(height * np.cos(np.radians(rng.uniform(50, 60))))
    frame = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    seen = np.array([(0.2 * width, 0), (0.8 * width, 0), (width, low), (0, low)], np.float32)
    smooth = cv2.GaussianBlur(pixels, (0, 0), 0.8)
    return cv2.warpPerspective(smooth, cv2.getPerspectiveTransform(frame, seen), (width, low))


def recompressed(rng: Rng, pixels: Pixels) -> Pixels:
    """Forwarded twice by chat apps: to 1,280 px, then to 1,000, at a JPEG quality of 35 to 55."""
    for side in 1280, 1000:
        zoom = min(side / max(pixels.shape), 1)
        small = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        jpeg = cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 55)])[1]
        pixels = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
    return pixels


WAYS: dict[str, Callable[[Rng, Pixels], Pixels]] = {
    "mirrored": mirrored,
    "greyscale": lambda _rng, pixels: greyscale(pixels),
    "dim": dim,
    "shaken": shaken,
    "steep": steep,
    "recompressed": recompressed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    with (arguments.out / "labels.jsonl").open("w") as labels:
        for case in load_cases(arguments.labels):
            pixels = open_photo(case.photo).pixels
            truth = {"cards": list(case.cards.elements()), "optional": list(case.optional.elements())}
            for way in arguments.ways:
                name = f"{way}-{case.set}-{case.photo.stem}.jpg"
                Image.fromarray(WAYS[way](Rng(name), pixels)).save(arguments.out / name, quality=90)
                print(json.dumps({"set": way, "photo": name, **truth, "expect": case.expect}), file=labels)


if __name__ == "__main__":
    main()
