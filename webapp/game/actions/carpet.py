"""One photo of the whole table: giving its piles to the players, correcting them, and scoring them."""

from collections.abc import Collection
from dataclasses import replace

from scoring import Card, Status
from webapp.game import counting, ledger, parts
from webapp.game.action import Change, action
from webapp.game.actions.round import finish
from webapp.game.carpet import questions
from webapp.game.carpet.finding import spread_of
from webapp.game.carpet.spread import Pile, Spread
from webapp.game.drafts import draft, entry_in
from webapp.game.refusal import Missing, Outdated, Refused
from webapp.records.carpet import NO_PILE, Carpet, Progress
from webapp.records.hand import MAX_CARDS, Hand, ReadPhoto
from webapp.records.table import Entry, TableRound
from webapp.store import carpets, photos, rounds


def _spread(change: Change, round_id: int) -> Spread:
    spread = spread_of(change.db, change.table, draft(change.db, change.table, round_id))
    if spread is None:
        raise Outdated("no_carpet")
    change.depends_on(parts.of_round(spread.round, "carpet"))
    return spread


def _pile(spread: Spread, key: str) -> Pile:
    if (pile := spread.pile(key)) is None:
        raise Outdated("no_pile")
    return pile


def _dealt_in(spread: Spread, player_id: int) -> Entry:
    entry = entry_in(spread.round, player_id)
    if entry.status == "out":
        raise Outdated("sitting_out", name=entry.player.name)
    return entry


def _save_round(change: Change, before: TableRound, after: TableRound) -> None:
    for old, new in zip(before.entries, after.entries, strict=True):
        if new.hand and len(new.hand.cards) > max(MAX_CARDS, len(old.hand.cards) if old.hand else 0):
            raise Refused("too_many_cards", n=len(new.hand.cards))
        rounds.save_entry(change.db, after.id, new)
    rounds.save(change.db, after)
    change.note(n=after.number)


def _save(change: Change, before: Spread, after: Spread, **facts: object) -> None:
    _save_round(change, before.round, after.round)
    carpets.save_progress(change.db, after.round.id, after.progress)
    change.note(**facts)


def _with_entry(spread: Spread, entry: Entry) -> Spread:
    entries = tuple(entry if other.player == entry.player else other for other in spread.round.entries)
    return replace(spread, round=replace(spread.round, entries=entries))


@action("draft")
def add_carpet(change: Change, round_id: int, read: ReadPhoto) -> None:
    """It takes the place of an earlier photo of the table, and of the hands that came from that."""
    db, table = change.db, change.table
    round_ = draft(db, table, round_id)
    if not read.reading.bearings:
        raise Refused("empty_carpet")
    earlier = spread_of(db, table, round_)
    carpet = Carpet.of(photos.add(db, table, round_.number, read.jpeg), read)
    carpets.add(db, carpet)
    _save_round(change, round_, earlier.cleared().round if earlier else round_)
    waiting = tuple(sorted(set(carpet.piles.values()) - {NO_PILE}))
    carpets.save_progress(db, round_id, Progress(carpet.photo.id, waiting, clockwise=carpets.went_clockwise(db, table)))


@action("draft")
def remove_carpet(change: Change, round_id: int) -> None:
    """The hands that came from it go too."""
    spread = _spread(change, round_id)
    _save_round(change, spread.round, spread.cleared().round)
    carpets.save_progress(change.db, round_id, None)
    change.note(dropped=True)


@action("draft")
def set_carpet_tiplu(change: Change, round_id: int, tiplu: Card) -> None:
    if tiplu.is_printed_joker:
        raise Refused("joker_tiplu")
    spread = _spread(change, round_id)
    change.kind = "set_tiplu"
    after = spread if tiplu == spread.round.tiplu else spread.with_tiplu(tiplu)
    _save(change, spread, after, old_card=str(spread.round.tiplu or ""), card=str(tiplu))


@action("draft")
def seat_piles(change: Change, round_id: int, key: str, player_id: int, clockwise: bool) -> None:
    spread = _spread(change, round_id)
    owner = _dealt_in(spread, player_id)
    change.depends_on(*parts.whole_round(spread.round))
    _save(change, spread, spread.seated(_pile(spread, key), owner, clockwise=clockwise), name=owner.player.name)


@action("draft")
def give_pile(change: Change, round_id: int, key: str, player_id: int) -> None:
    spread = _spread(change, round_id)
    owner = _dealt_in(spread, player_id)
    _save(change, spread, spread.given(_pile(spread, key), owner), name=owner.player.name)


@action("draft")
def move_cards(
    change: Change, round_id: int, key: str, ids: Collection[int], player_id: int | None, question: str = ""
) -> None:
    """With no `ids` the whole pile moves, and with no player it is left out. It may answer a `question`."""
    spread = _spread(change, round_id)
    pile, to = _pile(spread, key), None if player_id is None else _dealt_in(spread, player_id)
    if not pile.ids.issuperset(ids):
        raise Missing("no_card")
    if to and spread.has_own_hand(to):
        raise Refused("own_hand", name=to.player.name)
    moved = spread.moved(pile, ids or pile.ids, to).noting(*filter(None, [question]))
    _save(change, spread, moved, count=len(ids or pile.hand.cards), name=to.player.name if to else "")
    if to is None:
        change.kind = "leave_out_cards"


@action("draft")
def name_pile_card(change: Change, round_id: int, player_id: int, card_id: int | None, card: Card | None) -> None:
    """With no `card_id` the card is added, and with no `card` it is removed."""
    spread = _spread(change, round_id)
    hand, name = _pile(spread, f"hand-{player_id}").hand, entry_in(spread.round, player_id).player.name
    if card_id is None and card:
        change.kind, hand = "add_card", hand.with_added(card)
    elif held := hand.find(card_id or 0):
        change.kind, hand = "correct_card", hand.with_named(held, card) if card else hand.without(held)
        change.note(old_card=str(held.card))
    else:
        raise Missing("no_card")
    _save(change, spread, spread.with_hands({player_id: hand}), name=name, card=str(card or ""))


@action("draft")
def pass_question(change: Change, round_id: int, question: str) -> None:
    """Things are to stay as they are."""
    spread = _spread(change, round_id)
    _save(change, spread, spread.noting(question))


@action("draft")
def answer_status(change: Change, round_id: int, player_id: int, status: Status) -> None:
    """For a player whose cards do not show it. One who laid none down has no maal."""
    spread = _spread(change, round_id)
    before = _dealt_in(spread, player_id)
    entry = replace(before, status=status, was_unseen=False)
    after = _with_entry(spread, entry).noting(f"seen-{player_id}")
    if entry.hand is None:
        if (
            counting.progress(entry, after.round, ledger.rules_for(change.db, change.table, after.round.number))
            == "missing"
        ):
            after = _with_entry(after, replace(entry, hand=Hand("typed", maal=0, confirmed=True)))
        # If a pile turns out to be theirs after all, its cards know better.
        after = replace(after, progress=replace(after.progress, statuses=after.progress.statuses | {player_id: status}))
    if status == "unseen" and entry.player == spread.round.winner:
        after = replace(after, round=replace(after.round, winner=None))
    change.kind = "set_status"
    _save(change, spread, after, name=entry.player.name, old_status=before.status, status=status)


@action("draft")
def answer_tunnelas(change: Change, round_id: int, answers: dict[tuple[int, Card], bool]) -> None:
    """Whether each was shown before the first draw, by player and card."""
    after = spread = _spread(change, round_id)
    for (player_id, card), shown in answers.items():
        entry = entry_in(after.round, player_id)
        if entry.hand is None or card not in counting.tunnelas(entry):
            raise Outdated("worth_changed")
        after = _with_entry(after, replace(entry, hand=entry.hand.with_answer(card, shown)))
    _save(change, spread, after, count=sum(answers.values()))


def _accept(change: Change, round_id: int) -> TableRound:
    spread = _spread(change, round_id)
    if questions.next_question(spread, ledger.rules_for(change.db, change.table, spread.round.number)):
        raise Outdated("open_question")
    change.depends_on(*parts.whole_round(spread.round), parts.rules(change.table))
    _save_round(change, spread.round, spread.accepted)
    return spread.accepted


@action("draft")
def accept_carpet(change: Change, round_id: int) -> None:
    """Confirms every hand that came from it."""
    _accept(change, round_id)


@action()
def score_carpet(change: Change, round_id: int) -> None:
    round_ = _accept(change, round_id)
    change.kind = "score_round"
    finish(change, round_)
