"""One player's hand: entering it, correcting it and confirming it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from scoring import Card, Rules
from webapp.game import counting, ledger, parts
from webapp.game.action import Change, action
from webapp.game.drafts import draft, entry_in
from webapp.game.refusal import Missing, Outdated, Refused
from webapp.records.hand import MAX_CARDS, MAX_PHOTOS, Hand, Place, ReadPhoto
from webapp.records.table import Entry, TableRound
from webapp.store import photos, rounds


@dataclass(frozen=True)
class _Place:
    """The hand that an action names, in a round that can still be changed."""

    change: Change
    round: TableRound
    entry: Entry
    rules: Rules

    @property
    def cards(self) -> Hand:
        if self.entry.hand is None or self.entry.hand.source == "typed":
            raise Outdated("no_cards", name=self.entry.player.name)
        return self.entry.hand

    def depends_on_worth(self) -> None:
        """The player has counted, or seen, what the hand is worth."""
        tiplu_changed = Outdated("tiplu_changed", card=str(self.round.tiplu or ""))
        self.change.depends_on(parts.other_tiplu(self.round), otherwise=tiplu_changed)
        self.change.depends_on(parts.rules(self.change.table))

    def put(self, hand: Hand | None, **facts: object) -> None:
        if hand and len(hand.cards) > max(MAX_CARDS, len(self.entry.hand.cards) if self.entry.hand else 0):
            raise Refused("too_many_cards", n=len(hand.cards))
        rounds.save_entry(self.change.db, self.round.id, replace(self.entry, hand=hand))
        self.change.note(n=self.round.number, name=self.entry.player.name, **facts)


def _place(change: Change, round_id: int, player_id: int) -> _Place:
    table = change.table
    round_ = draft(change.db, table, round_id)
    return _Place(change, round_, entry_in(round_, player_id), ledger.rules_for(change.db, table, round_.number))


@action("draft")
def add_photo(change: Change, round_id: int, player_id: int, read: ReadPhoto, second: bool) -> None:
    place = _place(change, round_id, player_id)
    hand = place.cards if second else Hand("photo")
    if len(hand.photos) >= MAX_PHOTOS:
        raise Refused("too_many_photos", n=MAX_PHOTOS)
    photo_id = photos.add(change.db, change.table, place.round.number, read.jpeg)
    place.put(hand.with_photo(photo_id, read.width, read.height, read.reading))


@action("draft")
def type_maal(change: Change, round_id: int, player_id: int, maal: int) -> None:
    place = _place(change, round_id, player_id)
    place.depends_on_worth()
    place.put(Hand("typed", maal=maal, confirmed=True), maal=maal)


@action("draft")
def tap_in(change: Change, round_id: int, player_id: int, counts: Mapping[Card, int]) -> None:
    """`counts` has the copies of each card that was asked about."""
    place = _place(change, round_id, player_id)
    tiplu = place.round.tiplu
    if tiplu is None or set(counts) != set(counting.maal_cards(tiplu, place.rules)):
        raise Outdated("worth_changed")
    place.depends_on_worth()
    hand = Hand("tapped", asked=tuple(counts)).with_added(*Counter(counts).elements())
    for card, shown in (place.entry.hand.shown if place.entry.hand else {}).items():
        if shown and counts.get(card, 3) == 3:
            hand = hand.with_shown_tunnela(card)
    place.put(hand)


@action("draft")
def correct_card(change: Change, round_id: int, player_id: int, card_id: int, card: Card | None) -> None:
    """With no card, it is removed."""
    place = _place(change, round_id, player_id)
    held = place.cards.find(card_id)
    if held is None:
        raise Missing("no_card")
    hand = place.cards.with_named(held, card) if card else place.cards.without(held)
    place.put(hand, old_card=str(held.card), card=str(card or ""))


@action("draft")
def add_card(change: Change, round_id: int, player_id: int, card: Card, at: Place | None = None) -> None:
    place = _place(change, round_id, player_id)
    place.put(place.cards.with_added(card, place=at), card=str(card))


@action("draft")
def answer_tunnela(change: Change, round_id: int, player_id: int, card: Card, shown: bool) -> None:
    """Saying that one was shown adds any of its cards that the hand lacks."""
    place = _place(change, round_id, player_id)
    if not shown and card not in counting.tunnelas(place.entry):
        raise Outdated("worth_changed")
    hand = place.cards.with_shown_tunnela(card) if shown else place.cards.with_answer(card, shown=False)
    place.put(hand, card=str(card), answer=shown)


@action("draft")
def answer_laid(change: Change, round_id: int, player_id: int, count: int) -> None:
    place = _place(change, round_id, player_id)
    if count > counting.layable_marriages(place.entry, place.round, place.rules):
        raise Outdated("worth_changed")
    place.put(replace(place.cards, laid_marriages=count, confirmed=False), count=count)


@action("draft")
def confirm_hand(change: Change, round_id: int, player_id: int) -> None:
    place = _place(change, round_id, player_id)
    if place.round.tiplu is None or counting.has_open_question(place.entry, place.round, place.rules):
        raise Outdated("open_question")
    place.depends_on_worth()
    change.depends_on(parts.of_entry(place.round, place.entry.player, "status"))
    place.put(replace(place.cards, confirmed=True), maal=counting.maal(place.entry, place.round, place.rules))


@action("draft")
def clear_hand(change: Change, round_id: int, player_id: int) -> None:
    place = _place(change, round_id, player_id)
    change.depends_on(parts.other_tiplu(place.round))  # so that an undo brings back no count for another tiplu
    place.put(None)
