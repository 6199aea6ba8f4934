"""A round's result as families say it: each loser pays total maal + their fee - their own maal × players."""

from dataclasses import dataclass

from scoring.items import Item, total
from scoring.payments import Payment
from scoring.settlement import PlayerResult, RoundResult

_FEES = ("seen_fee", "unseen_fee")
_EXTRAS = ("dubli_bonus", "foul")


@dataclass(frozen=True)
class Breakdown:
    """What one loser settles with the winner. Whoever sat out has no `players`, and owes only for fouls.

    `pays` = (`total_maal` + `fee` + `extras` - `own_maal` × `players`) × `multiplier` + `carried`.
    """

    name: str
    total_maal: int
    fee: int
    extras: tuple[Item, ...]
    own_maal: int
    players: int
    multiplier: int
    carried: int
    pays: int
    payment: Payment | None
    """It runs from the winner where `pays` is negative."""


def total_maal(result: RoundResult) -> int:
    return sum(player.counted_maal for player in result.players)


def breakdowns(result: RoundResult) -> tuple[Breakdown, ...]:
    """For everyone but the winner, who collects what the others pay.

    >>> from scoring import Player, Round, score_round
    >>> players = Player("Asha", "seen", maal=10), Player("Bikash", "seen", maal=5), Player("Chandra", "unseen")
    >>> [(one.total_maal, one.fee, one.own_maal, one.pays) for one in breakdowns(score_round(Round(players, "Asha")))]
    [(15, 3, 5, 3), (15, 10, 0, 25)]
    """
    losers = (one for one in result.players if one.name != result.round.winner and (one.player.dealt_in or one.items))
    return tuple(_breakdown(loser, result) for loser in losers)


def _breakdown(loser: PlayerResult, result: RoundResult) -> Breakdown:
    def charges(*codes: str) -> tuple[Item, ...]:
        return tuple(Item(item.code, -item.points, item.values) for item in loser.items if item.code in codes)

    round_, pays = result.round, -loser.net
    payer, payee = (loser.name, round_.winner) if pays > 0 else (round_.winner, loser.name)
    return Breakdown(
        name=loser.name,
        total_maal=total_maal(result) if loser.player.dealt_in else 0,
        fee=total(charges(*_FEES)),
        extras=charges(*_EXTRAS),
        own_maal=loser.counted_maal,
        players=len(round_.dealt_in) if loser.player.dealt_in else 0,
        multiplier=round_.multiplier,
        carried=total(charges("carried_foul")),
        pays=pays,
        payment=Payment(payer, payee, abs(pays)) if pays else None,
    )
