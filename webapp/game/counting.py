"""Hands a round to `scoring`, and says what it still lacks."""

from collections import Counter
from dataclasses import replace
from typing import Literal

import scoring
from scoring import Card, Rules
from scoring.maal import cards_outside_tunnelas, marriages_in
from scoring.melds.arrangement import photographed_sizes
from webapp.book.refusal import Outdated
from webapp.records.hand import Hand, Recount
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


def kept(entry: Entry, round_: TableRound, rules: Rules) -> scoring.PlayerResult:
    """What is left of a hand's maal after a murder or a forfeit. Kidnapped maal still counts, though for the winner."""
    player, rival = to_player(entry, round_, rules), scoring.Player(f"not {entry.player.name}", "seen")
    if rules.unseen_maal == "kidnap":
        rules = replace(rules, unseen_maal="counts")
    winner = player if entry.player == round_.winner else rival
    return scoring.score_round(scoring.Round((player, rival), winner.name, round_.tiplu, rules)).players[0]


def whole_sizes(entry: Entry, round_: TableRound) -> tuple[int, ...]:
    return photographed_sizes(entry.status, entry.player == round_.winner)


def may_show(entry: Entry, round_: TableRound) -> bool:
    """Whether the hand has a size that its player may lay down. Losers often show only their maal."""
    count, sizes = len(entry.hand.cards) if entry.hand else 0, whole_sizes(entry, round_)
    return count in sizes if entry.player == round_.winner else count <= max(sizes)


def warnings(round_: TableRound, rules: Rules, checking: Entry | None = None) -> list[scoring.Finding]:
    """For the confirmed hands, and the one being checked."""
    played = to_round(round_, rules)
    players = tuple(
        to_player(entry, round_, rules) if entry == checking else player
        for entry, player in zip(round_.entries, played.players, strict=True)
    )
    partly_shown = {entry.player.name for entry in round_.entries if may_show(entry, round_)}
    found = scoring.round_warnings(replace(played, players=players))
    return [one for one in found if not (one.code == "wrong_hand_size" and one.player in partly_shown)]


def maal_cards(tiplu: Card, rules: Rules) -> dict[Card, str]:
    """The cards that can earn maal at this table, with their roles, in the order of the rules."""
    by_role: dict[str, Card] = {scoring.role_of(card, tiplu): card for card in scoring.ALL_CARDS}
    earning = [role for role in ("alter", "man", "superman", "master") if getattr(rules, role)]
    return {by_role[role]: role for role in ("tiplu", "poplu", "jhiplu", *earning)}


def tunnelas(entry: Entry, rules: Rules | None = None) -> list[Card]:
    """The cards to ask "shown before the first draw?" about: given the rules, only where the answer matters."""
    if entry.hand is None or entry.status == "dubli" or (rules and not earns_tunnelas(entry, rules)):
        return []
    return [card for card, copies in Counter(entry.hand.faces).items() if copies >= 3]


def earns_tunnelas(entry: Entry, rules: Rules) -> bool:
    return entry.status == "seen" or (entry.status == "unseen" and rules.unseen_tunnelas)


def is_murdered(entry: Entry, rules: Rules) -> bool:
    return entry.status == "unseen" and rules.unseen_maal == "murder"


def layable_marriages(entry: Entry, round_: TableRound, rules: Rules) -> int:
    tiplu = round_.tiplu
    if not rules.laid_marriage or entry.status != "seen" or tiplu is None:
        return 0
    return marriages_in(cards_outside_tunnelas(_without_laid_marriages(entry), rules), tiplu)


def needs_tapping_again(entry: Entry, round_: TableRound, rules: Rules) -> bool:
    """Whether a new tiplu or new rules have made maal of a card that the player was never asked about."""
    asked = entry.hand.asked if entry.hand else None
    if round_.tiplu is None or asked is None or is_murdered(entry, rules):
        return False
    return not set(maal_cards(round_.tiplu, rules)) <= set(asked)


def has_open_question(entry: Entry, round_: TableRound, rules: Rules) -> bool:
    if entry.hand is None:
        return False
    laid_unknown = entry.hand.laid_marriages is None and layable_marriages(entry, round_, rules) > 0
    shown_unknown = any(card not in entry.hand.shown for card in tunnelas(entry, rules))
    return laid_unknown or shown_unknown or needs_tapping_again(entry, round_, rules)


def progress(entry: Entry, round_: TableRound, rules: Rules) -> Progress:
    murdered = is_murdered(entry, rules)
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


def unconfirmed(entry: Entry, changed: Recount = "rules") -> Entry:
    """The entry, once cards are worth something else: a photo's are counted again, and a player's count is void."""
    if (hand := entry.hand) is None:
        return entry
    if changed == "tiplu":
        hand = replace(hand, laid_marriages=None)
    return replace(entry, hand=hand if hand.photos else replace(hand, confirmed=False, recount=changed))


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
