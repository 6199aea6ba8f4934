"""One player's hand: entering it, correcting it and confirming it."""

from collections.abc import Mapping
from dataclasses import replace

from scoring import Card
from webapp.game import counting, parts, review
from webapp.game.action import Change, action
from webapp.game.drafts import seat_in
from webapp.game.editing import Seat
from webapp.game.refusal import Outdated, Refused
from webapp.records.hand import Hand, Place, ReadPhoto
from webapp.store import photos, rounds


def _seat(change: Change, round_id: int, player_id: int) -> Seat:
    return seat_in(change.db, change.table, round_id, player_id)


def _put(change: Change, seat: Seat, hand: Hand | None, **facts: object) -> None:
    rounds.save_entry(change.db, seat.round.id, replace(seat.entry, hand=hand))
    change.note(n=seat.round.number, name=seat.entry.player.name, **facts)


def _replace(change: Change, seat: Seat, hand: Hand | None, **facts: object) -> None:
    """The log notes that cards were thrown away, so that the page can offer Undo."""
    dropped = seat.entry.hand is not None and seat.entry.hand.source != "typed"
    _put(change, seat, hand, **facts, **({"dropped": True} if dropped else {}))


def _depends_on_worth(change: Change, seat: Seat) -> None:
    """The player has counted, or seen, what the hand is worth."""
    tiplu_changed = Outdated("tiplu_changed", card=str(seat.round.tiplu or ""))
    change.depends_on(parts.other_tiplu(seat.round), otherwise=tiplu_changed)
    change.depends_on(parts.rules(change.table))


@action("draft")
def add_photo(change: Change, round_id: int, player_id: int, read: ReadPhoto, second: bool) -> None:
    db, table, seat = change.db, change.table, _seat(change, round_id, player_id)
    if second and any(photos.jpeg(db, table, photo.id) == read.jpeg for photo in seat.hand.photos):
        raise Refused("same_photo")
    hand = seat.with_photo(photos.add(db, table, seat.round.number, read.jpeg), read, second=second)
    (_put if second else _replace)(change, seat, hand)


@action("draft")
def remove_photo(change: Change, round_id: int, player_id: int, photo_id: int) -> None:
    seat = _seat(change, round_id, player_id)
    _replace(change, seat, seat.without_photo(photo_id))


@action("draft")
def type_maal(change: Change, round_id: int, player_id: int, maal: int) -> None:
    seat = _seat(change, round_id, player_id)
    _depends_on_worth(change, seat)
    _replace(change, seat, Hand("typed", maal=maal, confirmed=True), maal=maal)


@action("draft")
def tap_in(change: Change, round_id: int, player_id: int, counts: Mapping[Card, int]) -> None:
    seat = _seat(change, round_id, player_id)
    _depends_on_worth(change, seat)
    _put(change, seat, seat.tapped(counts))


@action("draft")
def correct_card(change: Change, round_id: int, player_id: int, card_id: int, card: Card | None) -> None:
    seat = _seat(change, round_id, player_id)
    _put(change, seat, seat.corrected(card_id, card), old_card=str(seat.held(card_id).card), card=str(card or ""))


@action("draft")
def add_card(change: Change, round_id: int, player_id: int, card: Card, at: Place | None = None) -> int:
    """Gives the new card's id."""
    seat = _seat(change, round_id, player_id)
    hand = seat.with_card(card, at)
    _put(change, seat, hand, card=str(card))
    return hand.cards[-1].id


@action("draft")
def point_at_card(change: Change, round_id: int, player_id: int, card_id: int, at: Place) -> None:
    seat = _seat(change, round_id, player_id)
    _put(change, seat, seat.pointed(card_id, at), card=str(seat.held(card_id).card))


@action("draft")
def answer_tunnela(change: Change, round_id: int, player_id: int, card: Card, shown: bool) -> None:
    seat = _seat(change, round_id, player_id)
    _put(change, seat, seat.with_tunnela(card, shown=shown), card=str(card), answer=shown)


@action("draft")
def answer_laid(change: Change, round_id: int, player_id: int, count: int) -> None:
    seat = _seat(change, round_id, player_id)
    _put(change, seat, seat.with_laid(count), count=count)


@action("draft")
def answer_no_more(change: Change, round_id: int, player_id: int) -> None:
    seat = _seat(change, round_id, player_id)
    _put(change, seat, seat.with_no_more(), count=len(seat.hand.cards))


@action("draft")
def confirm_hand(change: Change, round_id: int, player_id: int) -> None:
    seat = _seat(change, round_id, player_id)
    hand, worth = seat.hand, (seat.entry, seat.round, seat.rules)
    if review.must_answer(*worth):
        raise Outdated("open_question")
    _depends_on_worth(change, seat)
    change.depends_on(parts.of_entry(seat.round, seat.entry.player, "status"))
    _put(change, seat, replace(hand, confirmed=True, recount=""), maal=counting.kept(*worth).counted_maal)


@action("draft")
def clear_hand(change: Change, round_id: int, player_id: int) -> None:
    seat = _seat(change, round_id, player_id)
    change.depends_on(parts.other_tiplu(seat.round))  # so that an undo brings back no count for another tiplu
    _replace(change, seat, None)
