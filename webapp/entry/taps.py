"""What each tap on the round's own screen, or on its carpet's, makes of a draft."""

from dataclasses import replace

from scoring import Card, Status
from webapp.book.refusal import Outdated, Refused
from webapp.entry import counting
from webapp.entry.carpet.layout import Layout
from webapp.entry.draft import Carpet, Draft
from webapp.entry.hand import Hand, ReadPhoto

MAX_FOULS = 9
MAX_MULTIPLIER = 4


def set_tiplu(draft: Draft, tiplu: Card) -> Draft:
    if tiplu.is_printed_joker:
        raise Refused("joker_tiplu")
    if tiplu == draft.tiplu:
        return draft
    entries = (counting.unconfirmed(entry, "tiplu") if draft.tiplu else entry for entry in draft.entries)
    layout = Layout(replace(draft, tiplu=tiplu, entries=tuple(entries)))
    # Other cards are wild now, so another pile may be the one that melds.
    piles = {pile.owner.player.id: pile.hand for pile in layout.hands if pile.owner}
    return layout.with_piles({**piles}) if piles else layout.draft


def set_winner(draft: Draft, player_id: int) -> Draft:
    """Nobody wins unseen; but one who was named by mistake is unseen again."""
    winner = draft.entry(player_id)
    if winner.status == "out":
        raise Outdated("sitting_out", name=winner.player.name)
    for entry in draft.entries:
        if entry == winner and entry.status == "unseen":
            draft = draft.with_entry(replace(entry, status="seen", was_unseen=True))
        elif entry != winner and entry.was_unseen and entry.status == "seen":
            draft = draft.with_entry(replace(entry, status="unseen", was_unseen=False))
    return replace(draft, winner=winner.player, proposed=False)


def set_status(draft: Draft, player_id: int, status: Status) -> Draft:
    entry = draft.entry(player_id)
    was_unseen = status in ("out", "dubli") and (entry.status == "unseen" or entry.was_unseen)
    draft = draft.with_entry(replace(entry, status=status, told=True, was_unseen=was_unseen))
    return replace(draft, winner=None) if entry.player == draft.winner and status in ("unseen", "out") else draft


def answer_status(draft: Draft, player_id: int, status: Status) -> Draft:
    """On the carpet, one who laid no cards down has no maal. If a pile is theirs after all, its cards know better."""
    draft = set_status(draft, player_id, status)
    entry = draft.entry(player_id)
    if counting.progress(entry, draft) == "missing":
        entry = replace(entry, hand=Hand("typed", maal=0, confirmed=True))
    return draft.with_entry(replace(entry, told=entry.has_pile))


def set_fouls(draft: Draft, player_id: int, fouls: int) -> Draft:
    return draft.with_entry(replace(draft.entry(player_id), fouls=fouls))


def bad_show(draft: Draft, player_id: int) -> Draft:
    """A foul, and the round has no winner yet. Play goes on, so the cards that were shown are no longer the hands."""
    entry = draft.entry(player_id)
    if entry.player != draft.winner:
        raise Outdated("worth_changed")
    if entry.has_pile:
        draft = Layout(draft).cleared()
    entry = draft.entry(player_id)
    fouled = replace(entry, fouls=min(entry.fouls + 1, MAX_FOULS), hand=None, earlier=None, was_unseen=False)
    return replace(draft.with_entry(fouled), winner=None)


def vouch(draft: Draft) -> Draft:
    """The numbers that were questioned are right."""
    numbers = (entry.hand.maal or 0 for entry in counting.beyond_bounds(draft) if entry.hand)
    return replace(draft, vouched=(*draft.vouched, *numbers))


def add_carpet(draft: Draft, photo_id: int, read: ReadPhoto) -> Draft:
    """It takes the place of an earlier photo of the table, and of the hands that came from that."""
    if not read.reading.bearings:
        raise Refused("empty_carpet")
    return replace(Layout(draft).cleared() if draft.carpet else draft, carpet=Carpet.of(photo_id, read))
