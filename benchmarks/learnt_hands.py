"""One deck with foreign letters, and what the reader learns from many hands of it."""

from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image

from vision.decks import DeckShelf
from vision.decks.adapter import recall
from vision.decks.labelled_photos import learn_cases
from vision.labels import Case, Place
from vision.reader.read import Adapter
from vision.training.scenes import camera, cloths, layouts
from vision.training.scenes.assets import Assets
from vision.training.scenes.composition import compose, legible
from vision.training.scenes.hands import deal, framed
from vision.training.scenes.printing import Deck
from vision.training.scenes.rng import Rng

_FRENCH = str.maketrans("JQK", "VDR")


def french_hand(path: Path, size: cloths.Size) -> Case:
    rng, deck = Rng(path.name), Deck(Rng("learnt deck"), Assets())
    groups, layout = deal(rng), rng.choice([layouts.row, layouts.fan, layouts.column, layouts.apart])
    printed = [[card.translate(_FRENCH) for card in group] for group in groups]
    scene = cloths.cloth(rng, Assets(), size)
    labels = compose(rng, scene, framed(rng, [deck], printed, layout, size, 45))
    spine = np.median(np.linalg.norm(labels["bottom"] - labels["top"], axis=1))
    Image.fromarray(camera.photograph(rng, scene, float(spine))).save(path, quality=92)
    cards = [card for group in groups for card in group]
    middles = {int(label["owner"]): (label["top"] + label["bottom"]) / 2 / size for label in labels[legible(labels)]}
    places = tuple(Place(cards[owner - 1], *middle.tolist()) for owner, middle in middles.items())
    shown = Counter(place.card for place in places)
    return Case("french", path, shown, Counter(cards) - shown, len(cards), places)


def learnt_from(hands: int, folder: Path) -> Adapter | None:
    shelf = DeckShelf(folder)
    learn_cases(shelf, "french", [french_hand(folder / f"played-{n}.jpg", (2000, 1500)) for n in range(hands)])
    return recall(shelf.open("french"))
