"""Photos of one suit laid apart, from an invented deck whose letters the shipped models do not know."""

import math

import cv2
import numpy as np

from tests.hand_photos import encoded, plain_deck
from vision.classes import RANKS, SUITS
from vision.training.cutting.faults import PHOTO_NAMES
from vision.training.scenes import camera
from vision.training.scenes.camera import move
from vision.training.scenes.composition import Laid, compose
from vision.training.scenes.rng import Rng

FOREIGN = {"A": "T", "J": "V", "Q": "D", "K": "R"}
GREEN, PALE = (38, 92, 66), (222, 218, 208)


def invented_deck(letters=FOREIGN, four_indices=False):
    deck = plain_deck(four_indices=four_indices)
    deck._ranks |= {rank: deck._lettering.letter(letter) for rank, letter in letters.items()}
    return deck


def suit_cards(suit, ranks=RANKS):
    return [rank + suit for rank in ranks]


def suit_pixels(cards, deck=None, per_row=7, cloth=GREEN, tilt=0, turn=0, loose=0, shade=0, size=(1600, 1200), seed=0):
    """`tilt` and `turn` are in degrees; `loose` and `shade` run from 0 to 1. `cloth` is a colour or a picture."""
    deck, rng = deck or invented_deck(), Rng(f"suit {seed}")
    steps = deck.width * (1.14 + 0.6 * loose), 1.12 + 0.5 * loose
    slips = rng.arrays.uniform(-1, 1, (len(cards), 3)) * (0.005 + loose * np.array([0.1, 0.13, 0.17]))
    places = [
        move(at % per_row * steps[0] + x, at // per_row * steps[1] + y, spin) @ move(-deck.width / 2, -0.5)
        for at, (x, y, spin) in enumerate(slips)
    ]
    corners = np.concatenate([Laid(deck, "AS", place).outline for place in places])
    lean, distance = math.radians(tilt), np.ptp(corners, axis=0).max() * 1.1
    view = np.array([[1, 0, 0], [0, math.cos(lean), 0], [0, -math.sin(lean) / distance, 1]])
    view = move(turn=math.radians(turn)) @ view @ move(*-corners.mean(0))
    seen = camera.project(view, corners)
    view = move(size[0] / 2, size[1] / 2, zoom=min(size / np.abs(seen).max(0)) * 0.46) @ view
    scene = np.full((size[1], size[0], 3), cloth, np.uint8)
    compose(Rng("shadow"), scene, [Laid(deck, card, view @ at) for card, at in zip(cards, places, strict=True)])
    light = 0.95 - shade * 0.65 * np.array([[0, 0.3, 0.9], [0.1, 0.7, 1]], np.float32)
    return (cv2.GaussianBlur(scene, (3, 3), 0) * cv2.resize(light, size)[..., None]).astype(np.uint8)


def write_suits(folder, deck=None):
    folder.mkdir(parents=True, exist_ok=True)
    for suit, name in zip(SUITS, PHOTO_NAMES, strict=False):
        (folder / f"{name}.jpg").write_bytes(encoded(suit_pixels(suit_cards(suit), deck), quality=90))
    return folder
