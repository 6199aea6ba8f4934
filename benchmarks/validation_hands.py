"""Draws the validation hands, in typefaces that training never sees: validation_hands.py ASSETS OUT"""

import argparse
from pathlib import Path

from vision.training.scenes.assets import Assets, fetch_assets
from vision.training.scenes.hands import write_hands

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("assets", type=Path, help="fetched into this folder if they are not there")
parser.add_argument("out", type=Path)
parser.add_argument("--count", type=int, default=100)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
fetch_assets(arguments.assets)
write_hands(arguments.out, arguments.count, arguments.seed, Assets.under(arguments.assets, "validation"))
