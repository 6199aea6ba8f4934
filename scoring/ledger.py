"""The ledger of an evening. It is derived from the rounds, so to edit or remove one, derive it again."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from scoring.checks.findings import Finding
from scoring.payments import Payment, fewest_payments, money
from scoring.rounds import Player, Round
from scoring.rules import Rules
from scoring.settlement import RoundResult, score_round
from scoring.text import fold


@dataclass(frozen=True)
class LedgerEntry:
    """One round as scored with the fouls carried into it, and the totals after it."""

    result: RoundResult
    dealer: str
    totals: Mapping[str, int]
    warnings: tuple[Finding, ...]


@dataclass(frozen=True)
class Ledger:
    """`unpaid_fouls` counts the fouls that wait for a next round; they are in no total."""

    entries: tuple[LedgerEntry, ...]
    totals: Mapping[str, int]
    unpaid_fouls: Mapping[str, int]
    next_dealer: str | None

    @property
    def payments(self) -> tuple[Payment, ...]:
        return fewest_payments(self.totals)

    def money(self, rate: Decimal) -> dict[str, Decimal]:
        return {name: money(points, rate) for name, points in self.totals.items()}


def keep_ledger(
    rounds: Iterable[Round],
    seats: Sequence[str] = (),
    sitting_out: Collection[str] = (),
    first_dealer: str | None = None,
) -> Ledger:
    """`seats` (in the order of play) and `sitting_out` are for the coming round; by default it is like the last."""
    spellings = {fold(name): name for name in seats}
    totals = dict.fromkeys(seats, 0)
    entries: list[LedgerEntry] = []
    owed: dict[str, int] = {}
    for written in rounds:
        round_ = _respelt(written, spellings)
        warnings = _carry_warnings(round_, owed) if entries else ()
        result = score_round(with_carried_fouls(round_, owed))
        totals = totals | {name: totals.get(name, 0) + net for name, net in result.nets.items()}
        dealer = _dealer(round_.players, entries, first_dealer) or round_.winner
        entries.append(LedgerEntry(result, dealer, totals, warnings))
        owed = result.fouls_to_carry
    table = _coming_table(seats, sitting_out, entries)
    return Ledger(tuple(entries), totals, owed, _dealer(table, entries, first_dealer))


def change_rules(rounds: Sequence[Round], rules: Rules, start: int) -> list[Round]:
    """The rounds, with `rules` in force from the one at index `start` on."""
    return [*rounds[:start], *(replace(round_, rules=rules) for round_ in rounds[start:])]


def _respelt(round_: Round, spellings: dict[str, str]) -> Round:
    """Keeps "asha" and "Asha" one person, under the first spelling met."""
    players = tuple(
        replace(player, name=spellings.setdefault(fold(player.name), player.name)) for player in round_.players
    )
    return replace(round_, players=players, winner=spellings.get(fold(round_.winner), round_.winner))


def with_carried_fouls(round_: Round, owed: Mapping[str, int]) -> Round:
    """A foul that the round already lists is not charged twice, and leaving the table doesn't escape one."""
    names = {player.name for player in round_.players}
    players = (*round_.players, *(Player(name, "out") for name in owed if name not in names))
    charged = (replace(player, carried_fouls=max(player.carried_fouls, owed.get(player.name, 0))) for player in players)
    return replace(round_, players=tuple(charged))


def _carry_warnings(round_: Round, owed: Mapping[str, int]) -> tuple[Finding, ...]:
    counts = ((player.name, player.carried_fouls, owed.get(player.name, 0)) for player in round_.players)
    return tuple(
        Finding("carried_fouls_differ", {"listed": listed, "left": left, "charged": max(listed, left)}, name)
        for name, listed, left in counts
        if listed and listed != left
    )


def _coming_table(seats: Sequence[str], sitting_out: Collection[str], entries: list[LedgerEntry]) -> list[Player]:
    last = entries[-1].result.round.players if entries else ()
    table = [Player(name, "unseen") for name in seats] or last
    return [replace(player, status="out") if player.name in sitting_out else player for player in table]


def _dealer(table: Sequence[Player], earlier: list[LedgerEntry], first_dealer: str | None) -> str | None:
    """The deal passes to the next seat that is dealt in."""
    seats = [player.name for player in table]
    if not earlier:
        start = seats.index(first_dealer) if first_dealer in seats else 0
        queue = seats[start:] + seats[:start]
    elif earlier[-1].dealer in seats:
        queue = _seats_after(earlier[-1].dealer, seats)
    else:  # the last dealer has left, so count on from where they sat
        queue = _seats_after(earlier[-1].dealer, [player.name for player in earlier[-1].result.players]) + seats
    dealt_in = {player.name for player in table if player.dealt_in}
    return next((name for name in queue if name in dealt_in), None)


def _seats_after(name: str, seats: list[str]) -> list[str]:
    after = seats.index(name) + 1
    return seats[after:] + seats[:after]
