"""Counts the maal of one hand."""

from collections import Counter
from collections.abc import Iterable

from scoring.cards import Card, marriage_of, role_of
from scoring.items import Item, total
from scoring.rounds import Player
from scoring.rules import Rules, Stack, stack_total


def maal_items(player: Player, tiplu: Card | None, rules: Rules) -> tuple[Item, ...]:
    """The hand's maal, before any murder or kidnap. The cards must hold what the player claims to have shown."""
    if not player.dealt_in:
        return ()
    if player.maal:
        return (Item("declared", player.maal),)
    if not player.cards or tiplu is None:
        return ()
    laid = player.laid_marriages if rules.laid_marriage else 0
    loose = cards_outside_tunnelas(player, rules) - Counter(marriage_of(tiplu) * laid)
    return (
        *_tunnela_items(counted_tunnelas(player, rules), tiplu, rules),
        *_marriage_items("laid_marriage", rules.laid_marriage, laid, tiplu),
        *_best_split(loose, tiplu, rules),
    )


def counted_tunnelas(player: Player, rules: Rules) -> list[Card]:
    earns = player.status == "seen" or (player.status == "unseen" and rules.unseen_tunnelas)
    return sorted(player.shown_tunnelas) if earns else []


def cards_outside_tunnelas(player: Player, rules: Rules) -> Counter[Card]:
    return Counter(player.cards or ()) - Counter(counted_tunnelas(player, rules) * 3)


def marriages_in(cards: Counter[Card], tiplu: Card) -> int:
    return min(cards[card] for card in marriage_of(tiplu))


def tunnela_bonus(items: Iterable[Item]) -> int:
    return total(item for item in items if item.code.startswith("tunnela_"))


def _tunnela_items(shown: list[Card], tiplu: Card, rules: Rules) -> list[Item]:
    singly = [tunnela_item(card, tiplu, rules) for card in shown]
    times = stack_total(rules.tunnela_stack, len(shown))
    if not shown or not rules.tunnela_stack or len(shown) == times == 1:
        return singly
    best = max(item.points for item in singly)
    cards = tuple(card for item in singly for card in item.cards)
    return [Item("tunnela_stack", best * times, {"count": len(shown), "best": best, "times": times}, cards)]


def tunnela_item(card: Card, tiplu: Card, rules: Rules) -> Item:
    match role := role_of(card, tiplu):
        case "plain":
            key = "tunnela_plain"
        case "tiplu" | "poplu" | "jhiplu":
            key = "tunnela_maal"
        case "alter" if rules.alter:
            key = "tunnela_alter"
        case "man" | "superman" | "master" if getattr(rules, role):
            key = "tunnela_man"
        case _:
            key = "tunnela_joker"
    return Item(key, getattr(rules, key), cards=(card,) * 3)


def _best_split(cards: Counter[Card], tiplu: Card, rules: Rules) -> list[Item]:
    """Breaking a marriage up can pay, when its cards complete taller stacks. A tie keeps the marriage."""
    most = marriages_in(cards, tiplu) if rules.marriage else 0
    return max((_split(cards, marriages, tiplu, rules) for marriages in range(most, -1, -1)), key=total)


def _split(cards: Counter[Card], marriages: int, tiplu: Card, rules: Rules) -> list[Item]:
    items = _marriage_items("marriage", rules.marriage, marriages, tiplu)
    for card, copies in sorted((cards - Counter(marriage_of(tiplu) * marriages)).items()):
        role = role_of(card, tiplu)
        if role not in ("plain", "joker") and (stack := getattr(rules, role)):
            items.append(Item(role, stack_total(stack, copies), {"count": copies}, (card,) * copies))
    return items


def _marriage_items(code: str, stack: Stack, count: int, tiplu: Card) -> list[Item]:
    return [Item(code, stack_total(stack, count), {"count": count}, marriage_of(tiplu) * count)] if count else []
