"""Crops of ordinary print, without which the reader takes any word lying sideways for a joker's."""

import string

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.reader.crops import SIDE
from vision.training.scenes.rng import Rng

_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_COMPLEX, cv2.FONT_HERSHEY_TRIPLEX)


def word_decoy(rng: Rng, elsewhere: Pixels) -> Pixels:
    """A word down the middle of a crop, alone or among other lines. `elsewhere` is a crop that may show beside it."""
    side, font = SIDE * 2, rng.choice(_FONTS)
    paper = rng.colour(60) if rng.odds(0.4) else (rng.randint(150, 255),) * 3
    ink = np.multiply(rng.choice([paper, paper, (500, 80, 80)]), rng.uniform(0.05, 0.6)).tolist()
    page: Pixels = np.full((side, side, 3), paper, np.uint8)
    letters = rng.choice([string.ascii_uppercase, string.ascii_lowercase, string.ascii_letters + string.digits])
    pitch, lines = rng.randint(22, 60), rng.choice([[0], [0, 1], [-1, 0], range(-3, 4), range(-3, 4)])
    for line in lines:
        word = "".join(rng.choices(letters, k=rng.randint(4, 10)))
        width, height = cv2.getTextSize(word, font, 1, 1)[0]
        zoom = rng.uniform(70, 105) / width
        place = round((side - width * zoom) / 2), round((side + height * zoom) / 2) + line * pitch
        cv2.putText(page, word, place, font, zoom, ink, rng.randint(1, 2), cv2.LINE_AA)
    turn = cv2.getRotationMatrix2D((SIDE, SIDE), rng.choice([90, -90]) + rng.gauss(0, 5), 1)
    page = cv2.warpAffine(page, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
    crop = cv2.resize(cv2.GaussianBlur(page, (0, 0), rng.uniform(0.6, 2.4)), (SIDE, SIDE))
    if rng.odds(0.5):
        edge = rng.randint(4, 16)
        strip = rng.choice([np.s_[:, :edge], np.s_[:, -edge:], np.s_[-edge:, :]])
        crop[strip] = elsewhere[strip]
    return cv2.add(crop, rng.arrays.normal(0, rng.uniform(0, 4), crop.shape), dtype=cv2.CV_8U)
