"""Finds the melds that leave the fewest cards over, given as many of the three pure sequences as the hand has.

The search tries to leave no card over, then one, and so on. It chooses the pure sequences first, because only
there does it matter which wild card is which. For the other cards the wilds are just a number, and every dead
end is remembered.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from scoring.cards import RANKS, Card, is_wild
from scoring.melds.kinds import SHORTEST
from scoring.melds.shapes import MOST_ODD_WILDS, Shape, pure_shapes, wild_shapes

PURE_NEEDED = 3

Pile = int
"""A multiset of cards, as a counter of `_BITS` bits for each kind: quick to subtract and to remember."""

_BITS = 7
_MANY_OPENINGS = 500
_Options = list[tuple[Pile, Shape]]
_Shapes = tuple[Shape, ...]


def best_melds(cards: Sequence[Card], tiplu: Card | None, pure_needed: int = PURE_NEEDED) -> list[list[Card]]:
    hand = Counter(sorted(cards))
    wilds = Counter({card: copies for card, copies in hand.items() if is_wild(card, tiplu)})
    shapes = _Search(hand, wilds).best(pure_needed)
    return _deal_wilds(shapes, wilds - Counter(card for shape in shapes for card in shape.cards))


def _deal_wilds(shapes: _Shapes, wilds: Counter[Card]) -> list[list[Card]]:
    """Fills each shape's gaps. Of the wilds that remain, threes meld by themselves, and odd ones go where they fit."""
    stock = wilds.elements()
    melds = [[*shape.cards, *islice(stock, shape.wilds)] for shape in shapes]
    rooms = [shape.room for shape in shapes]
    for _ in range((wilds.total() - sum(shape.wilds for shape in shapes)) // SHORTEST):
        melds.append(list(islice(stock, SHORTEST)))
        rooms.append(MOST_ODD_WILDS)
    for meld, room in reversed(list(zip(melds, rooms, strict=True))):
        meld += islice(stock, room)
    return melds


class _Search:
    def __init__(self, hand: Counter[Card], wilds: Counter[Card]) -> None:
        naturals = hand - wilds
        shapes = wild_shapes(naturals, wilds.total())
        kinds = [*_search_order(naturals, shapes), *wilds]
        self._unit = {card: 1 << _BITS * place for place, card in enumerate(kinds)}
        # Taking more of a card than a pile has makes its counter borrow, which sets the counter's top bit.
        self._borrowed = self._pile(kinds) << _BITS - 1
        self._naturals_mask = (1 << _BITS * len(naturals)) - 1
        self._hand = self._pile(hand.elements())
        self._pure = [(self._pile(shape.cards), shape) for shape in pure_shapes(hand)]
        # By the first card of a shape, and then by the number of wilds at hand.
        self._starting_with: list[list[_Options]] = [[[] for _ in range(wilds.total() + 1)] for _ in naturals]
        for shape in shapes:
            part = self._pile(shape.cards)
            for options in self._starting_with[_first_kind(part)][shape.wilds :]:
                options.append((part, shape))
        self._dead_ends: dict[tuple[Pile, int, int], int] = {}

    def best(self, pure_needed: int) -> _Shapes:
        openings = self._openings(pure_needed)
        spare = 0
        # Asking for pure melds can only leave more over, so one search without them can rule out all openings at once.
        while len(openings) > _MANY_OPENINGS and self._cover(*self._split(self._hand), spare) is None:
            spare += 1
        while True:
            for rest, pure in openings.items():
                if (others := self._cover(*self._split(rest), spare)) is not None:
                    return pure + others
            spare += 1

    def _openings(self, pure_needed: int) -> dict[Pile, _Shapes]:
        """Each pile that can remain after laying so many pure melds, or as many as there are, with those melds."""
        openings: list[tuple[Pile, _Shapes, int]] = [(self._hand, (), 0)]
        for _ in range(pure_needed):
            longer = [
                (pile - part, (*laid, shape), place)
                for pile, laid, start in openings
                for place, (part, shape) in enumerate(self._pure[start:], start)
                if not (pile - part) & self._borrowed
            ]
            openings = longer or openings
        return {pile: laid for pile, laid, _ in openings}

    def _cover(self, pile: Pile, wilds: int, spare: int, room: int = 0) -> _Shapes | None:
        """Melds of any kind that leave at most `spare` cards over. Those chosen so far have `room` for odd wilds."""
        if not pile:
            return () if wilds >= SHORTEST or wilds <= spare + room else None
        state = pile, wilds, room if room < wilds else wilds  # room for more wilds than there are changes nothing
        if spare <= self._dead_ends.get(state, -1):
            return None
        first, borrowed = _first_kind(pile), self._borrowed
        for part, shape in self._starting_with[first][wilds]:
            if not (pile - part) & borrowed:
                more_room = MOST_ODD_WILDS if room and shape.room else room or shape.room
                if (others := self._cover(pile - part, wilds - shape.wilds, spare, more_room)) is not None:
                    return shape, *others
        if spare and (others := self._cover(pile - (1 << _BITS * first), wilds, spare - 1, room)) is not None:
            return others
        self._dead_ends[state] = spare
        return None

    def _pile(self, cards: Iterable[Card]) -> Pile:
        return sum(self._unit[card] for card in cards)

    def _split(self, pile: Pile) -> tuple[Pile, int]:
        """The naturals, and the number of wilds: modulo one less than its base, a number is the sum of its digits."""
        naturals = pile & self._naturals_mask
        return naturals, (pile - naturals) % ((1 << _BITS) - 1)


def _search_order(naturals: Counter[Card], shapes: list[Shape]) -> list[Card]:
    """Stray cards first, to meet dead ends early; then by rank, so that the same piles keep coming back."""
    partnered = {card for shape in shapes if shape.wilds <= 1 for card in shape.cards}
    return sorted(naturals, key=lambda card: (card in partnered, RANKS.index(card.rank)))


def _first_kind(pile: Pile) -> int:
    return ((pile & -pile).bit_length() - 1) // _BITS
