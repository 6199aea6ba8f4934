"""An evening or a book as it travels between devices: by names and uids, without photos or an unfinished round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from scoring import Round, Rules
from webapp.records.book import PaymentMade
from webapp.records.log import Logged
from webapp.records.table import FoulRuling, TablePlayer


@dataclass(frozen=True)
class RoundCopy:
    """`unasked` are the players whose cards don't cover what the round's rules count."""

    uid: str
    round: Round
    rate: Decimal
    dealer: str | None
    edited: bool
    removed: bool
    unasked: tuple[str, ...]
    foul_rulings: Mapping[str, FoulRuling]


@dataclass(frozen=True)
class EveningCopy:
    """`rate`, `rules` and `next_dealer` are for the next round. `log` is oldest first."""

    uid: str
    name: str
    day: date
    rate: Decimal
    currency: str
    coin: Decimal
    ended: bool
    players: Sequence[TablePlayer]
    next_dealer: str | None
    rules: Rules
    rounds: Sequence[RoundCopy]
    payments: Sequence[PaymentMade]
    log: Sequence[Logged]


@dataclass(frozen=True)
class BookCopy:
    """`evenings` are oldest first. `payments` and `log` are those of the book itself."""

    uid: str
    name: str
    merges: Mapping[str, str]
    evenings: Sequence[EveningCopy]
    payments: Sequence[PaymentMade]
    log: Sequence[Logged]


@dataclass(frozen=True)
class BackupCopy:
    """All that a phone keeps. `evenings` are those in no book. Both are oldest first."""

    books: Sequence[BookCopy]
    evenings: Sequence[EveningCopy]
