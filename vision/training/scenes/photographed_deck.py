"""A deck of cut-out cards, and scenes drawn from it."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Floats, Pixels
from vision.classes import JOKER
from vision.training.cutting.card_set import TaughtCard
from vision.training.scenes import cloths, layouts
from vision.training.scenes.assets import Assets
from vision.training.scenes.blank import IndexBox
from vision.training.scenes.hands import deal, framed, photographed
from vision.training.scenes.printing import Deck
from vision.training.scenes.rng import Rng

_HAND_PHOTO = (1600, 1200)


class PhotographedDeck(Deck):
    """Each is a little unlike the photos, as the same cards are on another day. Backs are invented."""

    def __init__(self, rng: Rng, cards: Sequence[TaughtCard]) -> None:
        super().__init__(rng, Assets())
        # Of several jokers, one is left.
        self._cards = {card.name: card for card in rng.sample(cards, len(cards))}
        ace = self._cards["AS"]
        self.width = ace.face.shape[1] / len(ace.face) * rng.uniform(0.95, 1.05)
        self.four_indices, self.index_height = ace.place.on_right, ace.place.bottom - ace.place.top
        self._tones = (np.linspace(0, 1, 256) ** rng.log_uniform(0.85, 1.6) * 255).astype(np.uint8)
        self.joker_share = 0.04
        self._faces: dict[tuple[str, int], Pixels] = {}

    def index_box(self, card: str) -> IndexBox:
        if card not in self._cards:
            return super().index_box(card)
        place, (height, width) = self._cards[card].place, self._cards[card].face.shape[:2]
        return IndexBox(place.x * self.width * height / width, place.half_width, place.top, place.split, place.bottom)

    def has_index(self, card: str) -> bool:
        return card in self._cards or super().has_index(card)

    def has_right_indices(self, card: str) -> bool:
        return self._cards[card].place.on_right if card in self._cards else super().has_right_indices(card)

    def face(self, card: str, height: int) -> Pixels:
        if card not in self._cards:
            return super().face(card, height)
        if (card, height) not in self._faces:
            face = self._cards[card].face
            shrinking = cv2.INTER_AREA if height < len(face) * 0.7 else cv2.INTER_LINEAR
            face = cv2.resize(face, (round(self.width * height), height), interpolation=shrinking)
            self._faces[card, height] = cv2.LUT(face, self._tones)
        return self._faces[card, height]


def plain_hand(rng: Rng, deck: Deck, jokers: bool) -> tuple[Pixels, Floats]:
    """A whole hand from one deck, for telling better models from worse."""
    layout = rng.choice([layouts.row, layouts.row, layouts.fan, layouts.apart])
    laid = framed(rng, [deck], deal(rng), layout, _HAND_PHOTO, 25)
    laid = [replace(each, card="JS") if each.card == JOKER and not jokers else each for each in laid]
    return photographed(rng, cloths.cloth(rng, Assets(), _HAND_PHOTO), laid)
