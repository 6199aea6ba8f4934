"""What each of a player's taps makes of a hand, at a table or with no evening."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import scoring
from scoring import Card, Rules
from scoring.melds.arrangement import DUBLI_WINNER_SIZES, DUBLIS_TO_SHOW
from vision.options import ReadOptions
from webapp.game import counting
from webapp.book.refusal import Missing, Outdated, Refused
from webapp.records.hand import MAX_CARDS, MAX_PHOTOS, Hand, HeldCard, Place, ReadPhoto
from webapp.records.table import Entry, TableRound


@dataclass(frozen=True)
class Seat:
    """One player's hand, with all that decides its worth. Each change gives the new hand, and stores nothing."""

    round: TableRound
    entry: Entry
    rules: Rules

    @property
    def hand(self) -> Hand:
        if self.entry.hand is None or self.entry.hand.source == "typed":
            raise Outdated("no_cards")
        return self.entry.hand

    def held(self, card_id: int) -> HeldCard:
        if (held := self.hand.find(card_id)) is None:
            raise Missing("no_card")
        return held

    def read_options(self, *, second: bool) -> ReadOptions:
        """Only a winner must show every card, so only a winner's count may settle a close call."""
        options = ReadOptions(packs=self.rules.packs)
        won = self.entry.player == self.round.winner
        if second:
            return options
        if self.entry.status == "dubli":
            return replace(options, sizes=DUBLI_WINNER_SIZES if won else (2 * DUBLIS_TO_SHOW, *DUBLI_WINNER_SIZES))
        return replace(options, expect=scoring.HAND_SIZE) if won else replace(options, sizes=(scoring.HAND_SIZE,))

    def with_photo(self, photo_id: int, read: ReadPhoto, *, second: bool) -> Hand:
        hand = self.hand if second else Hand("photo")
        if len(hand.photos) >= MAX_PHOTOS:
            raise Refused("too_many_photos", n=MAX_PHOTOS)
        return self._limited(hand.with_photo(photo_id, read.width, read.height, read.reading))

    def without_photo(self, photo_id: int) -> Hand | None:
        if photo_id not in (photo.id for photo in self.hand.photos):
            raise Missing("no_photo")
        return self.hand.without_photo(photo_id) if len(self.hand.photos) > 1 else None

    def tapped(self, counts: Mapping[Card, int]) -> Hand:
        """`counts` has the copies of each card that was asked about."""
        if self.round.tiplu is None:
            raise Outdated("worth_changed")
        if set(counts) != set(counting.maal_cards(self.round.tiplu, self.rules)):
            raise Outdated("other_maal_cards", card=str(self.round.tiplu))
        hand = Hand("tapped", asked=tuple(counts)).with_added(*Counter(counts).elements())
        for card, shown in (self.entry.hand.shown if self.entry.hand else {}).items():
            if shown and counts.get(card, 3) >= 3:
                hand = hand.with_shown_tunnela(card)
        return hand

    def corrected(self, card_id: int, card: Card | None) -> Hand:
        """With no card, it is removed."""
        held = self.held(card_id)
        return self._limited(self.hand.with_named(held, card) if card else self.hand.without(held))

    def with_card(self, card: Card, place: Place | None = None) -> Hand:
        return self._limited(self.hand.with_added(card, place=place))

    def pointed(self, card_id: int, place: Place) -> Hand:
        if place.photo_id not in (photo.id for photo in self.hand.photos):
            raise Missing("no_photo")
        return self.hand.with_place(self.held(card_id), place)

    def with_tunnela(self, card: Card, *, shown: bool) -> Hand:
        """Saying that one was shown adds any of its cards that the hand lacks, and may begin a hand."""
        if shown:
            hand = self.entry.hand
            hand = Hand("tapped", asked=()) if hand is None or hand.source == "typed" else hand
            return self._limited(hand.with_shown_tunnela(card))
        if card not in counting.tunnelas(self.entry):
            raise Outdated("worth_changed")
        return self.hand.with_answer(card, shown=False)

    def with_laid(self, count: int) -> Hand:
        if count > counting.layable_marriages(self.entry, self.round, self.rules):
            raise Outdated("worth_changed")
        return replace(self.hand, laid_marriages=count, confirmed=False)

    def with_no_more(self) -> Hand:
        return replace(self.hand, all_at=len(self.hand.cards))

    def _limited(self, hand: Hand) -> Hand:
        if len(hand.cards) > max(MAX_CARDS, len(self.entry.hand.cards) if self.entry.hand else 0):
            raise Refused("too_many_cards", n=len(hand.cards))
        return hand
