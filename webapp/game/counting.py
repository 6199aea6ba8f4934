"""Hands a round to `scoring`, and says what it still lacks."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import scoring
from scoring import Card, Rules
from scoring.maal import cards_outside_tunnelas, marriages_in
from webapp.game.refusal import Outdated
from webapp.records.hand import Hand
from webapp.records.table import Entry, TableRound

Progress = Literal["not_needed", "optional", "missing", "checking", "ready"]


def to_round(round_: TableRound, rules: Rules) -> scoring.Round:
    """Only confirmed hands count."""
    players = tuple(
        to_player(entry if _counts(entry, round_) else _bare(entry), round_, rules) for entry in round_.entries
    )
    return scoring.Round(players, round_.winner.name if round_.winner else "", round_.tiplu, rules, round_.multiplier)


def to_player(entry: Entry, round_: TableRound, rules: Rules) -> scoring.Player:
    player = _without_laid_marriages(entry)
    laid = entry.hand.laid_marriages if entry.hand else None
    return replace(player, laid_marriages=min(laid, layable_marriages(entry, round_, rules))) if laid else player


def maal_items(entry: Entry, round_: TableRound, rules: Rules) -> tuple[scoring.Item, ...]:
    return scoring.maal_items(to_player(entry, round_, rules), round_.tiplu, rules)


def maal(entry: Entry, round_: TableRound, rules: Rules) -> int:
    return sum(item.points for item in maal_items(entry, round_, rules))


def warnings(round_: TableRound, rules: Rules, checking: Entry | None = None) -> list[scoring.Finding]:
    """For the confirmed hands, and the one being checked."""
    played = to_round(round_, rules)
    players = tuple(
        to_player(entry, round_, rules) if entry == checking else player
        for entry, player in zip(round_.entries, played.players, strict=True)
    )
    return scoring.round_warnings(replace(played, players=players))


def maal_cards(tiplu: Card, rules: Rules) -> dict[Card, str]:
    """The cards that can earn maal at this table, with their roles, in the order of the rules."""
    by_role: dict[str, Card] = {scoring.role_of(card, tiplu): card for card in scoring.ALL_CARDS}
    earning = [role for role in ("alter", "man", "superman", "master") if getattr(rules, role)]
    return {by_role[role]: role for role in ("tiplu", "poplu", "jhiplu", *earning)}


def tunnelas(entry: Entry) -> list[Card]:
    """The cards to ask "shown before the first draw?" about."""
    if entry.hand is None or entry.status == "dubli":
        return []
    return [card for card, copies in Counter(entry.hand.faces).items() if copies >= 3]


def layable_marriages(entry: Entry, round_: TableRound, rules: Rules) -> int:
    tiplu = round_.tiplu
    if not rules.laid_marriage or entry.status != "seen" or tiplu is None:
        return 0
    return marriages_in(cards_outside_tunnelas(_without_laid_marriages(entry), rules), tiplu)


def needs_tapping_again(hand: Hand, round_: TableRound, rules: Rules) -> bool:
    """Whether a new tiplu or new rules have made maal of a card that the player was never asked about."""
    tiplu = round_.tiplu
    return tiplu is not None and hand.asked is not None and not set(maal_cards(tiplu, rules)) <= set(hand.asked)


def has_open_question(entry: Entry, round_: TableRound, rules: Rules) -> bool:
    if entry.hand is None:
        return False
    laid_unknown = entry.hand.laid_marriages is None and layable_marriages(entry, round_, rules) > 0
    shown_unknown = any(card not in entry.hand.shown for card in tunnelas(entry))
    return laid_unknown or shown_unknown or needs_tapping_again(entry.hand, round_, rules)


def progress(entry: Entry, round_: TableRound, rules: Rules) -> Progress:
    murdered = entry.status == "unseen" and rules.unseen_maal == "murder"
    if entry.status == "out" or (murdered and not rules.unseen_tunnelas):
        return "not_needed"
    if entry.hand is None:
        return "optional" if murdered else "missing"
    return "ready" if _counts(entry, round_) and not has_open_question(entry, round_, rules) else "checking"


def awaited(round_: TableRound, rules: Rules) -> list[str]:
    """The players whose hands these rules need, but who have not confirmed one."""
    return [entry.player.name for entry in round_.entries if progress(entry, round_, rules) in ("missing", "checking")]


def obstacle(round_: TableRound, rules: Rules) -> Outdated | None:
    """The next thing to do before the round can be scored."""
    if sum(entry.status != "out" for entry in round_.entries) < 2:
        return Outdated("too_few_dealt_in")
    if round_.winner is None:
        return Outdated("no_winner")
    names = awaited(round_, rules)
    return Outdated("waiting", names=", ".join(names)) if names else None


def unconfirmed(entry: Entry) -> Entry:
    """The entry, to be looked at again because what its cards are worth has changed."""
    return replace(entry, hand=replace(entry.hand, confirmed=False)) if entry.hand else entry


def _counts(entry: Entry, round_: TableRound) -> bool:
    hand = entry.hand
    return hand is not None and hand.confirmed and entry.status != "out" and bool(round_.tiplu or not hand.cards)


def _bare(entry: Entry) -> Entry:
    return replace(entry, hand=None)


def _without_laid_marriages(entry: Entry) -> scoring.Player:
    hand = entry.hand or Hand("typed")
    return scoring.Player(
        name=entry.player.name,
        status=entry.status,
        cards=None if hand.source == "typed" else tuple(hand.faces),
        maal=hand.maal,
        photo="photo" if hand.photos else None,
        shown_tunnelas=tuple(card for card, shown in hand.shown.items() if shown),
        fouls=entry.fouls,
    )
