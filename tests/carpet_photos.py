"""A clear photo of a finished round, with given hands."""

import math

import numpy as np

from tests.hand_photos import encoded, plain_deck
from vision.training.scenes.camera import move
from vision.training.scenes.composition import Laid, compose
from vision.training.scenes.printing import BACK
from vision.training.scenes.rng import Rng


def hand_places(count, bearing, reach=3.3):
    """Melds of three in rows of four, facing a player who sits so many degrees anticlockwise from the bottom."""
    seat = move(turn=-math.radians(bearing)) @ move(-min(-(-count // 3), 4) * 0.65, reach)
    return [seat @ move(at // 3 % 4 * 1.3 + at % 3 * 0.22, at // 12 * 1.15) for at in range(count)]


def carpet_jpeg(hands, discards=("2D",), size=(2600, 2600), zoom=215):
    """`hands` go anticlockwise from the bottom, evenly. An empty one leaves its seat bare."""
    deck, view = plain_deck(), move(size[0] / 2, size[1] / 2, zoom=zoom)
    cards = [Laid(deck, BACK, view @ move(-0.9, -0.5))]
    cards += [Laid(deck, card, view @ move(0.4, -0.6, 0.3 + at)) for at, card in enumerate(discards)]
    for seat, hand in enumerate(map(str.split, hands)):
        places = hand_places(len(hand), 360 * seat / len(hands))
        cards += [Laid(deck, card, view @ place) for card, place in zip(hand, places, strict=True)]
    scene = np.full((size[1], size[0], 3), (38, 92, 66), np.uint8)
    compose(Rng("test carpet"), scene, cards)
    return encoded(scene, quality=90)
