"""Warnings: what is odd about a round that can still be scored."""

from collections import Counter
from collections.abc import Iterator

from scoring.cards import Card, spell
from scoring.checks.findings import Finding
from scoring.melds.arrangement import (
    DUBLI_WINNER_SIZES,
    DUBLIS_TO_SHOW,
    DUBLIS_TO_WIN,
    FULL_HAND_SIZES,
    HAND_SIZE,
    arrange,
    photographed_sizes,
)
from scoring.rounds import Player, Round


def round_warnings(round_: Round) -> list[Finding]:
    """Safe on an unfinished round too. This searches every full hand for melds, which `score_round` never does."""
    warnings = [*_table_warnings(round_), *_copy_warnings(round_)]
    for player in round_.players:
        warnings += _player_warnings(player, round_)
    return warnings


def _table_warnings(round_: Round) -> Iterator[Finding]:
    if len(round_.dealt_in) > round_.rules.most_dealt_in:
        yield Finding("too_many_players", {"count": len(round_.dealt_in)})
    if round_.multiplier == 0:
        yield Finding("multiplier_zero")


def _copy_warnings(round_: Round) -> Iterator[Finding]:
    holders: dict[Card, Counter[str]] = {}
    for player in round_.dealt_in:
        for card in player.cards or ():
            holders.setdefault(card, Counter())[player.name] += 1
    for card in sorted(holders):
        count = holders[card].total()
        who = ", ".join(f"{name} {copies}" for name, copies in sorted(holders[card].items()))
        if count > round_.rules.packs:
            yield Finding("too_many_copies", {"card": str(card), "count": count, "holders": who})
        elif count == round_.rules.packs and card == round_.tiplu:
            yield Finding("three_tiplus", {"card": str(card), "holders": who})


def _player_warnings(player: Player, round_: Round) -> Iterator[Finding]:
    if not player.dealt_in:
        if player.cards or player.maal or player.photo:
            yield Finding("out_with_hand", player=player.name)
        return
    if player.laid_marriages and round_.rules.laid_marriage and player.status != "seen":
        yield Finding("laid_but_not_seen", player=player.name)
    if player.cards is not None:
        won = player.name == round_.winner
        yield from _size_warnings(player, len(player.cards), won)
        if player.status == "dubli":
            yield from _dubli_warnings(player.name, player.cards, won)
        elif player.status == "seen" and round_.tiplu and not round_.tiplu.is_printed_joker:
            yield from _meld_warnings(player.name, player.cards, round_.tiplu, won)


def _size_warnings(player: Player, count: int, won: bool) -> Iterator[Finding]:
    """Typed cards may be just the maal, so they can only be too many. A photo is of the whole hand."""
    sizes = photographed_sizes(player.status, won)
    if count not in sizes and (player.photo or count > max(FULL_HAND_SIZES)):
        yield Finding("wrong_hand_size", {"count": count, "expected": "/".join(map(str, sizes))}, player.name)


def _dubli_warnings(name: str, cards: tuple[Card, ...], won: bool) -> Iterator[Finding]:
    sizes, needed = (DUBLI_WINNER_SIZES, DUBLIS_TO_WIN) if won else (FULL_HAND_SIZES, DUBLIS_TO_SHOW)
    if len(cards) in sizes and (count := len(arrange(cards, None, dubli=True).melds)) < needed:
        yield Finding("too_few_dublis", {"count": count, "needed": needed}, name)


def _meld_warnings(name: str, cards: tuple[Card, ...], tiplu: Card, won: bool) -> Iterator[Finding]:
    if len(cards) not in FULL_HAND_SIZES:
        return
    hand = arrange(cards, tiplu)
    if not hand.shows:
        yield Finding("too_few_pure_sequences", {"count": hand.pure_sequences}, name)
    if won and len(cards) - len(hand.left_over) < HAND_SIZE:
        yield Finding("winner_not_melded", {"cards": spell(hand.left_over)}, name)
