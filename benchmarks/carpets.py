"""Draws whole carpets for `marriage evaluate`, a set for each style: python -m benchmarks.carpets OUT"""

import argparse
import json
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.carpet_layouts import STYLES, Carpet, Style, in_view, lay_out
from vision.arrays import Pixels
from vision.training.scenes import camera, cloths
from vision.training.scenes.assets import Assets, fetch_assets
from vision.training.scenes.composition import compose, legible
from vision.training.scenes.printing import BACK, Deck
from vision.training.scenes.rng import Rng


def carpet_photo(seed: str, assets: Assets, style: Style, size: cloths.Size = (4000, 3000)) -> tuple[Pixels, Carpet]:
    """Every card of every hand shows an index, as its owner would see to."""
    for attempt in count():
        rng = Rng(f"{seed}/{attempt}")
        carpet = in_view(rng, lay_out(rng, Deck(rng, assets), style), style, size)
        scene = cloths.cloth(rng, assets, size)
        labels = compose(rng, scene, carpet.cards)
        if set(labels["owner"][legible(labels)].tolist()) >= set(range(len(carpet.middle) + 1, len(carpet.cards) + 1)):
            break
    spine = np.percentile(np.linalg.norm(labels["bottom"] - labels["top"], axis=1), 10)
    return camera.photograph(rng, scene, float(spine)), carpet


def labelled(carpet: Carpet) -> dict[str, object]:
    hands = [[laid.card for laid in hand] for hand in carpet.hands]
    middle = [laid.card for laid in carpet.middle if laid.card != BACK]
    return {"cards": [card for hand in hands for card in hand], "optional": middle, "hands": hands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--assets", type=Path, help="print in the validation typefaces, fetched into this folder")
    parser.add_argument("--count", type=int, default=20, help="of each style")
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=list(STYLES))
    parser.add_argument("--seed", type=int, default=0)
    arguments, assets = parser.parse_args(), Assets()
    if arguments.assets:
        fetch_assets(arguments.assets)
        assets = Assets.under(arguments.assets, "validation")
    arguments.out.mkdir(parents=True, exist_ok=True)
    with (arguments.out / "labels.jsonl").open("w") as out:
        for name in arguments.styles:
            for number in range(arguments.count):
                picture, carpet = carpet_photo(f"{arguments.seed}/{name}/{number}", assets, STYLES[name])
                Image.fromarray(picture).save(arguments.out / f"{name}-{number}.jpg", quality=88)
                print(json.dumps({"set": name, "photo": f"{name}-{number}.jpg", **labelled(carpet)}), file=out)


if __name__ == "__main__":
    main()
