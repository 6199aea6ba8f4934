"""A table's rules, rate, name and deck."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any

import scoring
from scoring import Rules
from webapp.game import access, counting, ledger, names, parts
from webapp.game.action import Change, action
from webapp.game.refusal import Refused
from webapp.records.table import Table, in_force
from webapp.store import results, rounds, rule_sets, tables

MAX_RULE_SETS = 20

_MAAL_RULES = [key for key, rule in scoring.HOUSE_RULES.items() if rule.kind == "stack" or "tunnela" in key]


@dataclass(frozen=True)
class Settings:
    name: str
    rate: Decimal
    currency: str
    rules: Rules


@action()
def change_settings(change: Change, wanted: Settings, from_round: int | None) -> None:
    """Only the values that differ from today's move: from the round being played, or from an earlier one.

    An earlier round with no value changed takes today's rules and rate back to it.
    """
    db, table = change.db, change.table
    now = rounds.next_number(db, table)
    start = from_round or now
    if start > now:
        raise Refused("not_played_yet", n=start)
    changes = tables.rule_changes(db, table)
    named = _differences(changes[max(changes)], wanted.rules)
    everything = not named and wanted.rate == table.rate and start < now
    edits = _change_rules(change, table, start, asdict(wanted.rules) if everything else named)
    if everything or wanted.rate != table.rate:
        edits += _change_rate(change, table, start, wanted.rate)
    name, currency = (
        names.short_text(wanted.name, names.MAX_TITLE),
        names.short_text(wanted.currency, names.MAX_CURRENCY),
    )
    tables.save(db, replace(table, name=name, currency=currency))
    edits += [
        [key, "", old, new]
        for key, old, new in (("name", table.name, name), ("currency", table.currency, currency))
        if old != new
    ]
    change.depends_on(parts.rules(table), *parts.rates(table))
    change.asks_first = start < now or (currency != table.currency and now > 1)
    change.note(start=start, edits=edits)
    if start < now:
        change.note(
            awaited=[[number, ", ".join(who)] for number, who in ledger.totals(db, change.table).awaited.items()]
        )


@action(when_ended=True)
def pick_deck(change: Change, deck: str) -> None:
    table = change.table
    tables.save(change.db, replace(table, deck=deck))
    change.note(old=table.deck, new=deck)


@action(when_ended=True)
def save_rules(change: Change, typed: str) -> None:
    """Today's house rules, under a name. They replace any that the phone knows by that name."""
    db, table = change.db, change.table
    name, known = names.short_text(typed, names.MAX_NAME), access.own_rule_sets(db, change.sender)
    if not scoring.fold(name):
        raise Refused("no_rules_name")
    replaced = [one for one in known if scoring.fold(one.name) == scoring.fold(name)]
    if len(known) >= MAX_RULE_SETS and not replaced:
        raise Refused("too_many_rule_sets", most=MAX_RULE_SETS)
    for old in replaced:
        rule_sets.delete(db, old)
    rule_sets.add(db, table, change.sender.device, name, ledger.rules_for(db, table))
    change.depends_on(parts.rules(table))
    change.note(name=name)


@action(when_ended=True)
def forget_rules(change: Change, rule_set_id: int) -> None:
    for rule_set in access.own_rule_sets(change.db, change.sender):
        if rule_set.id == rule_set_id:
            rule_sets.delete(change.db, rule_set)
            change.note(name=rule_set.name)


def _differences(old: Rules, new: Rules) -> dict[str, Any]:
    return {key: getattr(new, key) for key in scoring.HOUSE_RULES if getattr(old, key) != getattr(new, key)}


def _change_rules(change: Change, table: Table, start: int, values: Mapping[str, Any]) -> list[list[object]]:
    """Counts made under other maal are asked for again, and past rounds whose points move are marked as edited."""
    db = change.db
    old = tables.rule_changes(db, table)
    old[start] = in_force(old, start)
    new = {first: replace(rules, **values) if first >= start else rules for first, rules in old.items()}
    tables.set_rule_changes(db, table, new)
    for round_ in rounds.drafts(db, table):
        if set(_differences(in_force(old, round_.number), in_force(new, round_.number))) & set(_MAAL_RULES):
            for entry in round_.entries:
                rounds.save_entry(db, round_.id, counting.unconfirmed(entry))
    before = {(one.number, one.player_id): one.points for one in results.between(db, table, start)}
    past = set(range(start, rounds.next_number(db, table)))
    change.rounds |= past
    ledger.rescore(db, table, past)
    for number in {
        one.number for one in results.between(db, table, start) if before.get((one.number, one.player_id)) != one.points
    }:
        rounds.mark_edited(db, table, number)
    steps = (
        (key, getattr(old[first], key), value)
        for first in sorted(old)
        for key, value in _differences(old[first], new[first]).items()
    )
    return [["rule", *step] for step in dict.fromkeys(steps)]


def _change_rate(change: Change, table: Table, start: int, rate: Decimal) -> list[list[object]]:
    rates = {**table.rates, start: table.rate_at(start)}
    tables.set_rates(change.db, table, {first: old for first, old in rates.items() if first < start} | {start: rate})
    replaced = dict.fromkeys(old for first, old in sorted(rates.items()) if first >= start and old != rate)
    return [["rate", "", str(old), str(rate)] for old in replaced]
