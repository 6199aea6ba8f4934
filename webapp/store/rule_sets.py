"""House rules that have been saved under a name."""

from scoring import Rules
from webapp.records.book import RuleSet
from webapp.records.table import Table
from webapp.store.database import Db
from webapp.store.tables import rules_from_json, rules_to_json


def known_to(db: Db, device: str | None) -> list[RuleSet]:
    """Those that a device saved, or that were saved at a table that it plays at. With None, all."""
    rows = db.execute(
        """SELECT * FROM rule_sets WHERE :device IS NULL OR device = :device
        OR table_id IN (SELECT table_id FROM members WHERE device = :device AND NOT watching) ORDER BY id""",
        {"device": device},
    )
    return [RuleSet(row["id"], row["name"], rules_from_json(row["rules"])) for row in rows]


def add(db: Db, table: Table, device: str, name: str, rules: Rules) -> None:
    query = "INSERT INTO rule_sets (table_id, device, name, rules) VALUES (?, ?, ?, ?)"
    db.execute(query, (table.id, device, name, rules_to_json(rules)))


def delete(db: Db, rule_set: RuleSet) -> None:
    db.execute("DELETE FROM rule_sets WHERE id = ?", (rule_set.id,))
