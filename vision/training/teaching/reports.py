"""What a teaching run says while it works, and at the end."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

_GENERAL_SLACK = 0.03
"""The share of other decks' cards that may be lost. The samples are small, and a taught deck reads only its own."""


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float
    seconds_left: int | None


class Meter:
    """Turns work done into progress. `costs` are each stage's seconds on some usual machine."""

    def __init__(self, costs: Mapping[str, float], report: Callable[[Progress], None]) -> None:
        self._costs, self._report, self._start = costs, report, time.monotonic()
        self._done = 0.0

    def advance(self, stage: str, share: float) -> None:
        """Note that this much more of the stage is done."""
        self._done = min(self._done + share * self._costs[stage] / sum(self._costs.values()), 1)
        spent = time.monotonic() - self._start
        left = round(spent / self._done - spent) if self._done > 0.03 else None
        self._report(Progress(stage, round(self._done, 4), left))


@dataclass(frozen=True)
class Score:
    """An error is a card missed, invented or misnamed."""

    hands: int
    exact: int
    cards: int
    errors: int


@dataclass(frozen=True)
class Change:
    before: Score
    after: Score


def is_no_worse(own: Change, general: Change) -> bool:
    """Any loss on other decks must also be paid for by a greater gain on this one."""
    gained, lost = own.before.errors - own.after.errors, general.after.errors - general.before.errors
    return gained >= max(lost, 0) and lost <= _GENERAL_SLACK * general.before.cards


@dataclass(frozen=True)
class Result:
    name: str
    kept: bool
    own: Change
    general: Change
    hands_used: int
    hands_skipped: tuple[str, ...]
