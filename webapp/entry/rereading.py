"""Reading the open hands again, once the evening has picked another deck."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from math import dist

from vision import Reading
from vision.results import Point
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import Hand, HeldCard

_SAME_CARD = 0.02
"""How far apart, as a share of the photo, two readings may put one index."""


def open_hands(draft: Draft) -> Iterator[tuple[Entry, Hand]]:
    """The photographed hands that still wait to be confirmed. Those from the carpet have no photo of their own."""
    for entry in draft.entries:
        if (hand := entry.hand) and hand.photos and not hand.confirmed and not hand.is_pile:
            yield entry, hand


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
        hand = hand.joined(Hand.photographed(photo.id, photo.width, photo.height, readings[photo.id]))
    for earlier in old.cards:
        if earlier.checked or earlier.place:
            if now := next((held for held in hand.every if _is_same(held, earlier)), None):
                hand = hand.with_named(now, earlier.card)
            else:
                hand = hand.with_added(earlier.card, place=earlier.place)
    for earlier in old.cards:
        missing = hand.faces.count(earlier.card) < old.faces.count(earlier.card)
        if not earlier.photo_id and missing and len(hand.cards) < len(old.cards):
            hand = hand.with_added(earlier.card)
    return replace(hand, shown={card: shown for card, shown in old.shown.items() if hand.faces.count(card) >= 3})


def read_again(draft: Draft, readings: Mapping[int, Reading]) -> Draft:
    """`readings` are by photo. A hand changes only if it now holds other cards, or other doubts."""
    for entry, old in open_hands(draft):
        if all(photo.id in readings for photo in old.photos):
            new = _as_read_again(old, readings)
            was, now = (sorted((held.card, held.doubtful) for held in hand.cards) for hand in (old, new))
            draft = draft if was == now else draft.with_entry(replace(entry, hand=new))
    return draft
