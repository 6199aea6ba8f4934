"""The facts of a round."""

from dataclasses import dataclass
from typing import Literal

from scoring.cards import Card
from scoring.rules import STANDARD, Rules

Status = Literal["seen", "unseen", "dubli", "out"]
STATUSES: tuple[Status, ...] = ("seen", "unseen", "dubli", "out")


@dataclass(frozen=True)
class Player:
    """A hand is `cards` (all of them, or just the maal), or `maal` already counted, or neither.

    `photo` names the picture that `cards` were read from, and so says that they should be the whole hand.
    """

    name: str
    status: Status
    cards: tuple[Card, ...] | None = None
    maal: int | None = None
    photo: str | None = None
    shown_tunnelas: tuple[Card, ...] = ()
    laid_marriages: int = 0
    fouls: int = 0
    carried_fouls: int = 0

    @property
    def dealt_in(self) -> bool:
        return self.status != "out"


@dataclass(frozen=True)
class Round:
    """`players` are in the order of play, and `winner` is one of their names."""

    players: tuple[Player, ...]
    winner: str
    tiplu: Card | None = None
    rules: Rules = STANDARD
    multiplier: int = 1

    @property
    def dealt_in(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if player.dealt_in)
