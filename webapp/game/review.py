"""Works out what the confirm screen shows for one hand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import scoring
from scoring import Card, Finding, Item, Rules
from scoring.maal import counted_tunnelas
from webapp.game import counting
from webapp.records.hand import CARDS, MAX_PHOTOS, Hand, HeldCard
from webapp.records.table import Entry, TableRound

RUNNERS_UP_OFFERED = 2
_FEWEST_TO_ARRANGE = 9  # fewer cards are just the maal, with no opening
_MOST_MISSED = 2  # a hand that is any shorter was not meant to be whole
_FEWEST_TO_REPEAT = 3
_SHARE_OF_A_REPEAT = 0.8
_LETTERS = ("A", "J", "Q", "K")
_MERE_GUESS = 0.5  # below this, the reader's runners-up say nothing about a foreign letter


@dataclass(frozen=True)
class Group:
    """`kind` is a kind of meld, "left_over", or None for cards that were not arranged."""

    kind: str | None
    cards: list[HeldCard]


@dataclass(frozen=True)
class Doubt:
    """`stake` is the most that the maal could move; `winning` are the runners-up that make the hand meld.

    `outcomes` are the hands that settling it could give. A `faint` card was listed only because the hand would be
    short without it, and an `unread` one has a letter that the reader does not know.
    """

    held: HeldCard
    runners_up: list[Card]
    stake: int
    counted: bool
    winning: list[Card]
    outcomes: list[Hand]
    unread: bool
    faint: bool = False

    @property
    def pressing(self) -> bool:
        return bool(self.stake or self.winning or self.faint or self.unread)


@dataclass(frozen=True)
class Review:
    """`items` add up to `maal`, which is what counts.

    `points` has every card that earns maal, by id; of cards that earn together, one carries the points. `earning`
    has the same cards, item by item. `expected` is the size that the hand should have, if it has a wrong one.
    """

    items: tuple[Item, ...]
    maal: int
    points: dict[int, int | None]
    earning: list[list[HeldCard]]
    groups: list[Group]
    doubts: list[Doubt]
    warnings: list[Finding]
    expected: int | None
    is_whole: bool
    takes_second_photo: bool
    repeats_a_photo: bool
    asks_if_all: bool
    tunnelas: list[Card]
    earns_tunnelas: bool
    only_tunnelas: bool
    layable_marriages: int
    needs_tapping_again: bool
    must_answer: bool


def review(entry: Entry, hand: Hand, round_: TableRound, rules: Rules) -> Review:
    """Before there is a tiplu nothing earns, and the cards are only listed."""
    items = _items(entry, round_, rules)
    earning = _earning(hand, items)
    warnings = [found for found in counting.warnings(round_, rules, entry) if _concerns(found, entry, hand)]
    sizes, count = counting.whole_sizes(entry, round_), len(hand.cards)
    odd_size = any(found.code == "wrong_hand_size" for found in warnings)
    return Review(
        items=items,
        maal=sum(item.points for item in items),
        points={
            held.id: item.points if place == len(cards) // 2 else None
            for item, cards in earning
            for place, held in enumerate(cards)
        },
        earning=[cards for _item, cards in earning],
        groups=_groups(entry, hand, round_, rules),
        doubts=_doubts(entry, hand, round_, rules) if round_.is_draft and round_.tiplu else [],
        warnings=warnings,
        expected=min(sizes, key=lambda size: abs(size - count)) if odd_size else None,
        is_whole=count in sizes,
        takes_second_photo=0 < len(hand.photos) < MAX_PHOTOS and count < max(sizes),
        repeats_a_photo=_repeats_a_photo(hand),
        asks_if_all=_asks_if_all(entry, hand, round_),
        tunnelas=counting.tunnelas(entry, rules),
        earns_tunnelas=counting.earns_tunnelas(entry, rules),
        only_tunnelas=counting.is_murdered(entry, rules),
        layable_marriages=counting.layable_marriages(entry, round_, rules),
        needs_tapping_again=counting.needs_tapping_again(entry, round_, rules),
        must_answer=must_answer(entry, round_, rules),
    )


def must_answer(entry: Entry, round_: TableRound, rules: Rules) -> bool:
    """Whether something that could change the money keeps the hand from being confirmed."""
    return (
        round_.tiplu is None
        or counting.has_open_question(entry, round_, rules)
        or has_costly_doubt(entry, round_, rules)
        or (entry.hand is not None and _asks_if_all(entry, entry.hand, round_))
    )


def has_costly_doubt(entry: Entry, round_: TableRound, rules: Rules) -> bool:
    if entry.hand is None or round_.tiplu is None:
        return False
    return any(doubt.stake for doubt in _weighed(entry, entry.hand, round_, rules, winning={}))


def runners_up(held: HeldCard) -> list[Card]:
    """After a correction, what the reader first said is one of them."""
    guesses = (held.sighting.card, *held.sighting.runners_up) if held.sighting else ()
    return [card for card in dict.fromkeys(guesses) if card != held.card]


def _items(entry: Entry, round_: TableRound, rules: Rules) -> tuple[Item, ...]:
    if round_.tiplu is None or entry.status == "out":
        return ()
    kept = counting.kept(entry, round_, rules)
    return kept.maal_items + kept.maal_changes


def _asks_if_all(entry: Entry, hand: Hand, round_: TableRound) -> bool:
    """A loser may show any number of cards, but one or two short of a whole hand looks like a miss."""
    count = len(hand.cards)
    if not hand.photos or hand.confirmed or hand.all_at == count or entry.player == round_.winner:
        return False
    return 0 < scoring.HAND_SIZE - count <= _MOST_MISSED


def _repeats_a_photo(hand: Hand) -> bool:
    if len(hand.photos) < 2:
        return False
    first, second = (Counter(held.card for held in hand.cards if held.photo_id == one.id) for one in hand.photos[:2])
    return (first & second).total() >= max(_FEWEST_TO_REPEAT, _SHARE_OF_A_REPEAT * min(first.total(), second.total()))


def _concerns(finding: Finding, entry: Entry, hand: Hand) -> bool:
    if finding.player is None:
        return CARDS.get(str(finding.values.get("card"))) in hand.faces
    return finding.player == entry.player.name


def _take(pool: list[HeldCard], cards: Iterable[Card]) -> list[HeldCard]:
    return [pool.pop([held.card for held in pool].index(card)) for card in cards]


def _earning(hand: Hand, items: Iterable[Item]) -> list[tuple[Item, list[HeldCard]]]:
    pool = list(hand.cards)
    return [(item, _take(pool, item.cards)) for item in items if item.cards]


def _groups(entry: Entry, hand: Hand, round_: TableRound, rules: Rules) -> list[Group]:
    """A tunnela that was shown lies on the table, so no other meld may borrow from it."""
    pool = list(hand.cards)
    shown = counted_tunnelas(counting.to_player(entry, round_, rules), rules)
    if round_.tiplu is None or len(hand.cards) < (_FEWEST_TO_ARRANGE if hand.photos else scoring.HAND_SIZE):
        groups = [Group("tunnela", _take(pool, [card] * 3)) for card in shown]
        groups.append(Group(None, sorted(pool, key=lambda held: held.card)))
    else:
        arranged = scoring.arrange(hand.faces, round_.tiplu, dubli=entry.status == "dubli", shown=shown)
        groups = [Group(meld.kind, _take(pool, meld.cards)) for meld in arranged.melds]
        groups.append(Group("left_over", _take(pool, arranged.left_over)))
    return [group for group in groups if group.cards]


def _doubts(entry: Entry, hand: Hand, round_: TableRound, rules: Rules) -> list[Doubt]:
    faint = _faint(hand)
    doubts = _weighed(entry, hand, round_, rules, _winning_runners_up(entry, hand, round_))
    return sorted((replace(doubt, faint=doubt.held in faint) for doubt in doubts), key=_urgency)


def _weighed(
    entry: Entry, hand: Hand, round_: TableRound, rules: Rules, winning: dict[int, list[Card]]
) -> Iterator[Doubt]:
    def maal_of(other: Hand) -> int:
        # A tunnela that would appear might have been shown, so it is money at stake too.
        hopeful = dict.fromkeys(counting.tunnelas(replace(entry, hand=other)), True) | other.shown
        return sum(item.points for item in _items(replace(entry, hand=replace(other, shown=hopeful)), round_, rules))

    in_doubt = (*(held for held in hand.cards if held.doubtful or held.id in winning), *hand.possible)
    now = maal_of(hand) if in_doubt else 0
    for held in in_doubt:
        melding, letters = winning.get(held.id, []), _foreign_letters(hand, held)
        unread = bool(letters) and _confidence(held) < _MERE_GUESS
        offered = letters if unread else list(dict.fromkeys([*melding, *runners_up(held)]))[:RUNNERS_UP_OFFERED]
        outcomes = [hand.without(held), *(hand.with_named(held, card) for card in {held.card, *offered, *letters})]
        stake = max(abs(maal_of(outcome) - now) for outcome in outcomes)
        yield Doubt(held, offered, stake, held in hand.cards, melding, outcomes, unread)


def _foreign_letters(hand: Hand, held: HeldCard) -> list[Card]:
    """What else a doubtful card may be, on a photo with letters that the reader does not know."""
    foreign = any(photo.id == held.photo_id and "foreign_letters" in photo.warnings for photo in hand.photos)
    if not (foreign and held.doubtful and held.card.suit):
        return []
    return [CARDS[rank + held.card.suit] for rank in _LETTERS if rank != held.card.rank]


def _faint(hand: Hand) -> list[HeldCard]:
    """The reader lists such cards, but leaves them out of the number that it says it found."""
    faint = []
    for photo in hand.photos:
        if short := photo.warnings.get("too_few"):
            read = [held for held in hand.cards if held.sighting and held.photo_id == photo.id]
            faint += sorted(read, key=_confidence, reverse=True)[int(short["found"]) :]
    return faint


def _confidence(held: HeldCard) -> float:
    return held.sighting.confidence if held.sighting else 1


def _urgency(doubt: Doubt) -> tuple[int, bool, bool, float]:
    return -doubt.stake, not doubt.winning, not doubt.counted, _confidence(doubt.held)


def _winning_runners_up(entry: Entry, hand: Hand, round_: TableRound) -> dict[int, list[Card]]:
    if entry.player != round_.winner:
        return {}
    others = [[] if held.checked else runners_up(held) for held in hand.cards]
    winning: dict[int, list[Card]] = {}
    for swap in scoring.winning_swaps(hand.faces, round_.tiplu, others, dubli=entry.status == "dubli"):
        winning.setdefault(hand.cards[swap.index].id, []).append(swap.instead)
    return winning
