"""What the carpet comes to for each player, as things stand."""

from dataclasses import dataclass

from scoring import Card, Finding, Rules
from webapp.game import counting
from webapp.game.carpet.spread import Pile, Spread
from webapp.game.refusal import Outdated
from webapp.records.table import Entry


@dataclass(frozen=True)
class Line:
    """`maal` is None where it is not known, or does not count. `earners` are the cards that earn it."""

    entry: Entry
    pile: Pile | None
    maal: int | None
    earners: list[Card]


@dataclass(frozen=True)
class Summary:
    lines: list[Line]
    warnings: list[Finding]
    obstacle: Outdated | None


def summary(spread: Spread, rules: Rules) -> Summary:
    round_, lines = spread.accepted, []
    for entry in spread.dealt_in:
        known = entry.hand is not None and (round_.tiplu is not None or not entry.hand.cards)
        counts = known and counting.progress(entry, round_, rules) != "not_needed"
        items = counting.maal_items(entry, round_, rules) if counts else ()
        earners = [card for item in items for card in item.cards]
        lines.append(
            Line(entry, spread.pile_of(entry), sum(item.points for item in items) if counts else None, earners)
        )
    return Summary(lines, counting.warnings(round_, rules), counting.obstacle(round_, rules))
