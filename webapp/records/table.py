"""A table, its players and its rounds."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, TypeVar

from scoring import Card, Status
from webapp.records.hand import Hand

RoundState = Literal["open", "scored", "editing", "replaced", "removed"]
FoulRuling = Literal["", "paid", "waived", "carried"]
"""What became of a foul that had no next round to be paid in."""

Value = TypeVar("Value")


def new_uid() -> str:
    """An id that stays the same through export and import."""
    return secrets.token_hex(16)


def in_force(changes: Mapping[int, Value], number: int) -> Value:
    """The rules or the rate of one round, given each by the first round that it applies to."""
    return changes[max(start for start in changes if start <= number)]


@dataclass(frozen=True)
class TablePlayer:
    """A resting player starts each new round sitting out. `fouls_from` is the uid of the evening that carried some."""

    id: int
    name: str
    resting: bool = False
    fouls_brought: int = 0
    fouls_from: str = ""
    uid: str = ""


@dataclass(frozen=True)
class Table:
    """`players` are in seat order. `deck` is a taught deck's name, or empty. A `coin` of 0 rounds no payment.

    `dealer_id` is set only where someone has overruled whose turn it is to deal.
    """

    id: int
    uid: str
    secret: str
    watch_secret: str
    starter: str
    name: str
    day: date
    rates: Mapping[int, Decimal]
    currency: str
    coin: Decimal
    deck: str
    ended: bool
    book_id: int | None
    dealer_id: int | None
    revision: int
    players: tuple[TablePlayer, ...]

    @property
    def rate(self) -> Decimal:
        """Money per point for the round being played."""
        return self.rates[max(self.rates)]

    def rate_at(self, number: int) -> Decimal:
        return in_force(self.rates, number)

    def player(self, player_id: int | None) -> TablePlayer | None:
        return next((player for player in self.players if player.id == player_id), None)


@dataclass(frozen=True)
class Entry:
    """One player's part in a round. `was_unseen` marks one who is seen only for having been named the winner."""

    player: TablePlayer
    status: Status
    fouls: int = 0
    hand: Hand | None = None
    was_unseen: bool = False
    foul_ruling: FoulRuling = ""


@dataclass(frozen=True)
class TableRound:
    """A round as it was entered, finished or not. `entries` are in seat order."""

    number: int
    state: RoundState
    entries: tuple[Entry, ...]
    tiplu: Card | None = None
    winner: TablePlayer | None = None
    multiplier: int = 1
    dealer: TablePlayer | None = None
    edited: bool = False
    replaces: int | None = None
    id: int = 0
    uid: str = field(default_factory=new_uid)

    @property
    def is_draft(self) -> bool:
        return self.state in ("open", "editing")

    @property
    def is_begun(self) -> bool:
        return self.winner is not None or any(entry.hand for entry in self.entries)

    def entry(self, player_id: int) -> Entry | None:
        return next((entry for entry in self.entries if entry.player.id == player_id), None)
