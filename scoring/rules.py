"""The house rules. Each is defined here, once, for the command line, the page and the manual."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from scoring.cards import PACKS

Stack = tuple[int, ...]
"""The total for one, two, three... copies. Empty switches the item off."""

RuleValue = Stack | int | bool | str
RuleKind = Literal["stack", "points", "switch", "choice"]


def _about(description: str, *choices: str) -> dict[str, Any]:
    return {"description": description, "choices": choices}


@dataclass(frozen=True)
class Rules:
    """One table's values. The defaults are the standard preset."""

    tiplu: Stack = field(default=(3, 8, 13), metadata=_about("Maal for the tiplu, the card that was cut."))
    poplu: Stack = field(default=(2, 5, 10), metadata=_about("Maal for the card one above the tiplu, in its suit."))
    jhiplu: Stack = field(default=(2, 5, 10), metadata=_about("Maal for the card one below the tiplu, in its suit."))
    alter: Stack = field(
        default=(5, 15, 25), metadata=_about("Maal for the tiplu's rank in the other suit of its colour.")
    )
    marriage: Stack = field(
        default=(10, 30), metadata=_about("Maal for jhiplu, tiplu and poplu together, instead of each alone.")
    )
    laid_marriage: Stack = field(
        default=(), metadata=_about("Maal for a marriage that was put down as one of the opening sequences.")
    )
    man: Stack = field(default=(), metadata=_about("Maal for the printed joker."))
    superman: Stack = field(default=(), metadata=_about("Maal for the superman, an extra printed joker."))
    master: Stack = field(default=(), metadata=_about("Maal for the master, an extra printed joker."))
    tunnela_plain: int = field(default=5, metadata=_about("A shown tunnela of an ordinary card."))
    tunnela_joker: int = field(default=10, metadata=_about("A shown tunnela of a joker that earns no maal."))
    tunnela_maal: int = field(default=20, metadata=_about("A shown tunnela of the tiplu, poplu or jhiplu."))
    tunnela_alter: int = field(default=35, metadata=_about("A shown tunnela of the alter, where alters earn maal."))
    tunnela_man: int = field(default=35, metadata=_about("A shown tunnela of a printed joker that earns maal."))
    tunnela_stack: Stack = field(
        default=(1, 3, 5),
        metadata=_about("How many times the best shown tunnela is paid, by how many were shown. Off: they add up."),
    )
    unseen_tunnelas: bool = field(
        default=False, metadata=_about("An unseen player earns, and always keeps, the bonus for a shown tunnela.")
    )
    unseen_maal: str = field(
        default="murder",
        metadata=_about(
            "An unseen player's maal is lost (murder), stays theirs (counts) or goes to the winner (kidnap).",
            "murder",
            "counts",
            "kidnap",
        ),
    )
    seen_fee: int = field(default=3, metadata=_about("What a seen loser pays the winner."))
    unseen_fee: int = field(default=10, metadata=_about("What an unseen loser pays the winner."))
    dubli_bonus: int = field(default=5, metadata=_about("What each loser pays on top when the winner has dublis."))
    dubli_loser_pays: bool = field(default=False, metadata=_about("A loser who showed dublis pays the seen fee."))
    foul_points: int = field(default=15, metadata=_about("What one foul costs."))
    foul_paid: str = field(
        default="same",
        metadata=_about("A foul is paid to the winner of the same round, or of the next.", "same", "next"),
    )
    foul_forfeits: bool = field(
        default=False, metadata=_about("A loser who fouls gives up their maal, and pays no seen or unseen fee.")
    )
    packs: int = field(
        default=PACKS,
        metadata=_about(
            "How many packs are shuffled together. Three seat six players, four eight and five ten.", "3", "4", "5"
        ),
    )

    @property
    def most_dealt_in(self) -> int:
        return 2 * self.packs


@dataclass(frozen=True)
class HouseRule:
    """What a form or a manual needs to know about one field of `Rules`."""

    key: str
    kind: RuleKind
    default: RuleValue
    description: str
    choices: tuple[str, ...]
    """The only values allowed, as they are written, or empty for any."""


@dataclass(frozen=True)
class Preset:
    rules: Rules
    description: str


STANDARD = Rules()

_KINDS: dict[type, RuleKind] = {tuple: "stack", int: "points", bool: "switch", str: "choice"}
HOUSE_RULES: Mapping[str, HouseRule] = {
    rule.name: HouseRule(rule.name, _KINDS[type(rule.default)], getattr(STANDARD, rule.name), **rule.metadata)
    for rule in fields(Rules)
}

PRESETS: Mapping[str, Preset] = {
    "standard": Preset(STANDARD, "Stacked maal, alters and special tunnelas; unseen maal is murdered."),
    "simple": Preset(
        replace(
            STANDARD,
            tiplu=(3,),
            poplu=(2,),
            jhiplu=(2,),
            alter=(),
            marriage=(),
            tunnela_joker=5,
            tunnela_maal=5,
            tunnela_alter=5,
            tunnela_man=5,
            tunnela_stack=(),
            unseen_tunnelas=True,
        ),
        "Every card and tunnela has one flat value; no alters and no marriages.",
    ),
    "tabletop": Preset(
        replace(STANDARD, marriage=(10,), dubli_loser_pays=True),
        "After the TableTop app: no double marriage, and a dubli loser pays.",
    ),
    "classic": Preset(
        replace(STANDARD, tiplu=(3, 7), alter=(), unseen_maal="counts"),
        "No alters, and unseen players keep their maal.",
    ),
    "high": Preset(
        replace(STANDARD, tiplu=(3, 8), man=(5, 15, 25), marriage=(15, 50), tunnela_stack=()),
        "Bigger marriages, and three printed jokers that earn maal.",
    ),
}


def stack_total(stack: Stack, copies: int) -> int:
    """Copies past the end of the list start a new stack.

    >>> [stack_total((10, 30), copies) for copies in range(4)]
    [0, 10, 30, 40]
    """
    if not stack:
        return 0
    full_stacks, rest = divmod(copies, len(stack))
    return full_stacks * stack[-1] + (stack[rest - 1] if rest else 0)
