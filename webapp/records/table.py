"""A table, its players and its rounds."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from scoring import Status
from webapp.records.hand import Hand

RoundState = Literal["open", "scored", "editing", "replaced", "removed"]


@dataclass(frozen=True)
class TablePlayer:
    """A resting player starts each new round sitting out."""

    id: int
    name: str
    resting: bool


@dataclass(frozen=True)
class Table:
    """`players` are in seat order. `deck` is a taught deck's name, or empty."""

    id: int
    secret: str
    starter: str
    name: str
    day: date
    rate: Decimal
    currency: str
    deck: str
    ended: bool
    revision: int
    ledger_revision: int
    players: tuple[TablePlayer, ...]

    def player(self, player_id: int | None) -> TablePlayer | None:
        return next((player for player in self.players if player.id == player_id), None)


@dataclass(frozen=True)
class Entry:
    """One player's part in a round."""

    player: TablePlayer
    status: Status
    fouls: int = 0
    hand: Hand | None = None
    version: int = 0
    last_edit: str = ""


@dataclass(frozen=True)
class TableRound:
    """A round as it was entered, finished or not. `entries` are in seat order."""

    number: int
    state: RoundState
    entries: tuple[Entry, ...]
    tiplu: str | None = None
    winner: TablePlayer | None = None
    multiplier: int = 1
    edited: bool = False
    replaces: int | None = None
    id: int = 0

    @property
    def is_draft(self) -> bool:
        return self.state in ("open", "editing")

    def entry(self, player_id: int) -> Entry | None:
        return next((entry for entry in self.entries if entry.player.id == player_id), None)
