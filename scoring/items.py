"""The lines by which a result explains itself."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from scoring.cards import Card

ITEM_TEXT: Mapping[str, str] = {
    # A hand's maal.
    "tiplu": "tiplu × {count}",
    "poplu": "poplu × {count}",
    "jhiplu": "jhiplu × {count}",
    "alter": "alter × {count}",
    "man": "man × {count}",
    "superman": "superman × {count}",
    "master": "master × {count}",
    "marriage": "marriage × {count}",
    "laid_marriage": "laid marriage × {count}",
    "tunnela_plain": "shown tunnela",
    "tunnela_joker": "shown tunnela of jokers",
    "tunnela_maal": "shown tunnela of maal",
    "tunnela_alter": "shown tunnela of alters",
    "tunnela_man": "shown tunnela of printed jokers",
    "tunnela_stack": "shown tunnelas × {count}: the best, {best}, times {times}",
    "declared": "maal as counted by the player",
    # From the hand's maal to the maal that counts.
    "murdered": "murdered while unseen",
    "kidnapped": "kidnapped by {name}",
    "kidnapped_from": "kidnapped from {name}",
    "forfeited": "forfeited by a foul",
    # The settlement.
    "maal_received": "maal {maal} from each other player",
    "maal_paid": "the other players' maal",
    "seen_fee": "seen fee",
    "unseen_fee": "unseen fee",
    "dubli_bonus": "dubli bonus",
    "foul": "foul × {count}",
    "carried_foul": "carried foul × {count}",
    "seen_fee_from": "seen fee from {name}",
    "unseen_fee_from": "unseen fee from {name}",
    "dubli_bonus_from": "dubli bonus from {name}",
    "foul_from": "foul × {count} from {name}",
    "carried_foul_from": "carried foul × {count} from {name}",
    "multiplier": "extra for a round that counts {times} times",
}


@dataclass(frozen=True)
class Item:
    """Points gained (or lost, if negative), why, and the cards that earn them."""

    code: str
    points: int
    values: Mapping[str, int | str] = field(default_factory=dict)
    cards: tuple[Card, ...] = ()

    def __str__(self) -> str:
        return ITEM_TEXT[self.code].format(**self.values)


def total(items: Iterable[Item]) -> int:
    return sum(item.points for item in items)
