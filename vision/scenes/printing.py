"""Invents a deck and prints its cards. Places are in card heights, from the card's top left corner."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.classes import JOKER
from vision.scenes import cloths
from vision.scenes.assets import Assets
from vision.scenes.glyphs import FOREIGN_RANKS, Lettering, star_mask, suit_masks
from vision.scenes.rng import Rng

BACK = "back"
FOREIGN = "?"
"""The rank of a card printed with a letter that is none of RANKS."""
Colour = tuple[int, int, int]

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


@dataclass(frozen=True)
class IndexBox:
    """The top-left index. The rank ends at `split`, and the suit runs on to `bottom`."""

    x: float
    half_width: float
    top: float
    split: float
    bottom: float


@lru_cache(maxsize=256)
def _court_art(path: Path) -> Pixels:
    return cloths.load_picture(path)


class _Sheet:
    """A white card being printed on: ink only ever darkens it."""

    def __init__(self, width: float, height: int) -> None:
        self.pixels = np.full((height, round(width * height), 3), 255, np.uint8)

    def size(self, width: float, height: float) -> tuple[int, int]:
        return max(round(width * len(self.pixels)), 1), max(round(height * len(self.pixels)), 1)

    def paste(self, picture: Pixels, x: float, y: float, width: float, height: float, opaque: bool = False) -> None:
        scale = len(self.pixels)
        size = self.size(width, height)
        left, top = max(round(x * scale - size[0] / 2), 0), max(round(y * scale - size[1] / 2), 0)
        patch = self.pixels[top : top + size[1], left : left + size[0]]
        fitted = _resized(picture, size)[: patch.shape[0], : patch.shape[1]]
        patch[:] = fitted if opaque else np.minimum(patch, fitted)

    def turn(self) -> None:
        self.pixels[:] = cv2.flip(self.pixels, -1)


def _resized(picture: Pixels, size: tuple[int, int]) -> Pixels:
    while picture.shape[1] > size[0] * 2 and picture.shape[0] > size[1] * 2:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(picture, size)


def _inked(mask: Pixels, ink: Colour) -> Pixels:
    return cv2.merge([cv2.convertScaleAbs(mask, alpha=(level - 255) / 255, beta=255) for level in ink])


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
        self._jumbo = rng.odds(0.15)
        self.index_height = pick(0.24, 0.33) if self._jumbo else pick(0.125, 0.24)
        self._rank_height = self.index_height * (pick(0.47, 0.59) if rng.odds(0.7) else pick(0.42, 0.65))
        self._suit_height = max(self.index_height * pick(0.84, 0.98) - self._rank_height, self.index_height * 0.27)
        self._suit_aspect = pick(0.68, 1.1)
        self._suit_widths = {"S": pick(0.8, 1.02), "H": pick(0.9, 1.05), "D": pick(0.78, 1), "C": pick(0.95, 1.08)}
        self._top = pick(0.018, 0.06)
        self._half_width = self._rank_height * 0.36
        self._column = self._half_width + pick(0.01, 0.055)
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
        self._joker_style = rng.choices(["word", "sideways", "star", "star and word"], [3, 1, 2, 1])[0]
        self._joker_word = rng.choice(["JOKER", "JOKER", "JOKER", "Joker"])
        self._joker_length = min(self.index_height * pick(1.1, 2.2), 0.46) if rng.odds(0.75) else pick(0.4, 0.62)
        self._joker_titled = self._joker_style == "star" and rng.odds(0.35)
        self._star_size = min(self.index_height * pick(0.38, 0.8), 0.16)
        self._star = star_mask(rng)
        # A lone star is the hardest index to find, so its decks show it most.
        self.joker_share = 0.16 if self._joker_style == "star" else 0.04

    def index_box(self, card: str) -> IndexBox:
        if card == JOKER:
            length = self._star_size * 2 if self._joker_style == "star" else self._joker_length
            x = max(self._column, self._star_size / 2 + 0.015) if "star" in self._joker_style else self._column
            return IndexBox(x, self._half_width, self._top, self._top + length / 2, self._top + length)
        return IndexBox(
            self._column, self._half_width, self._top, self._top + self._rank_height, self._top + self.index_height
        )

    def has_right_indices(self, card: str) -> bool:
        return self.four_indices and (card != JOKER or self._joker_style.startswith("star"))

    def face(self, card: str, height: int) -> Pixels:
        """The card on white paper, `height` pixels tall."""
        sheet = _Sheet(self.width, height)
        if card == BACK:
            border = self._rng.uniform(0, 0.09)
            sheet.paste(cloths.pattern(self._rng, (120, 180)), self.width / 2, 0.5, self.width - border, 1 - border)
            return sheet.pixels
        if card[:-1] == FOREIGN:
            card = self._rng.choice(FOREIGN_RANKS) + card[-1]
        self._print_middle(sheet, card)
        column = self.index_box(card).x
        for _ in range(2):
            for x in (column, self.width - column)[: 1 + self.has_right_indices(card)]:
                if card == JOKER:
                    self._print_joker_index(sheet, x)
                else:
                    self._print_index(sheet, card, x)
            sheet.turn()
        return sheet.pixels

    def _stamp(self, name: str, mask: Pixels, ink: Colour, size: tuple[int, int]) -> Pixels:
        if (name, ink, size) not in self._stamps:
            self._stamps[name, ink, size] = _inked(_resized(mask, size), ink)
        return self._stamps[name, ink, size]

    def _print_suit(self, sheet: _Sheet, suit: str, x: float, y: float, height: float, turned: bool = False) -> None:
        width = height * self._suit_aspect * self._suit_widths[suit]
        stamp = self._stamp(suit, self._suits[suit], self._inks[suit], sheet.size(width, height))
        sheet.paste(cv2.flip(stamp, 0) if turned else stamp, x, y, width, height)

    def _print_index(self, sheet: _Sheet, card: str, x: float) -> None:
        rank, suit = card[:-1], card[-1]
        if rank not in self._ranks:
            self._ranks[rank] = self._lettering.rank(rank)
        mask = self._ranks[rank]
        width = min(self._rank_height * mask.shape[1] / mask.shape[0], self._column * 2 - 0.012)
        stamp = self._stamp(rank, mask, self._inks[suit], sheet.size(width, self._rank_height))
        sheet.paste(stamp, x, self._top + self._rank_height / 2, width, self._rank_height)
        self._print_suit(sheet, suit, x, self._top + self.index_height - self._suit_height / 2, self._suit_height)

    def _print_joker_index(self, sheet: _Sheet, x: float) -> None:
        ink = self._inks["H" if self._suit_aspect > 0.9 else "S"]
        top, end, width = self._top, self._top + self._joker_length, self._half_width * 1.4
        if self._joker_style.startswith("star"):
            size = self._star_size if self._joker_style == "star" else min(self._star_size, self._joker_length * 0.3)
            sheet.paste(_inked(self._star, ink), x, top + size / 2, size, size)
            top += size * 1.1
        if self._joker_style == "sideways":
            word = cv2.rotate(self._lettering.letter(self._joker_word), cv2.ROTATE_90_CLOCKWISE)
            sheet.paste(_inked(word, ink), x, (top + end) / 2, width, end - top)
        elif self._joker_style != "star":
            step = (end - top) / 5
            for row, letter in enumerate(self._joker_word):
                picture = _inked(self._lettering.letter(letter), ink)
                sheet.paste(picture, x, top + (row + 0.5) * step, min(width, step) * 0.85, step * 0.84)

    def _print_middle(self, sheet: _Sheet, card: str) -> None:
        rank, suit, middle = card[:-1], card[-1], self.width / 2
        if rank in _PIPS:
            if self._all_framed:
                self._print_frame(sheet)
            for x, y in _PIPS[rank]:
                place = middle + x * self._pip_reach[0], 0.5 + y * self._pip_reach[1]
                self._print_suit(sheet, suit, *place, self._pip_height, turned=y > 0)
        elif rank in ("A", "1", "T"):
            self._print_ace(sheet, suit)
        else:
            self._print_court(sheet, None if card == JOKER else suit)

    def _print_ace(self, sheet: _Sheet, suit: str) -> None:
        rng, middle = self._rng, self.width / 2
        if rng.odds(0.6 if suit == "S" else 0.1):
            engraving = cv2.cvtColor(cv2.cvtColor(self._art(), cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
            sheet.paste(engraving, middle, 0.5, self.width - 2 * self._frame_inset[0], rng.uniform(0.4, 0.7))
            for y in (rng.uniform(0.08, 0.2), rng.uniform(0.8, 0.92)):
                line = _inked(self._lettering.letter(rng.choice(cloths.WORDS)), self._inks[suit])
                sheet.paste(line, middle, y, rng.uniform(0.15, 0.3), rng.uniform(0.025, 0.07))
        self._print_suit(sheet, suit, middle, 0.5, self._pip_height * rng.uniform(1, 2.4))

    def _art(self) -> Pixels:
        if not self._assets.courts:
            return cloths.pattern(self._rng, (120, 220))
        art = _court_art(self._rng.choice(self._assets.courts))
        return cv2.flip(art, 1) if self._rng.odds(0.5) else art

    def _print_court(self, sheet: _Sheet, suit: str | None) -> None:
        inset_x, inset_y = self._frame_inset
        share = 1 if suit else self._rng.uniform(0.5, 1)  # a joker's figure often stands on bare paper
        sheet.paste(self._art(), self.width / 2, 0.5, (self.width - 2 * inset_x) * share, (1 - 2 * inset_y) * share)
        if suit is None:
            self._print_joker_title(sheet)
            return
        size = self._pip_height * 0.9
        x = self._rng.choice([inset_x + size * 0.55] * 2 + [self.width - inset_x - size * 0.55])
        for _ in range(2):
            sheet.paste(np.full((2, 2, 3), 255, np.uint8), x, inset_y + size * 0.62, size, size * 1.2, opaque=True)
            self._print_suit(sheet, suit, x, inset_y + size * 0.65, size)
            sheet.turn()
        self._print_frame(sheet)

    def _print_joker_title(self, sheet: _Sheet) -> None:
        """The word across each end, beside the star: it must not count as a second card."""
        room = self.width - 2 * self.index_box(JOKER).x - self._star_size * 1.3
        if not self._joker_titled or room <= 0.15:
            return
        word = _inked(self._lettering.letter(self._joker_word), self._inks["S"])
        height = min(self._star_size * 0.8, room * 0.3)
        for _ in range(2):
            sheet.paste(word, self.width / 2, self._top + self._star_size / 2, room * 0.9, height, opaque=True)
            sheet.turn()

    def _print_frame(self, sheet: _Sheet) -> None:
        if self._frame_ink:
            height, width = sheet.pixels.shape[:2]
            x, y = (round(inset * height) for inset in self._frame_inset)
            cv2.rectangle(sheet.pixels, (x, y), (width - x, height - y), self._frame_ink, 1 + height // 330)
