"""Turns a draft into the book's `Play`, and back."""

from collections.abc import Iterable
from dataclasses import replace

from webapp.book.evening import Round
from webapp.book.values import Cards, Part, Play
from webapp.entry import counting
from webapp.entry.draft import Draft, Entry, TablePlayer
from webapp.entry.hand import Hand


def to_play(draft: Draft, edits: Play | None = None) -> Play:
    """Raises the obstacle, if there is one. Listing a late joiner as out is no edit."""
    if obstacle := counting.obstacle(draft):
        raise obstacle
    listed = {part.person for part in edits.parts} if edits else None
    entries = (
        one for one in draft.entries if one.status != "out" or one.fouls or not listed or one.player.uid in listed
    )
    parts = tuple(Part(one.player.uid, one.status, _held(one, draft), one.fouls) for one in entries)
    return Play(parts, draft.winner.uid if draft.winner else "", _dealer(draft), draft.tiplu, draft.multiplier)


def to_draft(played: Round, kept: Iterable[Draft]) -> Draft:
    """`kept` are the drafts that it was scored from here. A hand that is still the same keeps its photos."""
    play, kept = played.play, list(kept)
    entries, carpet = [], None
    for part in play.parts:
        hand, source = _hand(part.hand), None
        if hand and hand.cards:
            entered = ((one, draft) for draft in kept for one in draft.entries if one.player.uid == part.person)
            own = ((one.hand, draft) for one, draft in entered if one.hand and one.hand.photos)
            same, source = next((pair for pair in own if sorted(pair[0].faces) == sorted(hand.faces)), (hand, None))
            answers = {card: was for card, was in hand.shown.items() if was or card in same.shown}
            hand = replace(same, shown=same.shown | answers, laid_marriages=hand.laid_marriages, confirmed=True)
        entries.append(Entry(TablePlayer.of(part.person, ""), part.status, part.fouls, hand, told=True))
        carpet = source.carpet if source and entries[-1].has_pile else carpet
    winner, dealer = (TablePlayer.of(one, "") if one else None for one in (play.winner, play.dealer))
    draft = Draft(tuple(entries), played.terms.rules, play.tiplu, winner, dealer, play.multiplier, carpet)
    if kept and kept[0].carpet and kept[0].carpet == carpet:
        draft = _as_proposed(draft, kept[0])
    typed = tuple(part.hand for part in play.parts if isinstance(part.hand, int))
    return replace(draft, vouched=typed, based_on=played.change.id, round_uid=played.id, state="scored")


def _as_proposed(draft: Draft, scored: Draft) -> Draft:
    """So that the statuses and the winner follow the piles in an edit too."""
    following = {(one.player.uid, one.status) for one in scored.entries if not one.told}
    entries = (replace(one, told=(one.player.uid, one.status) not in following) for one in draft.entries)
    return replace(draft, entries=tuple(entries), proposed=scored.proposed, clockwise=scored.clockwise)


def _held(entry: Entry, draft: Draft) -> int | Cards | None:
    hand = entry.hand
    if hand is None or not hand.confirmed or entry.status == "out" or (hand.cards and not draft.tiplu):
        return None
    if hand.source == "typed":
        return hand.maal
    shown = tuple(card for card in hand.shown if hand.shown[card])
    # Sorted, a hand is half as long in a link.
    return Cards(tuple(sorted(hand.faces)), shown, hand.laid_marriages, hand.asked)


def _hand(held: int | Cards | None) -> Hand | None:
    if not isinstance(held, Cards):
        return None if held is None else Hand("typed", maal=held, confirmed=True)
    shown = {card: card in held.shown for card in held.held if held.held.count(card) >= 3}
    hand = Hand("tapped", shown=shown, laid_marriages=held.laid_marriages, asked=held.asked).with_added(*held.held)
    return replace(hand, confirmed=True)


def _dealer(draft: Draft) -> str:
    """One who turns out to sit a new round out passes the deal on, unless it is their turn on the bench."""
    start = next((at for at, entry in enumerate(draft.entries) if entry.player == draft.dealer), None)
    if start is None or draft.state != "open" or draft.entries[start].benched:
        return draft.dealer.uid if draft.dealer else ""
    return next(one.player.uid for one in draft.entries[start:] + draft.entries[:start] if one.status != "out")
