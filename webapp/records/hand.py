"""A hand as a player enters it: the cards, where each came from, and the answers that no photo can give."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, Self

from vision import ReadCard, Reading
from vision.results import NoticeCode, Quad

MAX_PHOTOS = 2
MAX_CARDS = 60

Source = Literal["photo", "tapped", "typed"]


@dataclass(frozen=True)
class ReadPhoto:
    """A reading, and the small copy of its photo that is kept: it has no metadata."""

    reading: Reading
    jpeg: bytes
    width: int
    height: int


@dataclass(frozen=True)
class Sighting:
    """What the reader made of one card, and where it lies on which photo."""

    photo_id: int
    card: str
    confidence: float
    runners_up: tuple[str, ...]
    outline: Quad
    corner: Quad


@dataclass(frozen=True)
class HeldCard:
    """`checked` says that a player has looked at this card and named it."""

    id: int
    card: str
    doubtful: bool = False
    sighting: Sighting | None = None
    checked: bool = False


@dataclass(frozen=True)
class HandPhoto:
    """`warnings` maps the reader's codes to their values."""

    id: int
    width: int
    height: int
    warnings: dict[NoticeCode, dict[str, int | str]]


@dataclass(frozen=True)
class Hand:
    """`possible` cards are offered but not counted. `shown` answers "shown before the first draw?" by card.

    A hand that was tapped in knows only about the cards in `asked`.
    """

    source: Source
    cards: tuple[HeldCard, ...] = ()
    possible: tuple[HeldCard, ...] = ()
    photos: tuple[HandPhoto, ...] = ()
    shown: dict[str, bool] = field(default_factory=dict)
    laid_marriages: int | None = None
    asked: list[str] | None = None
    maal: int | None = None
    confirmed: bool = False

    @property
    def names(self) -> list[str]:
        return [held.card for held in self.cards]

    def find(self, card_id: int) -> HeldCard | None:
        return next((held for held in self.cards + self.possible if held.id == card_id), None)

    def with_photo(self, photo_id: int, width: int, height: int, reading: Reading) -> Self:
        held = [
            HeldCard(card_id, read.card, read.doubtful, _sighting(photo_id, read))
            for card_id, read in enumerate(reading.cards + reading.possible, self._next_id())
        ]
        photo = HandPhoto(photo_id, width, height, {notice.code: notice.values for notice in reading.warnings})
        sure, possible = held[: len(reading.cards)], held[len(reading.cards) :]
        grown = replace(self, photos=(*self.photos, photo), possible=(*self.possible, *possible))
        return grown._holding([*self.cards, *sure])

    def with_added(self, *cards: str) -> Self:
        added = [HeldCard(card_id, card) for card_id, card in enumerate(cards, self._next_id())]
        return self._holding([*self.cards, *added])

    def with_named(self, held: HeldCard, card: str) -> Self:
        """Settle what a card is. A possible card joins the hand."""
        named = replace(held, card=card, doubtful=False, checked=True)
        if held in self.possible:
            return self.without(held)._holding([*self.cards, named])
        return self._holding([named if other == held else other for other in self.cards])

    def without(self, held: HeldCard) -> Self:
        possible = tuple(other for other in self.possible if other != held)
        return replace(self, possible=possible)._holding([other for other in self.cards if other != held])

    def with_answer(self, tunnela: str, shown: bool) -> Self:
        return replace(self, shown={**self.shown, tunnela: shown}, confirmed=False)

    def with_shown_tunnela(self, card: str) -> Self:
        missing = 3 - self.names.count(card)
        return self.with_added(*[card] * missing).with_answer(card, shown=True)

    def _holding(self, cards: list[HeldCard]) -> Self:
        names = [held.card for held in cards]
        shown = {card: answer for card, answer in self.shown.items() if names.count(card) >= 3}
        return replace(self, cards=tuple(cards), shown=shown, confirmed=False)

    def _next_id(self) -> int:
        return max((held.id for held in self.cards + self.possible), default=0) + 1


def hand_to_json(hand: Hand) -> str:
    return json.dumps(asdict(hand), separators=(",", ":"))


def hand_from_json(text: str) -> Hand:
    data = json.loads(text)
    for key in ("cards", "possible"):
        data[key] = tuple(_held_from(held) for held in data[key])
    data["photos"] = tuple(HandPhoto(**photo) for photo in data["photos"])
    return Hand(**data)


def _held_from(data: dict[str, Any]) -> HeldCard:
    seen = data["sighting"]
    if seen is not None:
        seen["runners_up"] = tuple(seen["runners_up"])
        seen = Sighting(**seen | {key: _quad(seen[key]) for key in ("outline", "corner")})
    return HeldCard(**data | {"sighting": seen})


def _sighting(photo_id: int, read: ReadCard) -> Sighting:
    runners_up = tuple(guess.card for guess in read.runners_up)
    outline, corner = _rounded(read.outline), _rounded(read.indices[0] if read.indices else read.outline)
    return Sighting(photo_id, read.card, round(float(read.confidence), 3), runners_up, outline, corner)


def _rounded(quad: Quad) -> Quad:
    return _quad([[round(float(x), 4), round(float(y), 4)] for x, y in quad])


def _quad(points: list[list[float]]) -> Quad:
    a, b, c, d = ((x, y) for x, y in points)
    return a, b, c, d
