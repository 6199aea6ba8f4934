"""What makes a round impossible to score."""

from collections import Counter
from collections.abc import Iterator

from scoring.cards import ALL_CARDS
from scoring.checks.findings import Finding
from scoring.maal import cards_outside_tunnelas, marriages_in
from scoring.rounds import Player, Round
from scoring.text import fold


def round_faults(round_: Round) -> list[Finding]:
    """Every fault at once; none means that `score_round` accepts the round."""
    faults = [*_seat_faults(round_), *_winner_faults(round_), *_tiplu_faults(round_)]
    if round_.multiplier < 0:
        faults.append(Finding("negative", {"key": "multiplier", "value": round_.multiplier}))
    for player in round_.players:
        faults += [*_negative_faults(player), *_hand_faults(player, round_)]
    return faults


def _seat_faults(round_: Round) -> Iterator[Finding]:
    namesakes: dict[str, list[str]] = {}
    for player in round_.players:
        namesakes.setdefault(fold(player.name), []).append(player.name)
    yield from (Finding("same_name", {"name": names[0]}) for names in namesakes.values() if len(names) > 1)
    if len(round_.dealt_in) < 2:
        yield Finding("too_few_players", {"count": len(round_.dealt_in)})


def _winner_faults(round_: Round) -> Iterator[Finding]:
    winner = next((player for player in round_.players if player.name == round_.winner), None)
    if winner is None:
        yield Finding("winner_unknown", {"name": round_.winner})
    elif winner.status == "unseen":
        yield Finding("winner_unseen", player=winner.name)
    elif winner.status == "out":
        yield Finding("winner_out", player=winner.name)


def _tiplu_faults(round_: Round) -> Iterator[Finding]:
    if round_.tiplu is None:
        if any(player.cards or player.photo for player in round_.dealt_in):
            yield Finding("tiplu_missing")
    elif round_.tiplu.is_printed_joker:
        yield Finding("tiplu_printed", {"card": str(round_.tiplu)})


def _negative_faults(player: Player) -> Iterator[Finding]:
    for key in ("maal", "laid_marriages", "fouls", "carried_fouls"):
        if (value := getattr(player, key) or 0) < 0:
            yield Finding("negative", {"key": key, "value": value}, player.name)


def _hand_faults(player: Player, round_: Round) -> Iterator[Finding]:
    if player.cards is not None and player.maal is not None:
        yield Finding("hand_given_twice", {"keys": "cards, maal"}, player.name)
    if (count := len(player.cards or ())) > round_.rules.packs * len(ALL_CARDS):
        yield Finding("too_many_cards", {"count": count}, player.name)
    if player.photo and player.cards is None and player.dealt_in:
        yield Finding("photo_not_read", {"photo": player.photo}, player.name)
    else:
        yield from _tunnela_faults(player)
        yield from _laid_marriage_faults(player, round_)


def _tunnela_faults(player: Player) -> Iterator[Finding]:
    held = Counter(player.cards or ())
    for card, needed in Counter(player.shown_tunnelas * 3).items():
        if held[card] < needed:
            yield Finding("tunnela_not_held", {"card": str(card), "needed": needed, "held": held[card]}, player.name)


def _laid_marriage_faults(player: Player, round_: Round) -> Iterator[Finding]:
    if not player.cards:
        held = 0
    elif round_.tiplu is None or round_.tiplu.is_printed_joker:
        return  # the tiplu's own fault is already listed
    else:
        held = marriages_in(cards_outside_tunnelas(player, round_.rules), round_.tiplu)
    if player.laid_marriages > held:
        yield Finding("marriage_not_held", {"laid": player.laid_marriages, "held": held}, player.name)
