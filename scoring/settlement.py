"""Settles one round: whose maal counts, and what everyone pays."""

from collections.abc import Iterator
from dataclasses import dataclass

from scoring.checks.faults import round_faults
from scoring.checks.findings import InputError
from scoring.items import Item, total
from scoring.maal import maal_items, tunnela_bonus
from scoring.payments import Payment, fewest_payments
from scoring.rounds import Player, Round
from scoring.rules import Rules

ItemsByName = dict[str, list[Item]]


@dataclass(frozen=True)
class PlayerResult:
    """`maal_items` add up to `maal`, `maal_changes` lead from there to `counted_maal`, and `items` add up to `net`."""

    player: Player
    maal_items: tuple[Item, ...]
    maal_changes: tuple[Item, ...]
    items: tuple[Item, ...]

    @property
    def name(self) -> str:
        return self.player.name

    @property
    def maal(self) -> int:
        return total(self.maal_items)

    @property
    def counted_maal(self) -> int:
        return self.maal + total(self.maal_changes)

    @property
    def net(self) -> int:
        return total(self.items)


@dataclass(frozen=True)
class RoundResult:
    round: Round
    players: tuple[PlayerResult, ...]

    @property
    def nets(self) -> dict[str, int]:
        return {player.name: player.net for player in self.players}

    @property
    def payments(self) -> tuple[Payment, ...]:
        return fewest_payments(self.nets)

    @property
    def fouls_to_carry(self) -> dict[str, int]:
        """How many fouls each player owes the winner of the next round."""
        if self.round.rules.foul_paid != "next":
            return {}
        return {player.name: player.fouls for player in self.round.players if player.fouls}


def score_round(round_: Round) -> RoundResult:
    """Raises `InputError` with every fault of a round that cannot be scored."""
    if faults := round_faults(round_):
        raise InputError(faults)
    hands = {player.name: maal_items(player, round_.tiplu, round_.rules) for player in round_.players}
    changes = _maal_changes(round_, hands)
    counted = {player.name: total(hands[player.name]) + total(changes[player.name]) for player in round_.dealt_in}
    items = _settlement(round_, counted)
    results = (
        PlayerResult(player, hands[player.name], _scoring(changes[player.name]), _scoring(items[player.name]))
        for player in round_.players
    )
    return RoundResult(round_, tuple(results))


def _scoring(items: list[Item]) -> tuple[Item, ...]:
    return tuple(item for item in items if item.points)


def _losers(round_: Round) -> list[Player]:
    return [player for player in round_.players if player.name != round_.winner]


def _forfeits(loser: Player, rules: Rules) -> bool:
    return rules.foul_forfeits and loser.fouls > 0


def _maal_changes(round_: Round, hands: dict[str, tuple[Item, ...]]) -> ItemsByName:
    rules = round_.rules
    changes: ItemsByName = {name: [] for name in hands}
    for loser in _losers(round_):
        maal = total(hands[loser.name])
        # An unseen hand has a tunnela bonus only under `unseen_tunnelas`, which also protects it.
        at_risk = maal - tunnela_bonus(hands[loser.name])
        if _forfeits(loser, rules):
            changes[loser.name].append(Item("forfeited", -maal))
        elif loser.status == "unseen" and rules.unseen_maal == "murder":
            changes[loser.name].append(Item("murdered", -at_risk))
        elif loser.status == "unseen" and rules.unseen_maal == "kidnap":
            changes[loser.name].append(Item("kidnapped", -at_risk, {"name": round_.winner}))
            changes[round_.winner].append(Item("kidnapped_from", at_risk, {"name": loser.name}))
    return changes


def _settlement(round_: Round, counted: dict[str, int]) -> ItemsByName:
    items: ItemsByName = {player.name: [] for player in round_.players}
    all_maal = sum(counted.values())
    for name, maal in counted.items():
        items[name].append(Item("maal_received", maal * (len(counted) - 1), {"maal": maal}))
        items[name].append(Item("maal_paid", maal - all_maal))

    def pay_winner(loser: Player, charge: Item) -> None:
        items[loser.name].append(Item(charge.code, -charge.points, charge.values))
        items[round_.winner].append(Item(f"{charge.code}_from", charge.points, {**charge.values, "name": loser.name}))

    dubli_win = any(player.name == round_.winner and player.status == "dubli" for player in round_.players)
    for loser in _losers(round_):
        for charge in _charges(loser, dubli_win, round_.rules):
            pay_winner(loser, charge)
    for own in items.values():
        own.append(Item("multiplier", total(own) * (round_.multiplier - 1), {"times": round_.multiplier}))
    for loser in _losers(round_):  # last, because the multiplier leaves carried fouls alone
        pay_winner(loser, _foul("carried_foul", loser.carried_fouls, round_.rules))
    return items


def _charges(loser: Player, dubli_win: bool, rules: Rules) -> Iterator[Item]:
    """What a loser owes the winner for this round."""
    if not _forfeits(loser, rules):
        if loser.status == "unseen":
            yield Item("unseen_fee", rules.unseen_fee)
        elif loser.status == "seen" or (loser.status == "dubli" and rules.dubli_loser_pays):
            yield Item("seen_fee", rules.seen_fee)
    if dubli_win and loser.dealt_in:
        yield Item("dubli_bonus", rules.dubli_bonus)
    if rules.foul_paid == "same":
        yield _foul("foul", loser.fouls, rules)


def _foul(code: str, count: int, rules: Rules) -> Item:
    return Item(code, count * rules.foul_points, {"count": count})
