"""Works out what the confirm screen shows for one hand."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import scoring
from scoring import Card, Finding, Item
from scoring.maal import counted_tunnelas
from scoring.melds.arrangement import DUBLI_WINNER_SIZES
from webapp.entry import counting, referee
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import CARDS, MAX_PHOTOS, Hand, HeldCard
from webapp.entry.proposals import NEARLY_WHOLE
from webapp.entry.referee import Group, Show, take

RUNNERS_UP_OFFERED = 2
_FEWEST_TO_ARRANGE = 9  # fewer cards are just the maal, with no opening
_FEWEST_TO_REPEAT = 3
_SHARE_OF_A_REPEAT = 0.8
_IN_A_VERDICT = ("wrong_hand_size", "too_few_dublis", "too_few_pure_sequences", "winner_not_melded")
_LETTERS = ("A", "J", "Q", "K")
_MERE_GUESS = 0.5  # below this, the reader's runners-up say nothing about a foreign letter


@dataclass(frozen=True)
class Doubt:
    """`stake` is the most that the maal could move; `winning` are the runners-up that make the hand meld.

    `outcomes` are the hands that settling it could give. A `faint` card was listed only because the hand would be
    short without it, and an `unread` one has a letter that the reader does not know. One that `decides` could change
    the verdict.
    """

    held: HeldCard
    runners_up: list[Card]
    stake: int
    counted: bool
    winning: list[Card]
    outcomes: list[Hand]
    unread: bool
    faint: bool = False
    decides: bool = False

    @property
    def pressing(self) -> bool:
        return bool(self.stake or self.winning or self.faint or self.unread or self.decides)


@dataclass(frozen=True)
class Review:
    """`items` add up to `maal`, which is what counts.

    `points` has every card that earns maal, by id; of cards that earn together, one carries the points. `earning`
    has the same cards, item by item. `expected` is the size that the hand should have, if it has a wrong one. A hand
    that `is_shown` gets a `verdict`, once nothing that is still in doubt could change it.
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
    must_answer: bool
    is_shown: bool
    verdict: Show | None


def review(entry: Entry, hand: Hand, draft: Draft) -> Review:
    """Before there is a tiplu nothing earns, and the cards are only listed."""
    items, pool, count = _items(entry, draft), list(hand.cards), len(hand.cards)
    earning = [(item, take(pool, item.cards)) for item in items if item.cards]
    warnings = [found for found in counting.warnings(draft, entry) if _concerns(found, entry, hand)]
    sizes, odd_size = counting.whole_sizes(entry, draft), any(one.code == "wrong_hand_size" for one in warnings)
    show, is_shown = _show(entry, hand, draft), _is_shown(entry, hand, draft)
    in_doubt = doubts(entry, hand, draft) if draft.state != "scored" else []
    if is_shown and show:
        in_doubt = [replace(one, decides=_decides(one, show, entry, draft, len(in_doubt))) for one in in_doubt]
    uncounted = is_shown and show is not None and "size" in show.faults and hand.all_at != count
    waits = must_answer(entry, draft)
    settled = not (waits or uncounted or any(doubt.decides or doubt.winning for doubt in in_doubt))
    return Review(
        items=items,
        maal=sum(item.points for item in items),
        points={
            held.id: item.points if place == len(cards) // 2 else None
            for item, cards in earning
            for place, held in enumerate(cards)
        },
        earning=[cards for _item, cards in earning],
        groups=show.groups if show else _unarranged(entry, hand, draft),
        doubts=in_doubt,
        warnings=[one for one in warnings if not (is_shown and one.code in _IN_A_VERDICT)],
        expected=min(sizes, key=lambda size: abs(size - count)) if odd_size else None,
        is_whole=count in sizes,
        takes_second_photo=0 < len(hand.photos) < MAX_PHOTOS and count < max(sizes) and not hand.is_pile,
        repeats_a_photo=_repeats_a_photo(hand),
        asks_if_all=uncounted or _asks_if_all(entry, hand, draft),
        must_answer=waits,
        is_shown=is_shown,
        verdict=show if is_shown and settled else None,
    )


def must_answer(entry: Entry, draft: Draft) -> bool:
    """Whether something that could change the money keeps the hand from being confirmed."""
    return (
        draft.tiplu is None
        or counting.has_open_question(entry, draft)
        or has_costly_doubt(entry, draft)
        or (entry.hand is not None and _asks_if_all(entry, entry.hand, draft))
    )


def has_costly_doubt(entry: Entry, draft: Draft) -> bool:
    if entry.hand is None or draft.tiplu is None:
        return False
    return any(doubt.stake for doubt in _weighed(entry, entry.hand, draft, winning={}))


def doubts(entry: Entry, hand: Hand, draft: Draft) -> list[Doubt]:
    """The most urgent first."""
    if draft.tiplu is None:
        return []
    faint, found = _faint(hand), _weighed(entry, hand, draft, _winning_runners_up(entry, hand, draft))
    return sorted((replace(doubt, faint=doubt.held in faint) for doubt in found), key=_urgency)


def runners_up(held: HeldCard) -> list[Card]:
    """After a correction, what the reader first said is one of them."""
    guesses = (held.sighting.card, *held.sighting.runners_up) if held.sighting else ()
    return [card for card in dict.fromkeys(guesses) if card != held.card]


def _items(entry: Entry, draft: Draft) -> tuple[Item, ...]:
    if draft.tiplu is None or entry.status == "out":
        return ()
    kept = counting.kept(entry, draft)
    return kept.maal_items + kept.maal_changes


def _asks_if_all(entry: Entry, hand: Hand, draft: Draft) -> bool:
    """A loser may show any number of cards, but one or two short of a whole hand looks like a miss."""
    count = len(hand.cards)
    if not hand.photos or hand.confirmed or hand.all_at == count or entry.player == draft.winner:
        return False
    return NEARLY_WHOLE <= count < scoring.HAND_SIZE


def _repeats_a_photo(hand: Hand) -> bool:
    if len(hand.photos) < 2:
        return False
    first, second = (Counter(held.card for held in hand.cards if held.photo_id == one.id) for one in hand.photos[:2])
    return (first & second).total() >= max(_FEWEST_TO_REPEAT, _SHARE_OF_A_REPEAT * min(first.total(), second.total()))


def _concerns(finding: Finding, entry: Entry, hand: Hand) -> bool:
    if finding.player is None:
        return CARDS.get(str(finding.values.get("card"))) in hand.faces
    return finding.player == entry.player.name


def _is_shown(entry: Entry, hand: Hand, draft: Draft) -> bool:
    """A winner's photo is a show, and so is a whole hand that someone counts for themselves."""
    fewest = min(DUBLI_WINNER_SIZES) if entry.status == "dubli" else NEARLY_WHOLE
    claims = len(hand.cards) >= fewest if draft.state == "count" else entry.player == draft.winner
    return bool(claims and hand.photos and draft.tiplu)


def _show(entry: Entry, hand: Hand, draft: Draft) -> Show | None:
    fewest = 1 if _is_shown(entry, hand, draft) else _FEWEST_TO_ARRANGE if hand.photos else scoring.HAND_SIZE
    if draft.tiplu is None or len(hand.cards) < fewest:
        return None
    return referee.judge(hand, draft.tiplu, dubli=entry.status == "dubli", shown=_laid_tunnelas(entry, draft))


def _laid_tunnelas(entry: Entry, draft: Draft) -> list[Card]:
    return counted_tunnelas(counting.to_player(entry, draft), draft.rules)


def _unarranged(entry: Entry, hand: Hand, draft: Draft) -> list[Group]:
    pool = list(hand.cards)
    groups = [Group("tunnela", take(pool, [card] * 3)) for card in _laid_tunnelas(entry, draft)]
    return [*groups, Group(None, sorted(pool, key=lambda held: held.card))] if pool else groups


def _decides(doubt: Doubt, show: Show, entry: Entry, draft: Draft, among: int) -> bool:
    """Several doubts might mend a bad show together, and a card with no likely name might be any."""
    if draft.tiplu is None or (show.faults and among > 1) or (doubt.counted and not doubt.runners_up):
        return True
    absent, *named = doubt.outcomes
    outcomes = named if doubt.counted and not doubt.faint else [absent, *named]
    dubli, shown = entry.status == "dubli", _laid_tunnelas(entry, draft)
    return any(referee.is_valid(one, draft.tiplu, dubli=dubli, shown=shown) == bool(show.faults) for one in outcomes)


def _weighed(entry: Entry, hand: Hand, draft: Draft, winning: dict[int, list[Card]]) -> Iterator[Doubt]:
    def maal_of(other: Hand) -> int:
        return sum(item.points for item in _items(counting.hopeful(entry, other), draft))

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


def _winning_runners_up(entry: Entry, hand: Hand, draft: Draft) -> dict[int, list[Card]]:
    if not _is_shown(entry, hand, draft):
        return {}
    others = [[] if held.checked else runners_up(held) for held in hand.cards]
    winning: dict[int, list[Card]] = {}
    for swap in scoring.winning_swaps(hand.faces, draft.tiplu, others, dubli=entry.status == "dubli"):
        winning.setdefault(hand.cards[swap.index].id, []).append(swap.instead)
    return winning
