"""Says whether a show is valid, and finds its melds as the player laid them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from math import dist

import scoring
from scoring import Arrangement, Card
from scoring.melds.arrangement import DUBLI_WINNER_SIZES, DUBLIS_TO_WIN, FULL_HAND_SIZES
from scoring.melds.kinds import lay_out
from scoring.melds.search import PURE_NEEDED
from vision.results import Point
from webapp.entry.hand import Hand, HeldCard

_MELD_SIZES = (3, 4, 5)  # any longer one is two of these
_GAP = 2.5
"""Two cards lie apart if they are this many times further from each other than from their nearest."""

Places = frozenset[int]


@dataclass(frozen=True)
class Group:
    """`kind` is a kind of meld, "left_over", or None for cards that were not arranged."""

    kind: str | None
    cards: list[HeldCard]


@dataclass(frozen=True)
class Show:
    """`faults` has what is wrong, each with its count: "size", "dublis", "pure" or "left_over".

    `rearranged` says that the melds fail as they lie, though these work.
    """

    groups: list[Group]
    faults: dict[str, int]
    rearranged: bool = False

    @property
    def marked(self) -> list[HeldCard]:
        """The cards to blame: those in no meld, or else the melds that are not pure."""
        blamed = ("sequence", "trial") if list(self.faults) == ["pure"] else ("left_over",) if self.faults else ()
        return [held for group in self.groups if group.kind in blamed for held in group.cards]


def take(pool: list[HeldCard], cards: Iterable[Card]) -> list[HeldCard]:
    return [pool.pop([held.card for held in pool].index(card)) for card in cards]


def is_valid(hand: Hand, tiplu: Card, *, dubli: bool, shown: Sequence[Card] = ()) -> bool:
    return _best(tuple(sorted(hand.faces)), tiplu, dubli, tuple(shown)).wins


def judge(hand: Hand, tiplu: Card, *, dubli: bool, shown: Sequence[Card] = ()) -> Show:
    """`shown` tunnelas lie on the table, so no other meld may borrow from them."""
    best, pool, count = _best(tuple(sorted(hand.faces)), tiplu, dubli, tuple(shown)), list(hand.cards), len(hand.cards)
    groups = _grouped([Group(meld.kind, take(pool, meld.cards)) for meld in best.melds], pool)
    if dubli:
        faults = (
            {} if best.wins else {"dublis": len(best.melds)} if len(best.melds) < DUBLIS_TO_WIN else {"size": count}
        )
        return Show(groups, faults if count >= min(DUBLI_WINNER_SIZES) else {"size": count})
    laid = _as_laid(hand, tiplu, shown) if count <= max(FULL_HAND_SIZES) else None
    if best.wins:
        return Show(groups, {}, rearranged=laid is not None) if not laid or _faults(laid) else Show(laid, {})
    # Cards that were not laid out in melds at all are better understood in the best ones.
    shown_as = laid if laid and _left_over(laid) <= len(best.left_over) + min(_MELD_SIZES) else groups
    return Show(shown_as, _faults(shown_as) if count in FULL_HAND_SIZES else {"size": count})


@lru_cache(maxsize=128)  # each redraw asks about each way of settling each doubt
def _best(cards: tuple[Card, ...], tiplu: Card, dubli: bool, shown: tuple[Card, ...]) -> Arrangement:
    return scoring.arrange(cards, tiplu, dubli=dubli, shown=shown)


def _grouped(melds: list[Group], rest: list[HeldCard]) -> list[Group]:
    return [*melds, Group("left_over", sorted(rest, key=lambda held: held.card))] if rest else melds


def _left_over(groups: list[Group]) -> int:
    return sum(len(group.cards) for group in groups if group.kind == "left_over")


def _faults(groups: list[Group]) -> dict[str, int]:
    melded = sum(len(group.cards) for group in groups) - _left_over(groups)
    pure = sum(len(group.cards) // 3 for group in groups if group.kind in ("tunnela", "pure_sequence"))
    faults = {"left_over": _left_over(groups)} if melded < scoring.HAND_SIZE else {}
    return faults | {"pure": pure} if pure < PURE_NEEDED else faults


def _as_laid(hand: Hand, tiplu: Card, shown: Sequence[Card]) -> list[Group] | None:
    """The best melds of cards that lie next to each other; None unless every card's place is known."""
    pool = list(hand.cards)
    tunnelas = [Group("tunnela", take(pool, [card] * 3)) for card in shown if hand.faces.count(card) >= 3]
    points = tuple(point for held in pool if (point := _middle(held, hand)))
    if len(points) < max(len(pool), 2):
        return None
    melds = _local_melds(tuple(held.card for held in pool), points, tiplu, max(PURE_NEEDED - len(tunnelas), 0))
    groups = []
    for places in sorted(melds, key=min):
        own = [pool[at] for at in places]
        meld = lay_out([held.card for held in own], tiplu)
        groups.append(Group(meld.kind, take(own, meld.cards)))
    melded = {at for places in melds for at in places}
    return _grouped(tunnelas + groups, [held for at, held in enumerate(pool) if at not in melded])


def _middle(held: HeldCard, hand: Hand) -> Point | None:
    """In pixels, with each photo well clear of the one before."""
    for before, photo in enumerate(hand.photos):
        if photo.id == held.photo_id:
            corners = held.sighting.outline if held.sighting else [(held.place.x, held.place.y)] if held.place else []
            x, y = (sum(values) / len(corners) for values in zip(*corners, strict=True))
            return x * photo.width + before * 1e5, y * photo.height
    return None


def _neighbours(points: Sequence[Point]) -> list[set[int]]:
    """The relative neighbourhood graph, without gaps: two cards touch if no third is nearer to both."""
    apart, places = [[dist(one, other) for other in points] for one in points], range(len(points))
    nearest, touching = [sorted(row)[1] for row in apart], [set[int]() for _ in places]
    for a, b in combinations(places, 2):
        between = any(max(apart[a][c], apart[b][c]) < apart[a][b] for c in places)
        if not between and apart[a][b] <= _GAP * max(nearest[a], nearest[b]):
            touching[a].add(b)
            touching[b].add(a)
    return touching


@lru_cache(maxsize=16)
def _local_melds(
    cards: tuple[Card, ...], points: tuple[Point, ...], tiplu: Card, pure_needed: int
) -> tuple[Places, ...]:
    touching, runs = _neighbours(points), {frozenset([at]) for at in range(len(cards))}
    melds: list[tuple[Places, bool, float]] = []
    for size in range(2, max(_MELD_SIZES) + 1):
        runs = {run | {beside} for run in runs for at in run for beside in touching[at] - run}
        for run in sorted(runs, key=sorted) if size in _MELD_SIZES else ():
            if kind := scoring.meld_kind([cards[at] for at in run], tiplu):
                reach = sum(dist(points[a], points[b]) ** 2 for a, b in combinations(run, 2))
                melds.append((run, kind in ("tunnela", "pure_sequence"), reach))

    @cache
    def best(rest: Places, needed: int) -> tuple[tuple[int, int, float], tuple[Places, ...]]:
        """By the pure ones still lacking, then the cards left over, then how far the melds stretch."""
        if not rest:
            return (needed, 0, 0), ()
        first = min(rest, key=points.__getitem__)
        (lacking, left, reach), chosen = best(rest - {first}, needed)
        ways = [((lacking, left + 1, reach), chosen)]
        for run, pure, own_reach in melds:
            if first in run and run <= rest:
                (lacking, left, reach), chosen = best(rest - run, max(needed - pure, 0))
                ways.append(((lacking, left, reach + own_reach), (*chosen, run)))
        return min(ways, key=lambda way: way[0])

    return best(frozenset(range(len(cards))), pure_needed)[1]
