"""What must be asked before a carpet is scored: only what could move money, and one thing at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import scoring
from scoring import Card, Rules
from vision.results import Regrouping
from webapp.game import counting, review
from webapp.game.carpet.proposals import NEARLY_WHOLE, proposal
from webapp.game.carpet.spread import Pile, Spread
from webapp.records.carpet import NO_PILE
from webapp.records.hand import HeldCard
from webapp.records.table import Entry

Kind = Literal["photo", "tiplu", "seats", "whose", "bare", "card", "short", "winner", "seen", "tunnelas", "laid"]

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


def next_question(spread: Spread, rules: Rules) -> Question | None:
    return next((each for each in _questions(spread, rules) if each.key not in spread.progress.answered), None)


def is_unfinished(spread: Spread, rules: Rules) -> bool:
    """Whether the round should not be scored without another look at its carpet."""
    if not spread.hands:
        return bool(spread.waiting and counting.obstacle(spread.round, rules))
    unconfirmed = any(not pile.hand.confirmed for pile, _ in _counted(spread, rules))
    return unconfirmed or any(_unsure_owners(spread, rules))


def seats_question(spread: Spread) -> Question | None:
    """About the pile whose owner everyone remembers: the winning one, or else the largest."""
    piles = [pile for pile in spread.hands + spread.waiting if pile.number != NO_PILE]
    if not piles:
        return None
    pile = max(piles, key=lambda pile: (proposal(pile.hand, spread.round.tiplu).wins, len(pile.hand.cards)))
    return Question("seats", pile=pile, cards=pile.hand.cards)


def unasked_tunnelas(spread: Spread, rules: Rules) -> list[tuple[Entry, Card]]:
    return [
        (entry, card)
        for pile, entry in _counted(spread, rules)
        for card in counting.tunnelas(entry, rules)
        if card not in pile.hand.shown
    ]


def _counted(spread: Spread, rules: Rules) -> list[tuple[Pile, Entry]]:
    owned = ((pile, pile.owner) for pile in spread.hands if pile.owner)
    return [(pile, entry) for pile, entry in owned if counting.progress(entry, spread.round, rules) != "not_needed"]


def _at_stake(spread: Spread, rules: Rules) -> object:
    """Everything on which the money depends. A tunnela that nobody has been asked about might have been shown."""
    maal = {}
    for pile, entry in _counted(spread, rules):
        hopeful = replace(pile.hand, shown=dict.fromkeys(counting.tunnelas(entry), True) | pile.hand.shown)
        maal[entry.player.id] = counting.maal(replace(entry, hand=hopeful), spread.round, rules)
    return maal, [entry.status for entry in spread.round.entries], spread.round.winner


def _regrouping_question(spread: Spread, rules: Rules, key: str, doubt: Regrouping) -> Question | None:
    def holder(ids: set[int]) -> Pile | None:
        held = ({each.id for each in pile.hand.cards if spread.is_read_here(each)} for pile in spread.piles)
        return next((pile for pile, own in zip(spread.piles, held, strict=True) if ids <= own), None)

    if key in spread.progress.answered or (source := holder(set(doubt.cards))) is None:
        return None
    if doubt.pile and doubt.pile > len(spread.carpet.bearings):
        # A hand of their own needs a player who has none, and then that player's fee depends on it too.
        matters = any(entry.hand is None for entry in spread.dealt_in)
    else:
        to = next((pile.owner for pile in spread.hands if pile.number == doubt.pile), None)
        matters = _at_stake(spread.moved(source, doubt.cards, to), rules) != _at_stake(spread, rules)
    cards = tuple(held for held in source.hand.cards if held.id in doubt.cards)
    return Question("whose", key, source, cards=cards) if matters else None


def _unsure_owners(spread: Spread, rules: Rules) -> Iterator[Question]:
    for pile in spread.waiting:
        yield Question("whose", pile=pile, cards=pile.hand.cards)
    for number, doubt in enumerate(spread.carpet.regroupings):
        if question := _regrouping_question(spread, rules, f"regrouping-{number}", doubt):
            yield question


def _card_questions(spread: Spread, rules: Rules, pile: Pile, entry: Entry) -> Iterator[Question]:
    hand, now = pile.hand, _at_stake(spread, rules)
    for doubt in review.review(entry, hand, spread.round, rules).doubts:
        outcomes = (spread.with_hands({entry.player.id: one}) for one in doubt.outcomes)
        if doubt.winning or any(_at_stake(outcome, rules) != now for outcome in outcomes):
            yield Question("card", pile=pile, entry=entry, cards=(doubt.held,), doubt=doubt)


def _questions(spread: Spread, rules: Rules) -> Iterator[Question]:
    round_ = spread.round
    if any(code in spread.carpet.photo.warnings for code in _RETAKE):
        yield Question("photo", "photo")
    if round_.tiplu is None:
        yield Question("tiplu")
    if spread.waiting and not spread.hands and (seats := seats_question(spread)):
        yield seats
    yield from _unsure_owners(spread, rules)
    for entry in spread.dealt_in:
        if counting.progress(entry, round_, rules) == "missing":
            yield Question("bare", entry=entry)
    for pile in spread.hands:
        if pile.owner:
            yield from _card_questions(spread, rules, pile, pile.owner)
    if round_.winner is None:
        yield Question("winner")
    for pile in spread.hands:
        if pile.owner and NEARLY_WHOLE <= len(pile.hand.cards) < scoring.HAND_SIZE:
            yield Question("short", f"short-{pile.number}", pile, pile.owner, pile.hand.cards)
    for pile, entry in _counted(spread, rules):
        guessed = entry.status == "seen" and not proposal(pile.hand, round_.tiplu).is_shown
        # Where an unseen player's maal is not lost, they too lay it down.
        if guessed and rules.unseen_maal != "murder" and entry.player != round_.winner:
            yield Question("seen", f"seen-{entry.player.id}", pile, entry, pile.hand.cards)
    if unasked_tunnelas(spread, rules):
        yield Question("tunnelas")
    for pile, entry in _counted(spread, rules):
        if pile.hand.laid_marriages is None and counting.layable_marriages(entry, round_, rules):
            yield Question("laid", pile=pile, entry=entry, cards=pile.hand.cards)
