"""Clear, evenly lit photos of a given hand, drawn without any fetched assets."""

import io
from itertools import count

import numpy as np
from PIL import Image

from vision.classes import RANKS
from vision.training.scenes import layouts
from vision.training.scenes.assets import Assets
from vision.training.scenes.composition import compose
from vision.training.scenes.hands import framed
from vision.training.scenes.jokers import Joker
from vision.training.scenes.printing import Deck
from vision.training.scenes.rng import Rng


def _is_plain(deck):
    box, usual_colours = deck.index_box("AS"), len(set(deck._inks.values())) == 2 and min(deck.paper) > 220
    return 0.17 < deck.index_height < 0.21 and box.x > box.half_width + 0.025 and usual_colours and not deck._all_framed


def plain_deck(seed=0, four_indices=False, joker="stacked word"):
    """An invented deck with indices of the usual size, a clear margin and the usual colours."""
    deck = next(filter(_is_plain, (Deck(Rng(f"test deck {seed}/{attempt}"), Assets()) for attempt in count())))
    deck.four_indices = four_indices
    deck._ranks = {rank: deck._lettering.typed(rank) for rank in RANKS}  # none of the odd shapes that training invents
    deck.joker = Joker(Rng(f"test joker {seed}"), Assets(), deck.width, deck.index_box("AS"), joker)
    return deck


def hand_pixels(cards, seed=0, size=(2000, 1500), layout=layouts.row, four_indices=False, joker="stacked word"):
    rng, deck = Rng(f"test hand {seed}"), plain_deck(seed, four_indices, joker)
    groups = [cards[at : at + 3] for at in range(0, len(cards), 3)]
    scene = np.full((size[1], size[0], 3), (38, 92, 66), np.uint8)
    compose(rng, scene, framed(rng, [deck], groups, layout, size, 10))
    return scene


def encoded(pixels, kind="JPEG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def hand_jpeg(cards, seed=0, size=(2000, 1500), **options):
    return encoded(hand_pixels(cards, seed, size, **options), quality=90)
