"""Hands a draft to `scoring`, and says what it still lacks."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import Literal

import scoring
from scoring import Card, Rules
from scoring.maal import cards_outside_tunnelas, marriages_in
from scoring.melds.arrangement import photographed_sizes
from webapp.book.figures import maal_cards
from webapp.book.refusal import Outdated
from webapp.entry.draft import Draft, Entry
from webapp.entry.hand import Hand, Recount

Progress = Literal["not_needed", "optional", "missing", "checking", "ready"]

_most_maal = lru_cache(maxsize=8)(scoring.most_maal)


def to_round(draft: Draft, checking: Entry | None = None) -> scoring.Round:
    """Only confirmed hands count, and the one being checked."""
    entries = (one if one == checking or _counts(one, draft) else replace(one, hand=None) for one in draft.entries)
    players, winner = tuple(to_player(entry, draft) for entry in entries), draft.winner.name if draft.winner else ""
    return scoring.Round(players, winner, draft.tiplu, draft.rules, draft.multiplier)


def to_player(entry: Entry, draft: Draft) -> scoring.Player:
    player = _without_laid_marriages(entry)
    laid = entry.hand.laid_marriages if entry.hand else None
    return replace(player, laid_marriages=min(laid, layable_marriages(entry, draft))) if laid else player


def maal(entry: Entry, draft: Draft) -> int:
    return sum(item.points for item in scoring.maal_items(to_player(entry, draft), draft.tiplu, draft.rules))


def kept(entry: Entry, draft: Draft) -> scoring.PlayerResult:
    """What is left of a hand's maal after a murder or a forfeit. Kidnapped maal still counts, though for the winner."""
    player, rival, rules = to_player(entry, draft), scoring.Player(f"not {entry.player.name}", "seen"), draft.rules
    if rules.unseen_maal == "kidnap":
        rules = replace(rules, unseen_maal="counts")
    winner = player if entry.player == draft.winner else rival
    return scoring.score_round(scoring.Round((player, rival), winner.name, draft.tiplu, rules)).players[0]


def hopeful(entry: Entry, hand: Hand) -> Entry:
    """A tunnela that nobody has been asked about might have been shown, so it is money at stake too."""
    shown = dict.fromkeys(tunnelas(replace(entry, hand=hand)), True) | hand.shown
    return replace(entry, hand=replace(hand, shown=shown))


def whole_sizes(entry: Entry, draft: Draft) -> tuple[int, ...]:
    return photographed_sizes(entry.status, entry.player == draft.winner or draft.state == "count")


def warnings(draft: Draft, checking: Entry | None = None) -> list[scoring.Finding]:
    partly_shown = {entry.player.name for entry in draft.entries if _may_show(entry, draft)}
    found = scoring.round_warnings(to_round(draft, checking))
    return [one for one in found if not (one.code == "wrong_hand_size" and one.player in partly_shown)]


def tunnelas(entry: Entry, rules: Rules | None = None) -> list[Card]:
    """The cards to ask "shown before the first draw?" about: given the rules, only where the answer matters."""
    if entry.hand is None or entry.status == "dubli" or (rules and not earns_tunnelas(entry, rules)):
        return []
    return [card for card, copies in Counter(entry.hand.faces).items() if copies >= 3]


def earns_tunnelas(entry: Entry, rules: Rules) -> bool:
    return entry.status == "seen" or (entry.status == "unseen" and rules.unseen_tunnelas)


def is_murdered(entry: Entry, rules: Rules) -> bool:
    return entry.status == "unseen" and rules.unseen_maal == "murder"


def layable_marriages(entry: Entry, draft: Draft) -> int:
    if not draft.rules.laid_marriage or entry.status != "seen" or draft.tiplu is None:
        return 0
    return marriages_in(cards_outside_tunnelas(_without_laid_marriages(entry), draft.rules), draft.tiplu)


def needs_tapping_again(entry: Entry, draft: Draft) -> bool:
    """Whether a new tiplu or new rules have made maal of a card that the player was never asked about."""
    asked = entry.hand.asked if entry.hand else None
    if draft.tiplu is None or asked is None or is_murdered(entry, draft.rules):
        return False
    return not set(maal_cards(draft.tiplu, draft.rules)) <= set(asked)


def is_second_photo(entry: Entry) -> bool:
    """Whether a hand's own photo came on top of another, to which it may belong."""
    return all(hand and hand.photos and not hand.is_pile for hand in (entry.hand, entry.earlier))


def earlier_maal(entry: Entry, draft: Draft) -> int:
    return maal(replace(entry, hand=entry.earlier), draft)


def differs_from_earlier(entry: Entry, draft: Draft) -> bool:
    return bool(entry.earlier and draft.tiplu) and maal(entry, draft) != earlier_maal(entry, draft)


def has_open_question(entry: Entry, draft: Draft) -> bool:
    if entry.hand is None:
        return False
    return (
        (entry.hand.laid_marriages is None and layable_marriages(entry, draft) > 0)
        or any(card not in entry.hand.shown for card in tunnelas(entry, draft.rules))
        or needs_tapping_again(entry, draft)
        or is_second_photo(entry)
        or differs_from_earlier(entry, draft)
    )


def progress(entry: Entry, draft: Draft) -> Progress:
    murdered = is_murdered(entry, draft.rules)
    if entry.status == "out" or (murdered and not draft.rules.unseen_tunnelas):
        return "not_needed"
    if entry.hand is None:
        return "optional" if murdered else "missing"
    return "ready" if _counts(entry, draft) and not has_open_question(entry, draft) else "checking"


def beyond_bounds(draft: Draft) -> list[Entry]:
    """Those whose typed maal no hand can hold; or, if no table can hold their sum, all who typed some."""
    typed = [(one, one.hand.maal) for one in draft.entries if one.hand and one.hand.maal]
    typed = [(entry, number) for entry, number in typed if progress(entry, draft) == "ready"]
    if not typed:
        return []
    in_a_hand, at_a_table = _most_maal(draft.rules)
    if not any(number > in_a_hand for _, number in typed) and sum(number for _, number in typed) > at_a_table:
        in_a_hand = 0
    return [entry for entry, number in typed if number > in_a_hand and number not in draft.vouched]


def obstacle(draft: Draft) -> Outdated | None:
    """The next thing to do before the round can be scored."""
    if len(draft.dealt_in) < 2:
        return Outdated("too_few_dealt_in")
    if draft.winner is None:
        return Outdated("no_winner")
    if names := [entry.player.name for entry in draft.entries if progress(entry, draft) in ("missing", "checking")]:
        return Outdated("waiting", names=", ".join(names))
    return Outdated("open_question") if beyond_bounds(draft) else None


def unconfirmed(entry: Entry, changed: Recount) -> Entry:
    """The entry, once cards are worth something else: a photo's are counted again, and a player's count is void."""

    def recounted(hand: Hand | None) -> Hand | None:
        if hand and changed == "tiplu":
            hand = replace(hand, laid_marriages=None)
        return hand if hand is None or hand.photos else replace(hand, confirmed=False, recount=changed)

    return replace(entry, hand=recounted(entry.hand), earlier=recounted(entry.earlier))


def _may_show(entry: Entry, draft: Draft) -> bool:
    """Whether the hand has a size that its player may lay down. Losers often show only their maal."""
    count, sizes = len(entry.hand.cards) if entry.hand else 0, whole_sizes(entry, draft)
    return count in sizes if entry.player == draft.winner else count <= max(sizes)


def _counts(entry: Entry, draft: Draft) -> bool:
    hand = entry.hand
    return hand is not None and hand.confirmed and entry.status != "out" and bool(draft.tiplu or not hand.cards)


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
