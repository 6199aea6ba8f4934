"""Hands a round to `scoring`, and remembers what it came to."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import scoring
from scoring import Card, Rules, Status
from scoring.ledger import with_carried_fouls
from scoring.maal import cards_outside_tunnelas, marriages_in
from webapp.book.changes import Change
from webapp.book.values import Cards, Id, Part, Play

ENGINE = "1"
"""Raise this when a stored round would score differently, so that remembered figures are worked out again."""

_MOST_POINTS = 10**13
"""In one round, so that sums of money stay exact."""

Owed = tuple[tuple[Id, int], ...]
"""Fouls that are paid to a round's winner, by person."""


class Result(NamedTuple):
    """One person's figures in one round. `awaited` says that its rules need more than was entered for them."""

    person: Id
    status: Status
    won: bool
    maal: int
    points: int
    fouls: int
    marriages: int
    tunnelas: int
    awaited: bool


class Scorer:
    """Figures are known by all that they follow from, so none is ever out of date. The store keeps `unsaved`."""

    def __init__(self, saved: Mapping[str, str] | None = None) -> None:
        self._saved = saved or {}
        self._known: dict[tuple[str, str, Owed], tuple[Result, ...]] = {}
        self.unsaved: dict[str, str] = {}

    def results(self, change: Change, rules: Rules, rules_text: str, owed: Owed = ()) -> tuple[Result, ...]:
        """A removed round has none."""
        key = change.text, rules_text, owed
        if (found := self._known.get(key)) is None:
            name = hashlib.blake2b(f"{ENGINE}{rules_text}{owed}{change.text}".encode(), digest_size=12).hexdigest()
            if name in self._saved:
                found = tuple(map(Result._make, json.loads(self._saved[name])))
            else:
                found = _results(change.value, rules, owed)
                self.unsaved[name] = json.dumps(found, separators=(",", ":"))
            self._known[key] = found
        return found


def to_round(play: Play, rules: Rules, name_of: Callable[[Id], str] = str) -> scoring.Round:
    players = tuple(replace(_player(part, play.tiplu, rules), name=name_of(part.person)) for part in play.parts)
    return scoring.Round(players, name_of(play.winner), play.tiplu, rules, play.multiplier)


def score(play: Play, rules: Rules, owed: Owed = (), name_of: Callable[[Id], str] = str) -> scoring.RoundResult:
    """Raises `scoring.InputError`."""
    fouls = {name_of(person): count for person, count in owed}
    return scoring.score_round(with_carried_fouls(to_round(play, rules, name_of), fouls))


def maal_cards(tiplu: Card, rules: Rules) -> dict[Card, str]:
    """The cards that can earn maal at this table, with their roles, in the order of the rules."""
    by_role: dict[str, Card] = {scoring.role_of(card, tiplu): card for card in scoring.ALL_CARDS}
    earning = [role for role in ("alter", "man", "superman", "master") if getattr(rules, role)]
    return {by_role[role]: role for role in ("tiplu", "poplu", "jhiplu", *earning)}


def is_awaited(part: Part, tiplu: Card | None, rules: Rules) -> bool:
    """Rules that were back-dated can need a hand that nobody entered, or cards that nobody asked about."""
    if part.status == "out" or (part.status == "unseen" and rules.unseen_maal == "murder"):
        return False
    if not isinstance(part.hand, Cards) or tiplu is None:
        return part.hand is None
    if part.hand.asked is not None and not set(maal_cards(tiplu, rules)) <= set(part.hand.asked):
        return True
    return part.hand.laid_marriages is None and _layable(_player(part, tiplu, rules), tiplu, rules) > 0


def _layable(player: scoring.Player, tiplu: Card | None, rules: Rules) -> int:
    if not rules.laid_marriage or player.status != "seen" or tiplu is None or tiplu.is_printed_joker:
        return 0
    return marriages_in(cards_outside_tunnelas(player, rules), tiplu)


def _player(part: Part, tiplu: Card | None, rules: Rules) -> scoring.Player:
    hand = None if part.status == "out" else part.hand
    if not isinstance(hand, Cards):
        return scoring.Player(part.person, part.status, maal=hand, fouls=part.fouls)
    player = scoring.Player(part.person, part.status, hand.held, shown_tunnelas=hand.shown, fouls=part.fouls)
    return replace(player, laid_marriages=min(hand.laid_marriages or 0, _layable(player, tiplu, rules)))


@lru_cache(maxsize=2048)  # a file is scored to check it, to preview it and to take it in
def _results(play: Play, rules: Rules, owed: Owed) -> tuple[Result, ...]:
    if play.removed:
        return ()
    scored = None
    with suppress(scoring.InputError):
        scored = score(play, rules, owed)
    if scored is None or max(map(abs, scored.nets.values())) > _MOST_POINTS:  # it moves no money, and says so
        return tuple(Result(part.person, part.status, False, 0, 0, 0, 0, 0, True) for part in play.parts)
    awaited = {part.person for part in play.parts if is_awaited(part, play.tiplu, rules)}
    return tuple(
        Result(
            person=one.name,
            status=one.player.status,
            won=one.name == play.winner,
            maal=one.counted_maal,
            points=one.net,
            fouls=one.player.fouls,
            marriages=sum(len(item.cards) // 3 for item in one.maal_items if "marriage" in item.code),
            tunnelas=sum(len(item.cards) // 3 for item in one.maal_items if "tunnela" in item.code),
            awaited=one.name in awaited,
        )
        for one in scored.players
    )
