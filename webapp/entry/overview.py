"""Works out what the round screen shows: a row for each player, and what stands between the round and its score."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import scoring
from scoring import Card, Finding, Status
from scoring.ledger import with_carried_fouls
from webapp.book.figures import Owed
from webapp.book.refusal import Outdated
from webapp.entry import counting, review
from webapp.entry.carpet.questions import is_unfinished
from webapp.entry.counting import Progress
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import Recount

_FEWEST_ALIKE = 9  # two players may well lay down the same few maal cards


@dataclass(frozen=True)
class Row:
    """`maal` is as entered, and `lost` says that none of it counts. `net` takes missing hands to hold no maal.

    `cards` are the ones that earn, or None where the hand is a number.
    """

    entry: Entry
    won: bool
    progress: Progress
    maal: int | None
    lost: bool
    cards: list[Card] | None
    recount: Recount
    in_doubt: bool
    carried_fouls: int
    net: int | None


@dataclass(frozen=True)
class Overview:
    """A player whose status is in `needs_hand` must enter one. `alike` are players with the very same cards."""

    rows: list[Row]
    needs_hand: list[Status]
    obstacle: Outdated | None
    too_high: list[Entry]
    carpet_waits: bool
    warnings: list[Finding]
    alike: list[tuple[Entry, Entry]]

    @property
    def flagged(self) -> bool:
        return bool(self.warnings or self.alike or any(row.in_doubt for row in self.rows))


def overview(draft: Draft, fouls: Owed) -> Overview:
    """`fouls` are the earlier ones that this round's winner is paid for."""
    obstacle, nets = counting.obstacle(draft), {}
    names = {entry.player.uid: entry.player.name for entry in draft.entries}
    owed = {names.get(person, person): count for person, count in fouls}
    if draft.winner and len(draft.dealt_in) > 1:
        nets = scoring.score_round(with_carried_fouls(counting.to_round(draft), owed)).nets
    anyone = replace(draft.entries[0], hand=None)
    return Overview(
        rows=[_row(entry, draft, owed, nets) for entry in draft.entries],
        needs_hand=[
            status
            for status in scoring.STATUSES
            if counting.progress(replace(anyone, status=status), draft) == "missing"
        ],
        obstacle=obstacle,
        carpet_waits=is_unfinished(draft),
        too_high=counting.beyond_bounds(draft),
        warnings=counting.warnings(draft),
        alike=[(one, other) for one, other in combinations(draft.entries, 2) if _alike(one, other)],
    )


def _row(entry: Entry, draft: Draft, owed: Mapping[str, int], nets: dict[str, int]) -> Row:
    hand, progress = entry.hand, counting.progress(entry, draft)
    has_cards = hand is not None and hand.source != "typed"
    countable = hand is not None and entry.status != "out" and (draft.tiplu is not None or not has_cards)
    kept = counting.kept(entry, draft) if countable else None
    return Row(
        entry=entry,
        won=entry.player == draft.winner,
        progress=progress,
        maal=(kept.counted_maal or kept.maal) if kept else (hand.maal if hand else None),
        lost=progress == "not_needed" or bool(kept and kept.maal and not kept.counted_maal),
        cards=[card for item in (kept.maal_items if kept else ()) for card in item.cards] if has_cards else None,
        recount=hand.recount if hand and progress == "checking" else "",
        in_doubt=progress == "ready" and review.has_costly_doubt(entry, draft),
        carried_fouls=owed.get(entry.player.name, 0),
        net=nets.get(entry.player.name),
    )


def _alike(one: Entry, other: Entry) -> bool:
    if one.hand is None or other.hand is None or "out" in (one.status, other.status):
        return False
    return len(one.hand.cards) >= _FEWEST_ALIKE and sorted(one.hand.faces) == sorted(other.hand.faces)


def short_names(draft: Draft) -> dict[int, str]:
    """By player id, for where there is little room: the first word, and the first that tells it from any namesake."""
    words = {entry.player.id: entry.player.name.split() or [""] for entry in draft.entries}
    short = {}
    for player_id, own in words.items():
        namesakes = [other for other_id, other in words.items() if other_id != player_id and other[0] == own[0]]
        telling = next((word for word in own[1:] if not any(word in other for other in namesakes)), None)
        short[player_id] = own[0] if not namesakes else f"{own[0]} {telling}" if telling else " ".join(own)
    return short
