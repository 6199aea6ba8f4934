"""Keeps a draft in step with its evening. Nothing is stored until the next tap."""

from collections.abc import Callable
from dataclasses import replace

import scoring
from scoring import Rules
from webapp.book.evening import Evening, Round
from webapp.book.figures import Owed
from webapp.book.people import Person
from webapp.entry import counting
from webapp.entry.draft import Draft, Entry, TablePlayer

_MAAL_RULES = [key for key, rule in scoring.HOUSE_RULES.items() if rule.kind == "stack" or "tunnela" in key]


def followed(draft: Draft, evening: Evening, name_of: Callable[[Person], str]) -> Draft:
    """With the evening's names, rules and seats as they are now."""
    if played := evening.round(draft.round_uid or ""):
        return _seated(with_rules(replace(draft, number=played.number), played.terms.rules), evening, name_of)
    last = evening.rounds[-1].id if evening.rounds else ""
    dealer, based_on = TablePlayer.of(evening.dealer, ""), draft.based_on if draft.is_begun else last
    draft = replace(draft, number=len(evening.rounds) + 1, dealer=dealer, based_on=based_on)
    return _seated(with_rules(draft, evening.terms.rules), evening, name_of)


def with_rules(draft: Draft, rules: Rules) -> Draft:
    """What players have counted for themselves is void once maal is worth something else."""
    if draft.state != "scored" and any(getattr(rules, key) != getattr(draft.rules, key) for key in _MAAL_RULES):
        draft = replace(draft, entries=tuple(counting.unconfirmed(entry, "rules") for entry in draft.entries))
    return replace(draft, rules=rules)


def owed(draft: Draft, evening: Evening) -> Owed:
    """The earlier fouls that this round's winner is paid for."""
    played = evening.round(draft.round_uid or "")
    return tuple((evening.people[person].id, fouls) for person, fouls in (played.owed if played else evening.owed))


def arrival(draft: Draft, evening: Evening) -> Round | None:
    """A round that has come since this one was begun, and may be the same; or, in an edit, a newer version."""
    if played := evening.round(draft.round_uid or ""):
        return played if draft.based_on not in (None, played.change.id) else None
    last = evening.scored[-1] if evening.scored else None
    since = len(evening.places) if draft.based_on is None else evening.places.get(draft.based_on, 0)
    return last if last and evening.places[last.id] > since else None


def _seated(draft: Draft, evening: Evening, name_of: Callable[[Person], str]) -> Draft:
    """Until a round is begun it takes the evening's line-up. After that, anyone new sits it out."""

    def now(uid: str) -> TablePlayer:
        return TablePlayer.of(evening.people[uid].id, name_of(evening.people[uid]))

    fresh = draft.state == "open" and not draft.is_begun
    own = {(player := now(one.player.uid)): replace(one, player=player) for one in draft.entries}
    entries = {}
    for player in map(now, evening.seats.order):
        entries[player] = entry = own.get(player) or Entry(player, "seen" if fresh else "out")
        if fresh and (benched := player.uid in evening.seats.bench) != entry.benched:
            entries[player] = Entry(player, "out" if benched else "seen", entry.fouls, benched=benched)
    if draft.state != "open":
        entries = own | entries
    elif not fresh:  # one who has left the evening since still played this round
        entries |= {player: entry for player, entry in own.items() if entry.status != "out"}
    winner, dealer = (now(one.uid) if one else None for one in (draft.winner, draft.dealer))
    return replace(draft, entries=tuple(entries.values()), winner=winner, dealer=dealer)
