"""The most maal that the house rules allow, so that a mistyped number can be questioned."""

from itertools import product

from scoring.cards import ALL_CARDS, Card
from scoring.maal import tunnela_item
from scoring.rules import Rules, Stack, stack_total

_TUNNELAS_IN_A_HAND = 7
_ANY_TIPLU = Card("7", "H")


def most_maal(rules: Rules) -> tuple[int, int]:
    """Bounds that no deal passes: for one hand, and for all the hands of a full table together.

    They count every maal card loose, and seven tunnelas in each hand as well, so no deal need reach them.

    >>> most_maal(Rules())
    (450, 1330)
    """
    loose = _most_loose(rules)
    return loose + _most_tunnelas(rules, 1), loose + _most_tunnelas(rules, rules.most_dealt_in)


def _most_loose(rules: Rules) -> int:
    packs = rules.packs
    of_marriage_cards = max(
        _most(rules.marriage, held)
        + _most(rules.laid_marriage, laid)
        + sum(_most(stack, packs - held - laid) for stack in (rules.jhiplu, rules.tiplu, rules.poplu))
        for held, laid in product(range(packs + 1), repeat=2)
        if held + laid <= packs
    )
    others = (rules.alter, rules.man, rules.superman, rules.master)
    return of_marriage_cards + sum(_most(stack, packs) for stack in others)


def _most(stack: Stack, copies: int) -> int:
    """However the copies are shared out: under some rules two singles beat a pair."""
    return max((stack_total(stack, held) + _most(stack, copies - held) for held in range(1, copies + 1)), default=0)


def _most_tunnelas(rules: Rules, hands: int) -> int:
    values = [tunnela_item(card, _ANY_TIPLU, rules).points for card in ALL_CARDS] * (rules.packs // 3)
    values.sort(reverse=True)
    if not rules.tunnela_stack:
        return sum(values[: hands * _TUNNELAS_IN_A_HAND])
    times = max(stack_total(rules.tunnela_stack, shown) for shown in range(_TUNNELAS_IN_A_HAND + 1))
    return times * sum(values[:hands])
