"""House rules that have been saved under a name."""

import json
from typing import NamedTuple

import scoring
from scoring import Rules
from webapp.book import names
from webapp.book.refusal import Refused
from webapp.store.database import Db

MOST = 20


class RuleSet(NamedTuple):
    id: int
    name: str
    rules: Rules


def known_to(db: Db, browser: str, *, owner: bool) -> list[RuleSet]:
    """Those that a browser saved, or that were saved in a book that it plays in."""
    query = """SELECT id, name, rules FROM rule_sets WHERE :owner OR browser = :browser
        OR book_id IN (SELECT book_id FROM members WHERE browser = :browser AND NOT watching) ORDER BY id"""
    rows = db.execute(query, {"browser": browser, "owner": owner})
    return [RuleSet(key, name, scoring.rules_from_dict(json.loads(rules))) for key, name, rules in rows]


def save(db: Db, browser: str, typed: str, rules: Rules, book_id: int | None, *, owner: bool) -> None:
    """They replace any that the browser knows by that name."""
    name, known = names.short_text(typed, names.MAX_NAME), known_to(db, browser, owner=owner)
    if not scoring.fold(name):
        raise Refused("no_rules_name")
    replaced = [one for one in known if scoring.fold(one.name) == scoring.fold(name)]
    if len(known) >= MOST and not replaced:
        raise Refused("too_many_rule_sets", most=MOST)
    for old in replaced:
        delete(db, old)
    text = json.dumps(scoring.rules_to_dict(rules))
    db.execute("INSERT INTO rule_sets VALUES (NULL, ?, ?, ?, ?)", (book_id, browser, name, text))


def delete(db: Db, rule_set: RuleSet) -> None:
    db.execute("DELETE FROM rule_sets WHERE id = ?", (rule_set.id,))
