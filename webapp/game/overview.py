"""Works out what the round screen shows: a row for each player, and what stands between the round and its score."""

from dataclasses import dataclass, replace
from itertools import combinations

import scoring
from scoring import Card, Finding, Rules, Status
from webapp.game import counting, ledger, review
from webapp.game.counting import Progress
from webapp.book.refusal import Outdated
from webapp.records.hand import Recount
from webapp.records.table import Entry, Table, TableRound
from webapp.store.database import Db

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
    warnings: list[Finding]
    alike: list[tuple[Entry, Entry]]

    @property
    def flagged(self) -> bool:
        return bool(self.warnings or self.alike or any(row.in_doubt for row in self.rows))


def overview(db: Db, table: Table, round_: TableRound) -> Overview:
    rules = ledger.rules_for(db, table, round_.number)
    obstacle = counting.obstacle(round_, rules)
    nets = ledger.score(db, table, round_).nets if obstacle is None or obstacle.code == "waiting" else {}
    owed = ledger.fouls_owed(db, table, round_.number)
    anyone = replace(round_.entries[0], hand=None)
    return Overview(
        rows=[_row(entry, round_, rules, owed, nets) for entry in round_.entries],
        needs_hand=[
            status
            for status in scoring.STATUSES
            if counting.progress(replace(anyone, status=status), round_, rules) == "missing"
        ],
        obstacle=obstacle,
        warnings=counting.warnings(round_, rules),
        alike=[(one, other) for one, other in combinations(round_.entries, 2) if _alike(one, other)],
    )


def _row(entry: Entry, round_: TableRound, rules: Rules, owed: dict[str, int], nets: dict[str, int]) -> Row:
    hand, progress = entry.hand, counting.progress(entry, round_, rules)
    has_cards = hand is not None and hand.source != "typed"
    countable = hand is not None and entry.status != "out" and (round_.tiplu is not None or not has_cards)
    kept = counting.kept(entry, round_, rules) if countable else None
    return Row(
        entry=entry,
        won=entry.player == round_.winner,
        progress=progress,
        maal=(kept.counted_maal or kept.maal) if kept else (hand.maal if hand else None),
        lost=progress == "not_needed" or bool(kept and kept.maal and not kept.counted_maal),
        cards=[card for item in (kept.maal_items if kept else ()) for card in item.cards] if has_cards else None,
        recount=hand.recount if hand and progress == "checking" else "",
        in_doubt=progress == "ready" and review.has_costly_doubt(entry, round_, rules),
        carried_fouls=owed.get(entry.player.name, 0),
        net=nets.get(entry.player.name),
    )


def _alike(one: Entry, other: Entry) -> bool:
    if one.hand is None or other.hand is None or "out" in (one.status, other.status):
        return False
    return len(one.hand.cards) >= _FEWEST_ALIKE and sorted(one.hand.faces) == sorted(other.hand.faces)
