"""Draws the validation hands, in typefaces that training never sees, with their `labels.jsonl`."""

import argparse
import json
from pathlib import Path

from PIL import Image

from vision.training.scenes.assets import Assets, fetch_assets
from vision.training.scenes.composition import cards_shown
from vision.training.scenes.hands import hand_photo
from vision.training.scenes.progress import tracked
from vision.training.scenes.rng import Rng

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("assets", type=Path, help="fetched into this folder if they are not there")
parser.add_argument("out", type=Path)
parser.add_argument("--count", type=int, default=100)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
fetch_assets(arguments.assets)
assets = Assets.under(arguments.assets, "validation")
arguments.out.mkdir(parents=True, exist_ok=True)
with (arguments.out / "labels.jsonl").open("w") as out:
    for number in tracked(range(arguments.count), "Drawing hands"):
        picture, labels = hand_photo(Rng(f"{arguments.seed}/hand/{number}"), assets)
        Image.fromarray(picture).save(arguments.out / f"{number}.jpg", quality=85)
        clear, covered = cards_shown(labels)
        case = {"set": "drawn", "photo": f"{number}.jpg", "cards": clear, "optional": covered, "expect": 21}
        print(json.dumps(case), file=out)
