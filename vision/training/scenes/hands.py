"""Whole Marriage hands as a player would photograph them, for validation."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import CARDS, JOKER, RANKS, SUITS
from vision.training.scenes import camera, cloths, layouts
from vision.training.scenes.assets import Assets
from vision.training.scenes.camera import move
from vision.training.scenes.composition import Laid, compose
from vision.training.scenes.printing import Deck
from vision.training.scenes.rng import Rng

Groups = Sequence[Sequence[str]]


def _meld(rng: Rng) -> list[str]:
    start, suit = rng.randrange(12), rng.choice(SUITS)
    tunnela, trial = [RANKS[start + 1] + suit] * 3, [RANKS[start] + each for each in rng.sample(SUITS, 3)]
    sequence = [RANKS[(start + step) % 13] + suit for step in range(3)]
    return rng.choices([tunnela, trial, sequence, [*sequence[:2], JOKER]], [25, 25, 45, 5])[0]


def deal(rng: Rng) -> Groups:
    """21 cards from three packs, rich in identical ones."""
    while True:
        groups = [_meld(rng) for _ in range(7)]
        if rng.odds(0.2):
            groups = [[card] * 2 for card in rng.sample(CARDS[:-1], 8)] + [rng.sample(CARDS, 5)]
        if max(Counter(card for group in groups for card in group).values()) <= 3:
            return groups


def _arranged(rng: Rng, decks: Sequence[Deck], groups: Groups, layout: layouts.Layout) -> list[Laid]:
    """Groups set out in lines that do not touch, in card heights."""
    widest = max(decks, key=lambda deck: deck.index_height)
    per_line = math.ceil(math.sqrt(len(groups))) + (layout is layouts.column) * 2
    cards: list[Laid] = []
    x = y = lowest = 0.0
    for number, group in enumerate(groups):
        if number % per_line == 0:
            x, y = 0.0, lowest + 0.1
        turn = move(turn=rng.gauss(0, 0.06))
        places = layout(rng, widest, len(group), 1.25)
        laid = [Laid(rng.choice(decks), card, turn @ place) for card, place in zip(group, places, strict=True)]
        corners = np.concatenate([each.outline for each in laid])
        shift = move(*((x, y) - corners.min(0)))
        cards += [Laid(each.deck, each.card, shift @ each.place) for each in laid]
        width, height = np.ptp(corners, axis=0)
        x, lowest = x + width + rng.uniform(0.05, 0.3), max(lowest, y + height)
    return cards


def framed(
    rng: Rng, decks: Sequence[Deck], groups: Groups, layout: layouts.Layout, size: cloths.Size, tilt: float
) -> list[Laid]:
    """The hand as it lies in a photo of this size, tilted by up to so many degrees."""
    cards = _arranged(rng, decks, groups, layout)
    corners = np.concatenate([each.outline for each in cards])
    view = camera.tilted_view(rng, tilt, np.ptp(corners) * 1.2) @ move(*-corners.mean(0))
    x, y = np.subtract(*camera.project(view, corners.mean(0) + np.array([(1, 0), (0, 0)])))
    view = move(turn=rng.choice([0, 0, 0, math.pi]) + rng.gauss(0, 0.15) - math.atan2(y, x)) @ view
    seen = camera.project(view, corners)
    zoom = min(size / np.ptp(seen, axis=0)) * rng.uniform(0.78, 0.96)
    view = move(size[0] / 2, size[1] / 2, zoom=zoom) @ move(*-(seen.min(0) + seen.max(0)) / 2) @ view
    return [Laid(each.deck, each.card, view @ each.place) for each in cards]


def hand_photo(rng: Rng, assets: Assets, size: cloths.Size = (2000, 1500)) -> tuple[Pixels, Floats]:
    """One hand in five mixes three brands of deck."""
    decks = [Deck(rng, assets) for _ in range(3 if rng.odds(0.2) else 1)]
    layout = rng.choice([layouts.row, layouts.row, layouts.fan, layouts.fan, layouts.column, layouts.apart])
    return photographed(rng, cloths.cloth(rng, assets, size), framed(rng, decks, deal(rng), layout, size, 45))


def photographed(rng: Rng, scene: Pixels, cards: Sequence[Laid]) -> tuple[Pixels, Floats]:
    labels = compose(rng, scene, cards)
    spine = np.median(np.linalg.norm(labels["bottom"] - labels["top"], axis=1))
    return camera.photograph(rng, scene, float(spine)), labels
