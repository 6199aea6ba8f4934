"""An action, as the log keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

Weight = Literal["major", "draft", "incidental", "none"]
"""A draft action is a tap in an unscored round. An incidental one only opens such a round. `none` changed nothing."""

Facts = dict[str, Any]
"""Names, numbers and codes that say what an action did. They are worded when shown."""

Part = str
"""A path to a piece of stored data; see `webapp.game.parts`."""


@dataclass(frozen=True)
class Move:
    points: int
    money: Decimal


@dataclass(frozen=True)
class Logged:
    """`phone` tells devices apart; `who` is whose it said it was. `moved` is what each player's total gained."""

    uid: str
    at: datetime
    phone: str
    who: str
    kind: str
    weight: Weight
    facts: Facts
    moved: Mapping[str, Move]
    rounds: tuple[int, int] | None = None
    undone: bool = False
    reversible: bool = False
    when_ended: bool = False
    table_id: int | None = None
    book_id: int | None = None
    id: int = 0


@dataclass(frozen=True)
class Footprint:
    """What an action depended on and changed, to tell which others it clashes with."""

    tab: str
    reads: frozenset[Part]
    writes: frozenset[Part]
    undoes: tuple[int, ...] = ()


@dataclass(frozen=True)
class RowChange:
    """One row before and after one statement. A row that did not exist is None."""

    source: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None

    @property
    def row(self) -> dict[str, Any]:
        return self.after or self.before or {}
