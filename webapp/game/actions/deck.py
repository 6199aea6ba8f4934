"""Reading the open hands again, once the table has picked another deck."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import dist

from vision import Reading
from vision.results import Point
from webapp.game.action import Change, action
from webapp.records.hand import Hand, HeldCard
from webapp.records.table import Entry, Table, TableRound
from webapp.store import rounds
from webapp.store.database import Db

_SAME_CARD = 0.02
"""How far apart, as a share of the photo, two readings may put one index."""


def open_hands(db: Db, table: Table) -> Iterator[tuple[TableRound, Entry, Hand]]:
    """The photographed hands that still wait to be confirmed. Those from the carpet have no photo of their own."""
    for round_ in rounds.drafts(db, table):
        for entry in round_.entries:
            hand = entry.hand
            if hand and hand.photos and not hand.confirmed and not any(photo.carpet for photo in hand.photos):
                yield round_, entry, hand


def _point(held: HeldCard) -> Point | None:
    if held.sighting:
        (left, top), _, (right, bottom), _ = held.sighting.corner
        return (left + right) / 2, (top + bottom) / 2
    return (held.place.x, held.place.y) if held.place else None


def _is_same(held: HeldCard, earlier: HeldCard) -> bool:
    """The clearest index of a card that lies open may be at its other end this time."""
    here, there = _point(held), _point(earlier)
    if not here or not there or held.photo_id != earlier.photo_id:
        return False
    if held.sighting and earlier.sighting:
        middles = [
            [sum(values) / 4 for values in zip(*seen.outline, strict=True)]
            for seen in (held.sighting, earlier.sighting)
        ]
        return min(dist(here, there), dist(*middles)) < _SAME_CARD
    return dist(here, there) < _SAME_CARD


def _as_read_again(old: Hand, readings: Mapping[int, Reading]) -> Hand:
    """What the player has named stays so, and what the player added stays unless it has now been found."""
    hand = Hand("photo")
    for photo in old.photos:
        hand = hand.with_photo(photo.id, photo.width, photo.height, readings[photo.id])
    for earlier in old.cards:
        if earlier.checked or earlier.place:
            if now := next((held for held in hand.cards + hand.possible if _is_same(held, earlier)), None):
                hand = hand.with_named(now, earlier.card)
            else:
                hand = hand.with_added(earlier.card, place=earlier.place)
    for earlier in old.cards:
        missing = hand.faces.count(earlier.card) < old.faces.count(earlier.card)
        if not earlier.photo_id and missing and len(hand.cards) < len(old.cards):
            hand = hand.with_added(earlier.card)
    return replace(hand, shown={card: shown for card, shown in old.shown.items() if hand.faces.count(card) >= 3})


@action("draft")
def read_again(change: Change, readings: Mapping[int, Reading]) -> int:
    """`readings` are by photo. Answers how many hands now hold other cards, or other doubts."""
    changed = 0
    for round_, entry, old in list(open_hands(change.db, change.table)):
        if all(photo.id in readings for photo in old.photos):
            hand = _as_read_again(old, readings)
            if sorted((str(c.card), c.doubtful) for c in hand.cards) != sorted(
                (str(c.card), c.doubtful) for c in old.cards
            ):
                rounds.save_entry(change.db, round_.id, replace(entry, hand=hand))
                change.note(n=round_.number)
                changed += 1
    return changed
