"""What each of a player's taps makes of one hand, at a table or with no evening."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import scoring
from scoring import Card
from scoring.melds.arrangement import DUBLI_WINNER_SIZES, DUBLIS_TO_SHOW
from vision.options import ReadOptions
from webapp.book.figures import maal_cards
from webapp.book.refusal import Missing, Outdated, Refused
from webapp.entry import counting, review
from webapp.entry.carpet.layout import Layout
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import MAX_CARDS, MAX_PHOTOS, Hand, HeldCard, PhotoPoint
from webapp.entry.proposals import proposal


@dataclass(frozen=True)
class Seat:
    """One player's part in a draft. Each change gives the new draft."""

    draft: Draft
    entry: Entry

    @property
    def hand(self) -> Hand:
        if self.entry.hand is None or self.entry.hand.source == "typed":
            raise Outdated("no_cards")
        return self.entry.hand

    def held(self, card_id: int) -> HeldCard:
        if (held := self.hand.find(card_id)) is None:
            raise Missing("no_card")
        return held

    def read_options(self, how: str) -> ReadOptions:
        """Only a winner must show every card, so only a winner's count may settle a close call."""
        options, hand = ReadOptions(packs=self.draft.rules.packs), self.entry.hand
        may_be_half = not how and hand is not None and hand.photos and len(hand.cards) < scoring.HAND_SIZE
        won = self.entry.player == self.draft.winner and not may_be_half
        if how == "add":
            return options
        if self.entry.status == "dubli" and self.entry.told:
            return replace(options, sizes=DUBLI_WINNER_SIZES if won else (2 * DUBLIS_TO_SHOW, *DUBLI_WINNER_SIZES))
        return replace(options, expect=scoring.HAND_SIZE) if won else replace(options, sizes=(scoring.HAND_SIZE,))

    def with_photo(self, new: Hand, how: str = "") -> Draft:
        """`how` is "add" or "replace". Without it, what was there steps aside until someone says which holds."""
        if how == "add":
            return self._with(self._joined(self.hand, new))
        hand, earlier = self.entry.hand, self.entry.earlier
        if how or earlier is None or (hand and hand.photos and not earlier.photos):
            earlier = None if how else hand
        entry = replace(self.entry, hand=None, earlier=earlier, told=self.entry.told and self.entry.status != "seen")
        return Seat(self.draft, entry)._with(new)

    def settled(self, choice: str) -> Draft:
        """Between the hand and the earlier one: "add", "replace" or "keep"."""
        hand, earlier = self.hand, self.entry.earlier
        if earlier is None or (choice == "add" and not counting.is_second_photo(self.entry)):
            raise Outdated("worth_changed")
        if choice == "keep" and hand.is_pile:
            return Layout(self.draft).with_piles({self.entry.player.id: None})
        if choice == "keep" and earlier.is_pile:
            return Layout(self.typed(None)).with_piles({self.entry.player.id: earlier})
        seat = Seat(self.draft.with_entry(entry := replace(self.entry, earlier=None)), entry)
        if choice == "replace":
            return seat.draft
        return seat._with(earlier if choice == "keep" else self._joined(earlier, hand))

    def without_photo(self, photo_id: int) -> Draft:
        if photo_id not in (photo.id for photo in self.hand.photos):
            raise Missing("no_photo")
        if len(self.hand.photos) > 1:
            return self._with(self.hand.without_photo(photo_id))
        return self.settled("keep") if self.entry.earlier else self.typed(None)

    def typed(self, maal: int | None) -> Draft:
        """With no number, the hand is cleared. A status that only the cards gave goes with them."""
        entry, hand = self.entry, None if maal is None else Hand("typed", maal=maal, confirmed=True)
        status = "seen" if entry.status == "dubli" and not entry.told else entry.status
        return self.draft.with_entry(replace(entry, hand=hand, earlier=None, status=status))

    def tapped(self, counts: Mapping[Card, int]) -> Draft:
        """`counts` has the copies of each card that was asked about."""
        if (tiplu := self.draft.tiplu) is None:
            raise Outdated("worth_changed")
        if set(counts) != set(maal_cards(tiplu, self.draft.rules)):
            raise Outdated("other_maal_cards", card=str(tiplu))
        hand = Hand("tapped", asked=tuple(counts)).with_added(*Counter(counts).elements())
        for card, shown in (self.entry.hand.shown if self.entry.hand else {}).items():
            if shown and counts.get(card, 3) >= 3:
                hand = hand.with_shown_tunnela(card)
        return self.draft.with_entry(replace(self.entry, hand=hand, earlier=None))

    def corrected(self, card_id: int, card: Card | None) -> Draft:
        """With no card, it is removed."""
        held = self.held(card_id)
        return self._with(self.hand.with_named(held, card) if card else self.hand.without(held))

    def with_card(self, card: Card) -> Draft:
        return self._with(self.hand.with_added(card))

    def pointed(self, card_id: int, place: PhotoPoint) -> Draft:
        if place.photo_id not in (photo.id for photo in self.hand.photos):
            raise Missing("no_photo")
        return self._with(self.hand.with_place(self.held(card_id), place))

    def with_tunnela(self, card: Card, *, shown: bool) -> Draft:
        """Saying that one was shown adds any of its cards that the hand lacks, and may begin a hand."""
        if shown:
            hand = self.entry.hand
            hand = Hand("tapped", asked=()) if hand is None or hand.source == "typed" else hand
            return self._with(hand.with_shown_tunnela(card))
        if card not in counting.tunnelas(self.entry):
            raise Outdated("worth_changed")
        return self._with(self.hand.with_answer(card, shown=False))

    def with_laid(self, count: int) -> Draft:
        if count > counting.layable_marriages(self.entry, self.draft):
            raise Outdated("worth_changed")
        return self._with(replace(self.hand, laid_marriages=count, confirmed=False))

    def with_no_more(self) -> Draft:
        return self._with(replace(self.hand, all_at=len(self.hand.cards)))

    def confirmed(self) -> Draft:
        hand = replace(self.hand, confirmed=True, recount="")
        if review.must_answer(self.entry, self.draft):
            raise Outdated("open_question")
        return self.draft.with_entry(replace(self.entry, hand=hand, earlier=None))

    def _joined(self, first: Hand, second: Hand) -> Hand:
        if len(first.photos) >= MAX_PHOTOS or first.is_pile:
            raise Refused("too_many_photos", n=len(first.photos))
        return first.joined(second)

    def _with(self, hand: Hand) -> Draft:
        """Dublis are recognised without being told."""
        entry = self.entry
        if len(hand.cards) > max(MAX_CARDS, len(entry.hand.cards) if entry.hand else 0):
            raise Refused("too_many_cards", n=len(hand.cards))
        if hand.is_pile and self.draft.carpet:
            return Layout(self.draft).edited(entry, hand)
        if not entry.told and entry.status in ("seen", "dubli"):
            in_dublis = hand.photos and proposal(hand, self.draft.tiplu).status == "dubli"
            entry = replace(entry, status="dubli" if in_dublis else "seen")
        return self.draft.with_entry(replace(entry, hand=hand))
