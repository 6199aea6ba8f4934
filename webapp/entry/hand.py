"""A hand as a player enters it: the cards, where each came from, and the answers that no photo can give."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeVar

from scoring import ALL_CARDS, Card
from vision import ReadCard, Reading
from vision.results import NoticeCode, Quad

MAX_PHOTOS = 2
MAX_CARDS = 60

CARDS = {str(card): card for card in ALL_CARDS}
"""By the name that is stored, and that the reader and the forms use."""

Source = Literal["photo", "tapped", "typed"]
Recount = Literal["", "tiplu", "rules"]
Record = TypeVar("Record")

# A hand from before these existed is then stored again letter for letter, so a deck still knows its lesson.
_STORED_ONLY_IF_SET = ("place", "carpet", "recount", "all_at")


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
    card: Card
    confidence: float
    runners_up: tuple[Card, ...]
    outline: Quad
    corner: Quad


@dataclass(frozen=True)
class PhotoPoint:
    """A point on a photo, in fractions of its width and height."""

    photo_id: int
    x: float
    y: float


@dataclass(frozen=True)
class HeldCard:
    """`checked` says that a player has looked at this card and named it.

    `place` is where the player pointed when adding a card that the reader passed over.
    """

    id: int
    card: Card
    doubtful: bool = False
    sighting: Sighting | None = None
    checked: bool = False
    place: PhotoPoint | None = None

    @property
    def photo_id(self) -> int | None:
        seen = self.sighting or self.place
        return seen.photo_id if seen else None


@dataclass(frozen=True)
class HandPhoto:
    """`warnings` maps the reader's codes to their values. Hands share a `carpet` photo, of the whole table."""

    id: int
    width: int
    height: int
    warnings: dict[NoticeCode, dict[str, int | str]]
    carpet: bool = False


@dataclass(frozen=True)
class Hand:
    """`possible` cards are offered but not counted. `shown` answers "shown before the first draw?" by card.

    A hand that was tapped in knows only about the cards in `asked`. `recount` is what has changed since its player
    counted it. `all_at` is the number of cards, just short of a whole hand, that its player said was all of them.
    """

    source: Source
    cards: tuple[HeldCard, ...] = ()
    possible: tuple[HeldCard, ...] = ()
    photos: tuple[HandPhoto, ...] = ()
    shown: dict[Card, bool] = field(default_factory=dict)
    laid_marriages: int | None = None
    asked: tuple[Card, ...] | None = None
    maal: int | None = None
    confirmed: bool = False
    recount: Recount = ""
    all_at: int = 0

    @property
    def faces(self) -> list[Card]:
        return [held.card for held in self.cards]

    @property
    def every(self) -> tuple[HeldCard, ...]:
        return self.cards + self.possible

    @property
    def is_pile(self) -> bool:
        return any(photo.carpet for photo in self.photos)

    @property
    def was_misread(self) -> bool:
        return bool(self.photos) and any(not held.sighting or held.sighting.card != held.card for held in self.cards)

    @classmethod
    def photographed(cls, photo_id: int, width: int, height: int, reading: Reading) -> Self:
        held = tuple(
            HeldCard(card_id, CARDS[read.card], read.doubtful, _sighting(photo_id, read))
            for card_id, read in enumerate(reading.cards + reading.possible, 1)
        )
        photo = HandPhoto(photo_id, width, height, {notice.code: notice.values for notice in reading.warnings})
        return cls("photo", held[: len(reading.cards)], held[len(reading.cards) :], (photo,))

    def find(self, card_id: int) -> HeldCard | None:
        return next((held for held in self.every if held.id == card_id), None)

    def joined(self, other: "Hand") -> Self:
        """With the cards and the photos of another, whose cards take new ids."""
        step = self._next_id() - 1
        cards, possible = ([replace(one, id=one.id + step) for one in each] for each in (other.cards, other.possible))
        return replace(self, photos=self.photos + other.photos).holding(
            [*self.cards, *cards], [*self.possible, *possible]
        )

    def holding(self, cards: Iterable[HeldCard], possible: Iterable[HeldCard] | None = None) -> Self:
        """With other cards, keeping the answers that still apply."""
        hand = replace(self, cards=tuple(cards), possible=self.possible if possible is None else tuple(possible))
        shown = {card: answer for card, answer in self.shown.items() if hand.faces.count(card) >= 3}
        return replace(hand, shown=shown, confirmed=False)

    def only(self, keep: Callable[[HeldCard], object]) -> Self:
        return self.holding(filter(keep, self.cards), filter(keep, self.possible))

    def without_photo(self, photo_id: int) -> Self:
        """The cards that were found or pointed at on it go too."""
        photos = tuple(photo for photo in self.photos if photo.id != photo_id)
        return replace(self, photos=photos).only(lambda held: held.photo_id != photo_id)

    def with_place(self, held: HeldCard, place: PhotoPoint) -> Self:
        return replace(self, cards=tuple(replace(one, place=place) if one == held else one for one in self.cards))

    def with_added(self, *cards: Card, place: PhotoPoint | None = None) -> Self:
        added = [HeldCard(card_id, card, place=place) for card_id, card in enumerate(cards, self._next_id())]
        return self.holding([*self.cards, *added])

    def with_named(self, held: HeldCard, card: Card) -> Self:
        """Settle what a card is. A possible card joins the hand."""
        named = replace(held, card=card, doubtful=False, checked=True)
        if held in self.possible:
            return self.without(held).holding([*self.cards, named])
        return self.holding([named if other == held else other for other in self.cards])

    def without(self, held: HeldCard) -> Self:
        return self.only(lambda other: other.id != held.id)

    def with_answer(self, tunnela: Card, shown: bool) -> Self:
        return replace(self, shown={**self.shown, tunnela: shown}, confirmed=False)

    def with_shown_tunnela(self, card: Card) -> Self:
        missing = 3 - self.faces.count(card)
        return self.with_added(*[card] * missing).with_answer(card, shown=True)

    def _next_id(self) -> int:
        return max((held.id for held in self.every), default=0) + 1


def hand_to_json(hand: object) -> str:
    """It takes any record that holds hands, too."""
    return json.dumps(hand, separators=(",", ":"), default=_to_json)


def hand_from_dict(data: dict[str, Any]) -> Hand:
    return _build(
        Hand,
        data,
        cards=_each(_held_from),
        possible=_each(_held_from),
        photos=_each(lambda photo: HandPhoto(**photo)),
        shown=lambda shown: {CARDS[name]: answer for name, answer in shown.items()},
        asked=_each(CARDS.__getitem__),
    )


def _to_json(value: object) -> object:
    if isinstance(value, Card):
        return str(value)
    stored = {key: each for key, each in vars(value).items() if each or key not in _STORED_ONLY_IF_SET}
    if isinstance(value, Hand):
        stored["shown"] = {str(card): answer for card, answer in value.shown.items()}
    return stored


def _held_from(data: dict[str, Any]) -> HeldCard:
    return _build(HeldCard, data, card=CARDS.__getitem__, sighting=_sighting_from, place=lambda at: PhotoPoint(**at))


def _sighting_from(data: dict[str, Any]) -> Sighting:
    card = CARDS.__getitem__
    return _build(Sighting, data, card=card, runners_up=_each(card), outline=_quad, corner=_quad)


def _build(record: Callable[..., Record], data: dict[str, Any], **readers: Callable[[Any], object]) -> Record:
    return record(**data | {key: read(data[key]) for key, read in readers.items() if data.get(key) is not None})


def _each(read: Callable[[Any], Record]) -> Callable[[list[Any]], tuple[Record, ...]]:
    return lambda values: tuple(map(read, values))


def _sighting(photo_id: int, read: ReadCard) -> Sighting:
    runners_up = tuple(CARDS[guess.card] for guess in read.runners_up if guess.card in CARDS)
    outline, corner = _rounded(read.outline), _rounded(read.indices[0] if read.indices else read.outline)
    return Sighting(photo_id, CARDS[read.card], round(float(read.confidence), 3), runners_up, outline, corner)


def _rounded(quad: Quad) -> Quad:
    return _quad([[round(float(x), 4), round(float(y), 4)] for x, y in quad])


def _quad(points: list[list[float]]) -> Quad:
    a, b, c, d = ((x, y) for x, y in points)
    return a, b, c, d
