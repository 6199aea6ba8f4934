"""Labelled hands of an invented deck that the models cannot read unaided."""

import json
from functools import cache

import cv2
import numpy as np

from tests.hand_photos import encoded, plain_deck
from vision.training.scenes import camera, layouts
from vision.training.scenes.composition import compose
from vision.training.scenes.hands import framed
from vision.training.scenes.rng import Rng

LETTERS = {"A": "E", "J": "Kn", "Q": "D"}
SIZE = (1400, 1050)
LESSONS = (
    ("AS", "2S", "3S", "10H", "JH", "QH", "KC", "KD", "KS", "7D", "8D", "9D"),
    ("JC", "QC", "KC", "AH", "AD", "AC", "4H", "5H", "6H", "7S", "8S", "10S"),
    ("QS", "QD", "QH", "9D", "10D", "JD", "7C", "7H", "8C", "JS", "AS", "8H"),
)
UNSEEN = ("JS", "QS", "KS", "AD", "7D", "8C", "10C", "JC", "QC")


def _picture_only(face, height):
    """A joker with no mark in any corner."""
    face = np.full_like(face, 255)
    width = face.shape[1]
    for x, y, radius, colour in (
        (0.5, 0.3, 0.2, (200, 40, 40)),
        (0.3, 0.62, 0.13, (30, 60, 160)),
        (0.68, 0.75, 0.1, (20, 20, 20)),
    ):
        cv2.circle(face, (round(x * width), round(y * height)), round(radius * height), colour, -1, cv2.LINE_AA)
    return face


def odd_deck():
    deck = plain_deck()
    deck._ranks |= {rank: deck._lettering.rank(letter) for rank, letter in LETTERS.items()}
    printed = deck.face
    deck.face = lambda card, height: (
        _picture_only(printed("2S", height), height) if card == "MAN" else printed(card, height)
    )
    return deck


@cache
def odd_hand(cards, seed=0):
    """The pixels, and the place of each card."""
    rng = Rng(f"odd hand {seed}")
    laid = framed(rng, [odd_deck()], [cards[at : at + 3] for at in range(0, len(cards), 3)], layouts.row, SIZE, 10)
    scene = np.full((SIZE[1], SIZE[0], 3), (38, 92, 66), np.uint8)
    compose(rng, scene, laid)
    return scene, [(camera.project(each.place, np.array([(0.07, 0.13)]))[0] / SIZE).round(4).tolist() for each in laid]


def write_labels(folder, hands=LESSONS, places=True):
    folder.mkdir(parents=True, exist_ok=True)
    lines = []
    for seed, cards in enumerate(hands):
        pixels, points = odd_hand(cards, seed)
        (folder / f"{seed}.jpg").write_bytes(encoded(pixels, quality=90))
        lines.append(json.dumps({"photo": f"{seed}.jpg", "cards": cards} | ({"places": points} if places else {})))
    (folder / "labels.jsonl").write_text("\n".join(lines))
    return folder / "labels.jsonl"
