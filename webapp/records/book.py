"""A book of evenings, the payments between its people, and saved house rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from scoring import Rules, fold
from webapp.records.table import new_uid


def spelling_key(text: str) -> str:
    """The same for two spellings that differ only in letter case or spacing."""
    return fold(text).replace(" ", "")


@dataclass(frozen=True)
class Book:
    """`merges` leads from the key of a spelling to the name of the person who it also is."""

    id: int
    uid: str
    name: str
    merges: Mapping[str, str]

    def person_key(self, name: str) -> str:
        key = spelling_key(name)
        for _step in self.merges:  # a chain is never longer than this
            if key not in self.merges:
                break
            key = spelling_key(self.merges[key])
        return key


@dataclass(frozen=True)
class PaymentMade:
    """Money that changed hands: for one evening or, with no `table_id`, over a whole book."""

    payer: str
    payee: str
    amount: Decimal
    currency: str
    at: datetime
    table_id: int | None = None
    uid: str = field(default_factory=new_uid)
    id: int = 0


@dataclass(frozen=True)
class RuleSet:
    id: int
    name: str
    rules: Rules
