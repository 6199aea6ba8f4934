"""What the rounds of an evening come to."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from scoring import Status


@dataclass(frozen=True)
class Result:
    """One player's figures in one round. `awaited` says that its rules need more than was entered for them."""

    number: int
    player_id: int
    status: Status
    won: bool
    maal: int
    points: int
    fouls: int
    marriages: int
    tunnelas: int
    awaited: bool


@dataclass(frozen=True)
class Line:
    """A finished round, with its results by name. One that was removed has none."""

    number: int
    edited: bool
    multiplier: int
    new_rules: bool
    new_rate: Decimal | None
    results: Mapping[str, Result]


@dataclass(frozen=True)
class Totals:
    """By name, in seat order. `unpaid_fouls` are in no total; `awaited` has the names missing from each round."""

    rounds: int
    points: Mapping[str, int]
    money: Mapping[str, Decimal]
    unpaid_fouls: Mapping[str, int]
    awaited: Mapping[int, list[str]]
