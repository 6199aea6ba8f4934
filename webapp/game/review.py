"""Works out what the confirm screen shows for one hand."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import scoring
from scoring import Card, Finding, Item, Rules
from webapp.game import counting
from webapp.records.hand import CARDS, Hand, HeldCard
from webapp.records.table import Entry, TableRound

RUNNERS_UP_OFFERED = 2
_FEWEST_TO_ARRANGE = 16  # fewer tapped cards are just the maal, not a whole hand


@dataclass(frozen=True)
class Group:
    """`kind` is a kind of meld, "left_over", or None for cards that were not arranged."""

    kind: str | None
    cards: list[HeldCard]


@dataclass(frozen=True)
class Doubt:
    """`stake` is the most that the maal could move; `winning` are the runners-up that make the hand meld."""

    held: HeldCard
    runners_up: list[Card]
    stake: int
    counted: bool
    winning: list[Card]


@dataclass(frozen=True)
class Review:
    """`points` has every card that earns maal, by id; of cards that earn together, one carries the points."""

    items: tuple[Item, ...]
    maal: int
    points: dict[int, int | None]
    groups: list[Group]
    doubts: list[Doubt]
    warnings: list[Finding]
    size: int
    tunnelas: list[Card]
    layable_marriages: int
    needs_tapping_again: bool
    has_open_question: bool


def review(entry: Entry, hand: Hand, round_: TableRound, rules: Rules) -> Review:
    items = counting.maal_items(entry, round_, rules)
    warnings = [found for found in counting.warnings(round_, rules, entry) if _concerns(found, entry, hand)]
    odd_size = any(found.code == "wrong_hand_size" for found in warnings)
    return Review(
        items=items,
        maal=sum(item.points for item in items),
        points=_points(hand, items),
        groups=_groups(entry, hand, round_),
        doubts=_doubts(entry, hand, round_, rules) if round_.is_draft else [],
        warnings=warnings,
        size=scoring.HAND_SIZE if odd_size else len(hand.cards),
        tunnelas=counting.tunnelas(entry),
        layable_marriages=counting.layable_marriages(entry, round_, rules),
        needs_tapping_again=counting.needs_tapping_again(hand, round_, rules),
        has_open_question=counting.has_open_question(entry, round_, rules),
    )


def runners_up(held: HeldCard) -> list[Card]:
    """After a correction, what the reader first said is one of them."""
    guesses = (held.sighting.card, *held.sighting.runners_up) if held.sighting else ()
    return [card for card in dict.fromkeys(guesses) if card != held.card]


def _concerns(finding: Finding, entry: Entry, hand: Hand) -> bool:
    return finding.player == entry.player.name or (
        finding.player is None and CARDS.get(str(finding.values.get("card"))) in hand.faces
    )


def _take(pool: list[HeldCard], cards: Iterable[Card]) -> list[HeldCard]:
    return [pool.pop([held.card for held in pool].index(card)) for card in cards]


def _points(hand: Hand, items: Iterable[Item]) -> dict[int, int | None]:
    pool = list(hand.cards)
    points: dict[int, int | None] = {}
    for item in items:
        earners = _take(pool, item.cards)
        points |= {held.id: item.points if place == len(earners) // 2 else None for place, held in enumerate(earners)}
    return points


def _groups(entry: Entry, hand: Hand, round_: TableRound) -> list[Group]:
    pool = list(hand.cards)
    cards = hand.faces
    if not hand.photos and len(cards) < _FEWEST_TO_ARRANGE:
        groups = [Group(None, _take(pool, sorted(cards)))]
    else:
        arranged = scoring.arrange(cards, round_.tiplu, dubli=entry.status == "dubli")
        groups = [Group(meld.kind, _take(pool, meld.cards)) for meld in arranged.melds]
        groups.append(Group("left_over", _take(pool, arranged.left_over)))
    return [group for group in groups if group.cards]


def _doubts(entry: Entry, hand: Hand, round_: TableRound, rules: Rules) -> list[Doubt]:
    def maal_of(other: Hand) -> int:
        # A tunnela that would appear might have been shown, so it is money at stake too.
        hopeful = dict.fromkeys(counting.tunnelas(replace(entry, hand=other)), True) | other.shown
        return counting.maal(replace(entry, hand=replace(other, shown=hopeful)), round_, rules)

    winning = _winning_runners_up(entry, hand, round_)
    now = maal_of(hand)
    doubts = []
    for held in (*(held for held in hand.cards if held.doubtful or held.id in winning), *hand.possible):
        offered = list(dict.fromkeys([*winning.get(held.id, []), *runners_up(held)]))[:RUNNERS_UP_OFFERED]
        outcomes = [hand.without(held), *(hand.with_named(held, card) for card in (held.card, *offered))]
        stake = max(abs(maal_of(outcome) - now) for outcome in outcomes)
        doubts.append(Doubt(held, offered, stake, held in hand.cards, winning.get(held.id, [])))
    return sorted(doubts, key=_urgency)


def _urgency(doubt: Doubt) -> tuple[int, bool, bool, float]:
    confidence = doubt.held.sighting.confidence if doubt.held.sighting else 1
    return -doubt.stake, not doubt.winning, not doubt.counted, confidence


def _winning_runners_up(entry: Entry, hand: Hand, round_: TableRound) -> dict[int, list[Card]]:
    if entry.player != round_.winner:
        return {}
    cards = hand.faces
    others = [[] if held.checked else runners_up(held) for held in hand.cards]
    winning: dict[int, list[Card]] = {}
    for swap in scoring.winning_swaps(cards, round_.tiplu, others, dubli=entry.status == "dubli"):
        winning.setdefault(hand.cards[swap.index].id, []).append(swap.instead)
    return winning
