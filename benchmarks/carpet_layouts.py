"""Finished rounds as they lie on a carpet, in card heights. Every card is listed after those that lie under it."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np

from vision.arrays import Floats
from vision.classes import CARDS, JOKER
from vision.training.scenes import layouts
from vision.training.scenes.camera import move, project
from vision.training.scenes.composition import Laid
from vision.training.scenes.hands import deal
from vision.training.scenes.printing import BACK, Deck
from vision.training.scenes.rng import Rng

Range = tuple[float, float]


@dataclass(frozen=True)
class Style:
    players: tuple[int, int] = (3, 5)
    room: Range = (0.7, 1.6)
    """The least gap between two hands. Below zero, their corners overlap."""
    spacing: Range = (0.08, 0.3)
    """The gap between the melds of one hand."""
    askew: float = 0.05
    """How far melds, hands and seats stray from true, in radians."""
    tilt: Range = (0, 25)
    """The camera's angle from straight down, in degrees."""
    in_two_rows: bool = False
    """Whether people sit along the sides of a mat, and not in a ring."""
    litter: float = 0
    """How widely a long round's discards are strewn. At zero there are a few, in a heap."""
    careless: float = 0
    """The share of losers who toss their cards down, or lay them out singly or in pairs."""
    swept: float = 0.15
    """The share of hands that are swept into a long row or two, or a wide fan or two."""
    upright: bool = False
    """Whether every hand has been turned to the camera."""


STYLES = {
    "tidy": Style(players=(2, 6)),
    "crowded": Style(players=(5, 6), room=(0.15, 0.4), spacing=(0.05, 0.2)),
    "ragged": Style(room=(0.5, 1.4), spacing=(0.05, 0.7), askew=0.17),
    "steep": Style(tilt=(40, 55)),
    "mat": Style(players=(4, 6), room=(0.6, 1.4), in_two_rows=True),
    "littered": Style(room=(0.5, 1.2), askew=0.1, litter=0.5),
    "careless": Style(askew=0.1, careless=0.7),
    "touching": Style(players=(4, 6), room=(-0.25, 0.1), spacing=(0.03, 0.15), swept=0.5),
    "upright": Style(room=(0.5, 1.2), swept=0.5, upright=True),
}


@dataclass(frozen=True)
class Carpet:
    hands: list[list[Laid]]
    """In seat order, anticlockwise from the winner."""
    middle: list[Laid]
    """The stock, the tiplu under it, and the discards."""

    @property
    def cards(self) -> list[Laid]:
        return [*self.middle, *(laid for hand in self.hands for laid in hand)]

    def moved(self, by: Floats) -> "Carpet":
        return Carpet([_moved(hand, by) for hand in self.hands], _moved(self.middle, by))


def _moved(cards: list[Laid], by: Floats) -> list[Laid]:
    return [replace(laid, place=by @ laid.place) for laid in cards]


def _corners(cards: list[Laid]) -> Floats:
    return np.concatenate([laid.outline for laid in cards])


def _centred(cards: list[Laid]) -> list[Laid]:
    corners = _corners(cards)
    return _moved(cards, move(*-(corners.min(0) + corners.max(0)) / 2))


def _rim(cards: list[Laid]) -> Floats:
    """Points along every card's edges, as complex numbers."""
    corners = np.array([laid.outline for laid in cards]) @ (1, 1j)
    return np.linspace(corners, np.roll(corners, 1, 1), 4, endpoint=False).ravel()


def _draw(rng: Rng, used: Counter[str], count: int) -> list[str]:
    cards = rng.sample([card for card in CARDS if card != JOKER and used[card] < 3], count)
    used.update(cards)
    return cards


def _melds(rng: Rng, used: Counter[str], count: int) -> list[list[str]]:
    melds: list[list[str]] = []
    while len(melds) < count:
        meld = list(rng.choice(deal(rng)))
        if len(meld) == 3 and max((used + Counter(meld)).values()) <= 3:
            used.update(meld)
            melds.append(meld)
    return melds


def _shown(rng: Rng, used: Counter[str], winner: bool) -> list[list[str]]:
    """A loser shows everything, the opening and the maal, or the maal alone."""
    shows = "melds" if winner else rng.choice(["all", "opening", "maal"])
    if shows == "melds":
        return _melds(rng, used, 7)
    if shows == "all":
        cuts = [0, *sorted(rng.sample(range(2, 11), rng.randint(1, 3))), 12]
        return _melds(rng, used, 3) + [_draw(rng, used, end - start) for start, end in pairwise(cuts)]
    maal = [_draw(rng, used, rng.randint(1, 3)) for _ in range(rng.randint(1, 2))]
    return _melds(rng, used, 3 * (shows == "opening")) + maal


def _tossed(rng: Rng, deck: Deck, cards: list[str]) -> list[Laid]:
    """Each lands on or beside one that is already down."""
    spots, spin = [0j], rng.choice([0.4, 2])
    while len(spots) < len(cards):
        spot = rng.choice(spots) + complex(rng.gauss(0, 0.55), rng.gauss(0, 0.35))
        spots += [spot] * all(abs(spot - other) > 0.45 for other in spots)
    places = (move(spot.real, spot.imag, rng.gauss(0, spin)) @ move(-deck.width / 2, -0.5) for spot in spots)
    return _centred([Laid(deck, card, place) for card, place in zip(cards, places, strict=True)])


def _hand(rng: Rng, deck: Deck, groups: list[list[str]], style: Style, winner: bool) -> list[Laid]:
    """Upright for a player who sits below it."""
    layout = rng.choice([layouts.row, layouts.row, layouts.fan, layouts.column])
    per_line = 7 if layout is layouts.column else rng.choice([3, 4])
    if style.careless and not winner and rng.odds(style.careless):
        cards, together = list(chain(*groups)), rng.choice([0, 1, 2])
        if not together:
            return _tossed(rng, deck, cards)
        groups, per_line = [cards[at : at + together] for at in range(0, len(cards), together)], 8 - 2 * together
    elif rng.odds(style.swept):
        cards, per_line, layout = list(chain(*groups)), 1, rng.choice([layouts.row, layouts.fan])
        groups = [cards[at : at + 11] for at in range(0, len(cards), 11)]
    hand: list[Laid] = []
    for start in range(0, len(groups), per_line):
        line: list[Laid] = []
        for group in groups[start : start + per_line]:
            places = (layouts.row if layout is layouts.column and len(group) > 4 else layout)(
                rng, deck, len(group), 1.3
            )
            laid = [Laid(deck, card, place) for card, place in zip(group, places, strict=True)]
            laid = _moved(_centred(laid), move(0, rng.gauss(0, style.askew), rng.gauss(0, style.askew)))
            left = _corners(line)[:, 0].max() + rng.uniform(*style.spacing) if line else 0
            line += _moved(laid, move(left - _corners(laid)[:, 0].min()))
        line = _centred(line)
        top = _corners(hand)[:, 1].max() + rng.uniform(*style.spacing) if hand else 0
        hand += _moved(line, move(rng.gauss(0, 3 * style.askew), top - _corners(line)[:, 1].min()))
    return _centred(hand)


def _middle(rng: Rng, deck: Deck, used: Counter[str], style: Style) -> list[Laid]:
    def heap(cards: list[str], x: float, spread: float, spin: float) -> Iterator[Laid]:
        turn = rng.gauss(0, 0.3)
        for card in cards:
            place = move(x + rng.gauss(0, spread), rng.gauss(0, spread), turn + rng.gauss(0, spin))
            yield Laid(deck, card, place @ move(-deck.width / 2, -0.5))

    peeping = move(-0.75, 0.35, -math.pi / 2) @ move(-deck.width / 2, -0.5)
    tiplu = [Laid(deck, card, peeping) for card in _draw(rng, used, int(rng.odds(0.4)))]
    spread, spin = rng.choice([(0.02, 0.05), (0.12, 0.5), (0.1 + style.askew, 2)])
    spread, spin, count = (style.litter, 2, rng.randint(15, 35)) if style.litter else (spread, spin, rng.randint(1, 9))
    discards = heap(_draw(rng, used, count), 0.55 + spread, spread, spin)
    cards = [*tiplu, *heap([BACK] * 3, -0.55, 0.02, 0.05), *discards]
    return _moved(cards, move(rng.gauss(0, 3 * style.askew), rng.gauss(0, 3 * style.askew), rng.uniform(0, math.tau)))


def _slid_clear(cards: list[Laid], way: complex, others: list[Laid], room: float) -> list[Laid]:
    """Brought in along `way` from far out, until they are `room` from the others."""
    rim, other_rim, distance = _rim(cards), _rim(others), 30.0
    while distance > 0 and (gap := np.abs(rim[:, None] + way * distance - other_rim).min() - max(room, 0.12)) > 0.03:
        distance -= gap
    distance += min(room - 0.12, 0)
    return _moved(cards, move((way * distance).real, (way * distance).imag))


def _in_a_ring(rng: Rng, hands: list[list[Laid]], middle: list[Laid], style: Style) -> list[list[Laid]]:
    seated: list[list[Laid]] = []
    lap = [Laid(middle[0].deck, BACK, move(turn=turn) @ move(0, 0.15 * len(hands))) for turn in range(6)]
    for seat, hand in enumerate(hands):
        bearing = -math.tau * (seat + rng.gauss(0, style.askew * 0.6)) / len(hands)
        hand = _moved(hand, move(turn=bearing * (not style.upright) + rng.gauss(0, style.askew)))
        way = complex(-math.sin(bearing), math.cos(bearing))
        seated.append(_slid_clear(hand, way, [*middle, *lap, *chain(*seated)], rng.uniform(*style.room)))
    return seated


def _in_two_rows(rng: Rng, hands: list[list[Laid]], middle: list[Laid], style: Style) -> list[list[Laid]]:
    seated, half = [], len(hands) // 2
    for turn, side in ((0, hands[:half]), (math.pi, hands[half:])):
        row, left = [], 0.0
        for hand in side:
            corners, front = _corners(hand), np.abs(_corners(middle)).max() + rng.uniform(*style.room)
            row.append(_moved(hand, move(*((left, front) - corners.min(0)))))
            left += np.ptp(corners[:, 0]) + rng.uniform(*style.room)
        seated += [_moved(hand, move(turn=turn) @ move(-left / 2)) for hand in row]
    return seated


def lay_out(rng: Rng, deck: Deck, style: Style) -> Carpet:
    used = Counter[str]()
    seats = range(rng.randint(*style.players))
    hands = [_hand(rng, deck, _shown(rng, used, seat == 0), style, seat == 0) for seat in seats]
    middle = _middle(rng, deck, used, style)
    return Carpet((_in_two_rows if style.in_two_rows else _in_a_ring)(rng, hands, middle, style), middle)


def in_view(rng: Rng, carpet: Carpet, style: Style, size: tuple[int, int]) -> Carpet:
    """The carpet in a photo's pixels, as a phone's main camera sees it when it just fills the frame."""
    corners, tilt = _corners(carpet.cards), math.radians(rng.uniform(*style.tilt))
    middle = (corners.min(0) + corners.max(0)) / 2
    distance = np.linalg.norm(corners - middle, axis=1).max() * 2.2
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    # People stand so that the carpet's longer side runs across the photo.
    turns = (lean @ move(turn=rng.uniform(0, math.tau)) @ move(*-middle) for _ in range(2))
    view = max(turns, key=lambda view: min(size / np.ptp(project(view, corners), axis=0)))
    seen = project(view, corners)
    zoom = min(size / np.ptp(seen, axis=0)) * rng.uniform(0.85, 0.96)
    return carpet.moved(move(size[0] / 2, size[1] / 2, zoom=zoom) @ move(*-(seen.min(0) + seen.max(0)) / 2) @ view)
