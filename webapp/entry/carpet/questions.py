"""What must be asked before a carpet is scored: only what could move money, and one thing at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import scoring
from scoring import Card
from vision.results import Regrouping
from webapp.book.refusal import Outdated
from webapp.entry import counting, review
from webapp.entry.carpet.layout import Layout, Pile
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import HeldCard
from webapp.entry.proposals import NEARLY_WHOLE, proposal

Kind = Literal[
    "photo", "tiplu", "seats", "whose", "bare", "card", "short", "winner", "seen", "tunnela", "laid", "earlier"
]

_RETAKE = ("too_far", "blurred", "cut_off", "truncated", "foreign_letters")


@dataclass(frozen=True)
class Question:
    """One with a `key` is not asked again once that has been noted. `cards` are those that it is about."""

    kind: Kind
    key: str = ""
    pile: Pile | None = None
    entry: Entry | None = None
    cards: tuple[HeldCard, ...] = ()
    doubt: review.Doubt | None = None
    tunnela: Card | None = None


def next_question(layout: Layout) -> Question | None:
    return next((each for each in _questions(layout) if each.key not in layout.carpet.answered), None)


def accept(draft: Draft) -> Draft:
    """Confirms every hand that came from the carpet."""
    if next_question(layout := Layout(draft)):
        raise Outdated("open_question")
    return layout.accepted


def is_unfinished(draft: Draft) -> bool:
    """Whether the round should not be scored without another look at its carpet."""
    if draft.carpet is None:
        return False
    if not (layout := Layout(draft)).hands:
        return bool(layout.waiting and counting.obstacle(draft))
    return any(not pile.hand.confirmed for pile, _ in _counted(layout)) or any(_unsure_owners(layout))


def seats_question(layout: Layout) -> Question | None:
    """About the pile whose owner everyone remembers: the winning one, or else the largest."""
    if not (piles := layout.whole_piles):
        return None
    pile = max(piles, key=lambda pile: (proposal(pile.hand, layout.draft.tiplu).wins, len(pile.hand.cards)))
    return Question("seats", pile=pile, cards=pile.hand.cards)


def _counted(layout: Layout) -> list[tuple[Pile, Entry]]:
    owned = ((pile, pile.owner) for pile in layout.hands if pile.owner)
    return [(pile, entry) for pile, entry in owned if counting.progress(entry, layout.draft) != "not_needed"]


def _at_stake(draft: Draft) -> object:
    """Everything on which the money depends."""
    counted = _counted(Layout(draft))
    maal = {entry.player.id: counting.maal(counting.hopeful(entry, pile.hand), draft) for pile, entry in counted}
    return maal, [entry.status for entry in draft.entries], draft.winner


def _regrouping_question(layout: Layout, key: str, doubt: Regrouping) -> Question | None:
    source = next((pile for pile in layout.piles if pile.ids.issuperset(doubt.cards)), None)
    if key in layout.carpet.answered or source is None:
        return None
    if doubt.pile and doubt.pile > len(layout.carpet.bearings):
        # A hand of their own needs a player who has none, and then that player's fee depends on it too.
        matters = any(entry.hand is None for entry in layout.draft.dealt_in)
    else:
        to = next((pile.owner for pile in layout.hands if pile.number == doubt.pile), None)
        matters = _at_stake(layout.moved(source, doubt.cards, to)) != _at_stake(layout.draft)
    cards = tuple(held for held in source.hand.cards if held.id in doubt.cards)
    return Question("whose", key, source, cards=cards) if matters else None


def _unsure_owners(layout: Layout) -> Iterator[Question]:
    for pile in layout.waiting:
        yield Question("whose", pile=pile, cards=pile.hand.cards)
    for number, doubt in enumerate(layout.carpet.regroupings):
        if question := _regrouping_question(layout, f"regrouping-{number}", doubt):
            yield question


def _card_questions(layout: Layout, pile: Pile, entry: Entry) -> Iterator[Question]:
    for doubt in review.doubts(entry, pile.hand, layout.draft):
        now, outcomes = _at_stake(layout.draft), (layout.with_piles({entry.player.id: one}) for one in doubt.outcomes)
        if doubt.winning or any(_at_stake(outcome) != now for outcome in outcomes):
            yield Question("card", pile=pile, entry=entry, cards=(doubt.held,), doubt=doubt)


def _maal_questions(draft: Draft, pile: Pile, entry: Entry) -> Iterator[Question]:
    hand, rules = pile.hand, draft.rules
    guessed = entry.status == "seen" and not entry.told and not proposal(hand, draft.tiplu).is_shown
    # Where an unseen player's maal is not lost, they too lay it down.
    if guessed and rules.unseen_maal != "murder" and entry.player != draft.winner:
        yield Question("seen", "", pile, entry, hand.cards)
    for card in counting.tunnelas(entry, rules):
        if card not in hand.shown:
            yield Question(
                "tunnela", "", pile, entry, tuple(one for one in hand.cards if one.card == card), tunnela=card
            )
    if hand.laid_marriages is None and counting.layable_marriages(entry, draft):
        yield Question("laid", "", pile, entry, hand.cards)


def _questions(layout: Layout) -> Iterator[Question]:
    draft, owned = layout.draft, [(pile, pile.owner) for pile in layout.hands if pile.owner]
    if any(code in layout.carpet.photo.warnings for code in _RETAKE):
        yield Question("photo", "photo")
    if draft.tiplu is None:
        yield Question("tiplu")
    if layout.waiting and not owned and (seats := seats_question(layout)):
        yield seats
    yield from _unsure_owners(layout)
    yield from (Question("bare", entry=one) for one in draft.dealt_in if counting.progress(one, draft) == "missing")
    for pile, entry in owned:
        yield from _card_questions(layout, pile, entry)
    if draft.winner is None:
        yield Question("winner")
    for pile, entry in owned:
        count = len(pile.hand.cards)
        if NEARLY_WHOLE <= count < scoring.HAND_SIZE and count != pile.hand.all_at:
            yield Question("short", f"short-{pile.number}", pile, entry, pile.hand.cards)
    for pile, entry in _counted(layout):
        yield from _maal_questions(draft, pile, entry)
    for pile, entry in owned:
        if counting.differs_from_earlier(entry, draft):
            yield Question("earlier", "", pile, entry, pile.hand.cards)
