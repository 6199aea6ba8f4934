"""Invents a deck and prints its cards. Places are in card heights, from the card's top left corner."""

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.classes import JOKER
from vision.training.scenes import artwork, backs, cloths
from vision.training.scenes.assets import Assets
from vision.training.scenes.blank import Blank, Colour, IndexBox, inked, resized
from vision.training.scenes.glyphs import Lettering, suit_masks
from vision.training.scenes.jokers import Joker
from vision.training.scenes.rng import Rng

BACK = "back"

_SIDES = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
_THIRDS = [(x, y / 3) for x, y in _SIDES]
_PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_SIDES],
    "5": [*_SIDES, (0, 0)],
    "6": [*_SIDES, (-1, 0), (1, 0)],
    "7": [*_SIDES, (-1, 0), (1, 0), (0, -0.5)],
    "8": [*_SIDES, (-1, 0), (1, 0), (0, -0.5), (0, 0.5)],
    "9": [*_SIDES, *_THIRDS, (0, 0)],
    "10": [*_SIDES, *_THIRDS, (0, -0.66), (0, 0.66)],
}


class Deck:
    def __init__(self, rng: Rng, assets: Assets) -> None:
        self._rng, self._assets = rng, assets
        pick = rng.uniform
        self.width = pick(0.61, 0.74)
        self.four_indices = rng.odds(0.5)
        self.corner_radius = pick(0.02, 0.055)
        self.paper = tuple(np.clip(pick(225, 252) - np.array([0, 0.35, 1]) * pick(-6, 26), 0, 255))
        if rng.odds(0.05):  # yellowed with age, or gold foil
            self.paper = tuple(pick(205, 245) - np.array([0, pick(0.25, 0.45), 1]) * pick(30, 110))
        self.index_height = pick(*rng.choices([(0.125, 0.24), (0.24, 0.33), (0.33, 0.47)], [76, 14, 10])[0])
        self._jumbo = self.index_height > 0.24
        self._bare = self.index_height > 0.3 and rng.odds(0.5)  # nothing but indices, for poor eyes
        self._rank_height = self.index_height * (pick(0.47, 0.59) if rng.odds(0.7) else pick(0.42, 0.65))
        self._suit_height = max(self.index_height * pick(0.84, 0.98) - self._rank_height, self.index_height * 0.27)
        self._suit_aspect = pick(0.68, 1.1)
        self._suit_widths = {"S": pick(0.8, 1.02), "H": pick(0.9, 1.05), "D": pick(0.78, 1), "C": pick(0.95, 1.08)}
        self._top = pick(0.018, 0.06)
        self._half_width = self._rank_height * 0.36
        self._column = self._half_width + pick(0.01, 0.07 if self._jumbo else 0.055)
        self._lettering = Lettering(rng, assets)
        black = (round(pick(5, 50)),) * 3
        self._inks: dict[str, Colour] = dict.fromkeys("SC", black)
        self._inks |= dict.fromkeys("HD", (round(pick(150, 245)), round(pick(10, 65)), round(pick(15, 65))))
        if rng.odds(0.02):  # a four-colour deck
            self._inks |= {"C": (20, round(pick(90, 150)), 50), "D": rng.choice([(25, 70, 180), (235, 130, 20)])}
        self._suits = suit_masks(rng)
        self._stamps: dict[tuple[str, Colour, tuple[int, int]], Pixels] = {}
        self._ranks: dict[str, Pixels] = {}
        self._pip_height = pick(0.09, 0.13) if self._jumbo else pick(0.125, 0.21)
        pip_x = self._column + self._half_width + self._pip_height * self._suit_aspect / 2 + pick(-0.015, 0.035)
        self._pip_reach = max(self.width / 2 - pip_x, 0.06), pick(0.18, 0.27) if self._jumbo else pick(0.27, 0.38)
        self._frame_ink = rng.choice([black, black, (40, 70, 160), self._inks["H"], (200, 160, 40), None])
        self._frame_inset = self._column + self._half_width + pick(-0.004, 0.025), pick(0.03, 0.12)
        self._all_framed = rng.odds(0.5 if self._jumbo else 0.06)
        self._index = IndexBox(
            self._column, self._half_width, self._top, self._top + self._rank_height, self._top + self.index_height
        )
        self.joker = Joker(rng, assets, self.width, self._index)
        self.joker_share = rng.choice([0.04, 0.25]) if self.joker.has_index else 0.3
        self._backs: dict[int, Pixels] = {}

    def index_box(self, card: str) -> IndexBox:
        return self.joker.index_box if card == JOKER else self._index

    def has_index(self, card: str) -> bool:
        return self.joker.has_index if card == JOKER else card != BACK

    def has_right_indices(self, card: str) -> bool:
        return self.has_index(card) and (self.joker.on_right if card == JOKER else self.four_indices)

    def face(self, card: str, height: int) -> Pixels:
        """The card on white paper, `height` pixels tall."""
        if card == JOKER:
            return self.joker.face(height)
        if card == BACK:
            pack = self._rng.randrange(3)  # each pack has its own
            if pack not in self._backs:
                self._backs[pack] = backs.back(self._rng, self._assets, self.width)
            return resized(self._backs[pack], (round(self.width * height), height))
        blank = Blank(self.width, height)
        if not self._bare:
            self._print_middle(blank, card)
        for _ in range(2):
            for x in (self._column, self.width - self._column)[: 1 + self.four_indices]:
                self._print_index(blank, card, x)
            blank.turn()
        return blank.pixels

    def _stamp(self, name: str, mask: Pixels, ink: Colour, size: tuple[int, int]) -> Pixels:
        if (name, ink, size) not in self._stamps:
            self._stamps[name, ink, size] = inked(resized(mask, size), ink)
        return self._stamps[name, ink, size]

    def _print_suit(self, blank: Blank, suit: str, x: float, y: float, height: float, turned: bool = False) -> None:
        width = height * self._suit_aspect * self._suit_widths[suit]
        stamp = self._stamp(suit, self._suits[suit], self._inks[suit], blank.size(width, height))
        blank.paste(cv2.flip(stamp, 0) if turned else stamp, x, y, width, height)

    def _print_index(self, blank: Blank, card: str, x: float) -> None:
        rank, suit = card[:-1], card[-1]
        if rank not in self._ranks:
            self._ranks[rank] = self._lettering.rank(rank)
        mask = self._ranks[rank]
        width = min(self._rank_height * mask.shape[1] / mask.shape[0], self._column * 2 - 0.012)
        stamp = self._stamp(rank, mask, self._inks[suit], blank.size(width, self._rank_height))
        blank.paste(stamp, x, self._top + self._rank_height / 2, width, self._rank_height)
        self._print_suit(blank, suit, x, self._top + self.index_height - self._suit_height / 2, self._suit_height)

    def _print_middle(self, blank: Blank, card: str) -> None:
        rank, suit, middle = card[:-1], card[-1], self.width / 2
        if rank in _PIPS:
            if self._all_framed:
                self._print_frame(blank)
            for x, y in _PIPS[rank]:
                place = middle + x * self._pip_reach[0], 0.5 + y * self._pip_reach[1]
                self._print_suit(blank, suit, *place, self._pip_height, turned=y > 0)
        elif rank in ("A", "1", "T"):
            self._print_ace(blank, suit)
        else:
            self._print_court(blank, suit)

    def _print_ace(self, blank: Blank, suit: str) -> None:
        rng, middle = self._rng, self.width / 2
        if rng.odds(0.6 if suit == "S" else 0.1):
            engraving = cv2.merge([cv2.cvtColor(artwork.court(rng, self._assets), cv2.COLOR_RGB2GRAY)] * 3)
            blank.paste(engraving, middle, 0.5, self.width - 2 * self._frame_inset[0], rng.uniform(0.4, 0.7))
            for y in (rng.uniform(0.08, 0.2), rng.uniform(0.8, 0.92)):
                line = inked(self._lettering.letter(rng.choice(cloths.WORDS)), self._inks[suit])
                blank.paste(line, middle, y, rng.uniform(0.15, 0.3), rng.uniform(0.025, 0.07))
        self._print_suit(blank, suit, middle, 0.5, self._pip_height * rng.uniform(1, 2.4))

    def _print_court(self, blank: Blank, suit: str) -> None:
        inset_x, inset_y = self._frame_inset
        art = artwork.court(self._rng, self._assets)
        blank.paste(art, self.width / 2, 0.5, self.width - 2 * inset_x, 1 - 2 * inset_y)
        size = self._pip_height * 0.9
        x = self._rng.choice([inset_x + size * 0.55] * 2 + [self.width - inset_x - size * 0.55])
        for _ in range(2):
            blank.paste(np.full((2, 2, 3), 255, np.uint8), x, inset_y + size * 0.62, size, size * 1.2, opaque=True)
            self._print_suit(blank, suit, x, inset_y + size * 0.65, size)
            blank.turn()
        self._print_frame(blank)

    def _print_frame(self, blank: Blank) -> None:
        if self._frame_ink:
            blank.frame(*self._frame_inset, self._frame_ink, 1 + len(blank.pixels) // 330)
