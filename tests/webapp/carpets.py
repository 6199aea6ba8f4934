"""Carpets whose readings are known beforehand. With 7H as the tiplu."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image

from tests.carpet_photos import hand_places
from vision import Guess, Notice, ReadCard, Reading
from vision.results import Regrouping
from vision.training.scenes.camera import move, project

WINNING = "AS 2S 3S 4D 5D 6D 9C 10C JC QS QH QD 2H 3H 4H KS KD KC 6H 7H 8H"  # 10 maal
OPENING = "AD 2D 3D 4C 5C 6C JS QS KS"
NO_OPENING = "AC 3C 5C 8D 9H JD 4S 6S 8S JH KH 2D 5H 10S KC 3D 9S QD AH 10D 8H"  # 2 maal
DUBLIS = "AC AC 3C 3C 5S 5S 8D 8D 9H 9H JD JD KH KH"
NAMES = ("Asha", "Bikash", "Chandra", "Dipa")

_CARD = np.array([(0, 0), (0.69, 0), (0.69, 1), (0, 1)])
_INDEX = np.array([(0.02, 0.03), (0.14, 0.03), (0.14, 0.25), (0.02, 0.25)])
_VIEW = move(0.5, 0.5, zoom=0.08)


def _card(word, place, pile):
    """ "2C?8H" is a doubtful 2C with the runner-up 8H."""
    card, *others = word.strip("()").split("?")
    outline, index = (tuple(map(tuple, project(_VIEW @ place, shape).tolist())) for shape in (_CARD, _INDEX))
    runners_up = tuple(Guess(other, 0.3) for other in others)
    return ReadCard(card, 0.6 if others else 0.99, bool(others), runners_up, outline, (index,), pile)


def reading(piles, discards="2C", unsure=None, warning=None):
    """`piles` has each one's cards by its bearing; "(7D)" is half seen. `unsure` is a card, and where it may belong."""
    cards, possible = [_card(word, move(-0.3, -0.5), None) for word in discards.split()], []
    for number, (bearing, words) in enumerate(piles.items(), 1):
        for word, place in zip(words.split(), hand_places(len(words.split()), bearing), strict=True):
            (possible if "(" in word else cards).append(_card(word, place, number))
    read = Reading(tuple(cards), tuple(possible), (Notice(warning),) if warning else (), tuple(piles))
    if unsure:
        place = [card.card for card in cards].index(unsure[0])
        return replace(read, regroupings=(Regrouping((place,), unsure[1], 0.3),))
    return read


class CarpetReader:
    """Gives whatever reading it was last handed."""

    def read(self, photo, expect=None):
        return self.next


def blank_photo():
    file = io.BytesIO()
    Image.new("RGB", (300, 300), "#265c42").save(file, "JPEG")
    return file.getvalue()
