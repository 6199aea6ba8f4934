"""Invents a deck's joker. Real ones share nothing but the lack of a rank and a suit."""

import string

import cv2
import numpy as np

from vision.arrays import Pixels
from vision.reader import face_crops
from vision.training.scenes import artwork, cloths
from vision.training.scenes.assets import Assets
from vision.training.scenes.blank import Blank, Colour, IndexBox, cutout, resized
from vision.training.scenes.glyphs import star_mask, suit_masks, trimmed, typeset
from vision.training.scenes.rng import Rng

_INDEX_MARKS = {"stacked word": 19, "sideways word": 11, "star": 15, "emblem over word": 9}
"""Corner marks that are read as an index, and how common each is."""
_OTHER_MARKS = {"monogram": 11, "emblem": 8, "letter over emblem": 3, "word across": 8, "nothing": 16}
"""Corners that tell too little: such a joker is known by its whole face."""
_WORDS = (*["JOKER"] * 9, "Joker", "Joker", "Joker", "joker", "JOLLY", "COMODIN", "WILD")
_TITLES = (*_WORDS, "THE JOLLY", "The Joker", *cloths.WORDS)
_SIDE = 420
"""Pixels down a printed joker."""


class Joker:
    def __init__(self, rng: Rng, assets: Assets, width: float, usual_index: IndexBox, mark: str | None = None) -> None:
        """With a `mark` it is a plain joker, on bare paper and with nothing else to read."""
        self._rng, self._assets, self._width, self._plain = rng, assets, width, bool(mark)
        pick, marks = rng.uniform, _INDEX_MARKS | _OTHER_MARKS
        self.mark = mark or rng.choices(list(marks), list(marks.values()))[0]
        self.has_index = self.mark in _INDEX_MARKS
        self.on_right = self.mark in ("star", "emblem") and rng.odds(0.45)
        self._ground = "paper" if mark else rng.choices(["paper", "tint", "dark", "picture"], [72, 7, 13, 8])[0]
        inks = [(round(pick(5, 60)),) * 3] * 3 + [(round(pick(160, 245)), 35, 40)] * 2 + [rng.colour(0, 170)]
        if self._ground == "dark":
            inks = [(245, 245, 245), (245, 245, 245), (225, 185, 70), (230, 50, 50), rng.colour(130)]
        self._ink: Colour = rng.choice(inks)
        fonts = assets.display_fonts if assets.display_fonts and rng.odds(0.25) else assets.fonts
        self._font = rng.choice(fonts) if fonts else None
        self._word = "JOKER" if mark else rng.choice(_WORDS)
        index_height = usual_index.bottom - usual_index.top
        self._length = min(index_height * pick(1.1, 2.2), 0.46) if rng.odds(0.65) else pick(0.35, 0.62)
        self._half_width = usual_index.half_width * pick(0.8, 1.3)
        self._size = min(index_height * pick(0.38, 0.8), 0.16) if rng.odds(0.8) else pick(0.1, 0.19)
        self._top = usual_index.top + pick(0, 0.02)
        reach = self._half_width if self.mark.endswith(("ed word", "ways word")) else self._size / 2
        self._x = max(usual_index.x, reach + pick(0.012, 0.04))
        self._face: Pixels | None = None

    @property
    def index_box(self) -> IndexBox:
        """Where its index is, or where one would be."""
        if self.has_index:
            x, top, length = self._x, self._top, self._size * 2 if self.mark == "star" else self._length
            return IndexBox(x, self._half_width, top, top + length / 2, top + length)
        (x, top), (_, bottom) = face_crops.CORNER_SPINE.tolist()
        return IndexBox(x, 0.04, top, (top + bottom) / 2, bottom)

    def face(self, height: int) -> Pixels:
        if self._face is None:
            self._face = self._print()
        return resized(self._face, (round(self._width * height), height))

    def _print(self) -> Pixels:
        rng, blank = self._rng, Blank(self._width, _SIDE)
        self._print_ground(blank)
        ground = np.full_like(blank.pixels, 255) if self._ground == "picture" else blank.pixels.copy()
        if self._plain:
            blank.cover(artwork.figure(rng, self._assets, self._ink), self._width / 2, 0.5, self._width / 2, 0.55)
        else:
            self._print_middle(blank)
        self._print_corners(blank, ground)
        return blank.pixels

    def _print_middle(self, blank: Blank) -> None:
        rng = self._rng
        if rng.odds(0.22):
            inset = rng.choice([rng.uniform(0.015, 0.05), self._x + self._half_width + 0.015])
            blank.frame(inset, rng.choice([inset, rng.uniform(0.03, 0.12)]), self._ink, rng.randint(1, 4))
        self._print_figure(blank)
        if rng.odds(0.12):
            self._print_little_cards(blank)
        if rng.odds(0.12):
            self._print_pips(blank)
        if rng.odds(0 if self.mark == "word across" else 0.15 if "word" in self.mark else 0.6):
            self._print_title(blank)

    def _print_ground(self, blank: Blank) -> None:
        rng = self._rng
        if self._ground == "paper":
            return
        if self._ground == "picture":
            ground = artwork.court(rng, self._assets)
        else:
            dark = rng.choice([(rng.randint(5, 45),) * 3, rng.colour(0, 70), rng.colour(0, 150)])
            colour = dark if self._ground == "dark" else rng.colour(185)
            ground = np.clip(colour + rng.arrays.normal(0, 7, (3, 2, 1)), 0, 255).astype(np.uint8)
        border = rng.uniform(0.03, 0.13) if rng.odds(0.8 if self._ground == "picture" else 0.4) else 0
        blank.paste(ground, self._width / 2, 0.5, self._width - border, 1 - border)

    def _print_figure(self, blank: Blank) -> None:
        rng, pick = self._rng, self._rng.uniform
        if rng.odds(0.06):
            word = artwork.turned(self._text(self._word), rng.choice([0, 90, -90, pick(-65, 65)]))
            width = min(self._width * 0.8, 0.75 * word.shape[1] / len(word))
            blank.cover(word, self._width / 2, 0.5, width, width * len(word) / word.shape[1])
            return
        art, width = artwork.figure(rng, self._assets, self._ink), self._width * pick(0.45, rng.choice([0.75, 0.75, 1]))
        x = self._width / 2 + rng.gauss(0, 0.015)
        if rng.odds(0.15):  # double-headed, as a court is
            for _ in range(2):
                blank.cover(art, x, 0.3, width * 0.85, 0.46)
                blank.turn()
        else:
            blank.cover(art, x, 0.5 + rng.gauss(0, 0.03), width, min(width * pick(1, 1.9), 0.94))

    def _print_little_cards(self, blank: Blank) -> None:
        """A juggler's or a conjuror's, each with a rank and a suit, and none a card of the hand."""
        rng, pick, suits = self._rng, self._rng.uniform, suit_masks(self._rng)
        height, x, y, turn = pick(0.14, 0.3), pick(0.3, 0.5) * self._width, pick(0.25, 0.75), pick(-40, 60)
        column, size, scattered = rng.choice([0.17, 0.22, 0.35]), pick(0.22, 0.38), rng.odds(0.4)
        for suit in rng.sample(sorted(suits), rng.randint(2, 4)):
            little, ink = Blank(0.7, 100), (210, 30, 35) if suit in "HD" else (20, 20, 20)
            rank = cutout(typeset(rng.choice("AAAAAKQJ7"), self._font), ink)
            little.cover(rank, column, 0.08 + size / 2, size * 0.75, size)
            little.cover(cutout(suits[suit], ink), column, 0.12 + size * 1.45, size * 0.8, size * 0.9)
            little.frame(0.01, 0.01, (40, 40, 40), 2)
            art = artwork.turned(cv2.cvtColor(little.pixels, cv2.COLOR_RGB2RGBA), turn)
            blank.cover(art, x, y, height * art.shape[1] / 100, height * len(art) / 100)
            x, y = (pick(0.25, 0.75) * self._width, pick(0.2, 0.8)) if scattered else (x + height * 0.3, y)
            turn -= pick(10, 30)

    def _print_pips(self, blank: Blank) -> None:
        rng, size = self._rng, self._rng.uniform(0.05, 0.13)
        for suit, mask in [*suit_masks(rng).items()] * rng.randint(1, 2):
            art = artwork.turned(cutout(mask, (210, 30, 35) if suit in "HD" else (20, 20, 20)), rng.gauss(0, 40))
            blank.cover(art, rng.uniform(0.2, 0.8) * self._width, rng.uniform(0.22, 0.85), size, size)

    def _print_title(self, blank: Blank) -> None:
        rng = self._rng
        room = self._width - (0.1 if self.mark == "nothing" else 2 * self._x + self._size * 1.2)
        width, height = max(room, 0.2) * rng.uniform(0.7, 1), rng.uniform(0.045, 0.11)
        y, ends = rng.uniform(0.03, 0.13) + height / 2, rng.choice(["top", "bottom", "both", "turned", "turned"])
        title = self._text(rng.choice(_TITLES))
        if ends != "bottom":
            blank.cover(title, self._width / 2, y, width, height)
        if ends != "top":
            blank.cover(cv2.flip(title, -1) if ends == "turned" else title, self._width / 2, 1 - y, width, height)

    def _print_corners(self, blank: Blank, ground: Pixels) -> None:
        rng = self._rng
        if self.mark == "nothing":
            return
        art, width, height = self._mark()
        x = max(self._x, width / 2 + 0.03) if self.mark == "word across" else self._x
        word_opposite = not self.on_right and "word" not in self.mark and rng.odds(0.1)
        for _ in range(2 if self.has_index or rng.odds(0.75) else 1):
            for at in (x, self._width - x)[: 1 + self.on_right]:
                (left, top), (right, bottom) = (
                    blank.size(at + way * (width / 2 + 0.006), self._top + height / 2 + way * (height / 2 + 0.006))
                    for way in (-1, 1)
                )
                blank.pixels[top:bottom, left:right] = ground[top:bottom, left:right]  # the figure keeps clear of it
                blank.cover(art, at, self._top + height / 2, width, height)
            if word_opposite:
                place = self._width - self._x, self._top + self._length / 2
                blank.cover(self._stacked(), *place, self._half_width * 1.4, self._length)
            blank.turn()

    def _mark(self) -> tuple[Pixels, float, float]:
        """The corner's mark, with its width and height."""
        rng, size, width = self._rng, self._size, self._half_width * self._rng.uniform(1.1, 1.9)
        device = star_mask(rng) if self.mark == "star" or rng.odds(0.6) else artwork.emblem(rng, self._assets)
        match self.mark:
            case "stacked word":
                return self._stacked(), min(width, self._length / 4.5), self._length
            case "sideways word":
                return artwork.turned(self._text(self._word), rng.choice([90, -90])), width, self._length
            case "word across":
                height = rng.uniform(0.05, 0.13)
                return self._text(self._word), min(height * rng.uniform(2.5, 4.5), self._width * 0.8), height
            case "star":
                return cutout(device, self._ink), size, size
            case "emblem":
                return cutout(artwork.emblem(rng, self._assets), self._ink), size, size * rng.uniform(1, 1.4)
            case "monogram":
                return cutout(self._monogram(), self._ink), size, size * rng.uniform(1, 1.9)
            case "letter over emblem":
                parts = [resized(typeset("J", self._font), (44, 70)), resized(device, (60, 60))]
                return _column([cutout(part, self._ink) for part in parts], 8), size * 0.8, size * 1.9
        size = min(size, self._length * 0.3)
        letters = resized(self._stacked(), (round(min(width / size, 0.9) * 60), round((self._length / size - 1) * 60)))
        return _column([cutout(resized(device, (60, 60)), self._ink), letters], 6), size, self._length

    def _text(self, text: str) -> Pixels:
        return cutout(typeset(text, self._font), self._ink)

    def _stacked(self) -> Pixels:
        letters = [typeset(letter, self._font) for letter in self._word]
        return cutout(_column(letters, self._rng.randint(8, 35)), self._ink)

    def _monogram(self) -> Pixels:
        """A maker's initials, woven together."""
        rng, mask = self._rng, np.zeros((160, 120), np.uint8)
        for letter in rng.choices(string.ascii_uppercase + "SSSUUCCJ&$", k=rng.choice([1, 2, 2, 2, 3])):
            width, height = rng.randint(60, 120), rng.randint(80, 160)
            left, top = (120 - width) // 2, rng.choice([(160 - height) // 2, rng.randint(0, 160 - height)])
            mask[top : top + height, left : left + width] |= resized(typeset(letter, self._font), (width, height))
        if rng.odds(0.2):
            mask = np.pad(trimmed(mask), 28)
            centre = mask.shape[1] // 2, len(mask) // 2
            cv2.ellipse(mask, centre, (centre[0] - 5, centre[1] - 5), 0, 0, 360, (255,), 7)
        return trimmed(mask)


def _column(parts: list[Pixels], gap: int) -> Pixels:
    """One under another, centred."""
    width = max(part.shape[1] for part in parts)
    spare = [width - part.shape[1] for part in parts]
    padded = [cv2.copyMakeBorder(p, 0, gap, s // 2, s - s // 2, 0) for p, s in zip(parts, spare, strict=True)]
    return np.concatenate(padded)[:-gap]
