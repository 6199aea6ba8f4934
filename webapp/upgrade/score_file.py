"""Reads the books in a score file of schema 1 or 2. They come out as that version would have exported them."""

import json
from collections import Counter
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any

import scoring
from scoring import Card, Rules
from webapp.book import figures
from webapp.book.values import Cards, Part, Play
from webapp.store.database import Db, table_names
from webapp.upgrade.older import Logged, OldBook, OldEvening, OldPayment, OldPlayer, OldRound

Row = dict[str, Any]


class ScoreFile:
    """Schema 1 lacks some tables and columns, which read as empty."""

    def __init__(self, db: Db) -> None:
        self._db, self._tables = db, table_names(db)

    def rows(self, table: str, rest: str = "", *values: object) -> list[Row]:
        found = self._db.execute(f"SELECT * FROM {table} {rest}", values) if table in self._tables else ()
        return list(map(dict, found))

    def books(self) -> list[tuple[OldBook, list[Row]]]:
        """Each with its evenings' rows. The one with the newest evening is last."""
        groups: dict[object, list[Row]] = {}
        for table in self.rows("tables", "ORDER BY day DESC, id DESC"):
            groups.setdefault(table.get("book_id") or ("lone", table["id"]), []).insert(0, table)
        return [(self._book(tables), tables) for tables in reversed(groups.values())]

    def names(self, table: Row) -> dict[int, str]:
        return {one["id"]: one["name"] for one in self.rows("players", "WHERE table_id = ?", table["id"])}

    def entries(self, round_: Row) -> list[Row]:
        found = self.rows("entries", "WHERE round_id = ? ORDER BY seat", round_["id"])
        return [one | {"hand": one["hand"] and json.loads(one["hand"])} for one in found]

    def rules(self, table: Row, number: int | None = None) -> Rules:
        """Of one round, or of the next."""
        return _rules(self._in_force("rule_changes", table, number)[-1]["rules"])

    def _rate(self, table: Row, number: int | None = None) -> Decimal:
        return Decimal([table, *self._in_force("rate_changes", table, number)][-1]["rate"])

    def _in_force(self, name: str, table: Row, number: int | None) -> list[Row]:
        rest = "WHERE table_id = ? AND from_round <= coalesce(?, from_round) ORDER BY from_round"
        return self.rows(name, rest, table["id"], number)

    def _book(self, tables: list[Row]) -> OldBook:
        evenings = list(map(self._evening, tables))
        if not (key := tables[0].get("book_id")):
            return OldBook(evenings, is_lone=True)
        merges = {one["spelling"]: one["person"] for one in self.rows("merges", "WHERE book_id = ?", key)}
        name = self.rows("books", "WHERE id = ?", key)[0]["name"]
        return OldBook(evenings, name, merges, self._payments("book_id", key), self._log("book_id", key))

    def _evening(self, table: Row) -> OldEvening:
        key, names = table["id"], self.names(table)
        rounds = self.rows("rounds", "WHERE table_id = ? ORDER BY number", key)
        chosen = next((one for one in rounds if one["state"] == "open"), table).get("dealer_id")
        return OldEvening(
            uid=table.get("uid", ""),
            name=table["name"],
            day=date.fromisoformat(table["day"]),
            rate=self._rate(table),
            currency=table["currency"],
            coin=Decimal(table.get("coin", 0)),
            ended=bool(table["ended"]),
            players=[
                OldPlayer(one["name"], bool(one["resting"]), one.get("fouls_brought", 0), one.get("fouls_from", ""))
                for one in self.rows("players", "WHERE table_id = ? ORDER BY seat", key)
            ],
            next_dealer=names.get(chosen or 0, ""),
            rules=self.rules(table),
            rounds=[self._round(table, one, names) for one in rounds if one["state"] in ("scored", "removed")],
            payments=self._payments("table_id", key),
            log=self._log("table_id", key),
        )

    def _round(self, table: Row, row: Row, names: dict[int, str]) -> OldRound:
        entries = {names[one["player_id"]]: one for one in self.entries(row)}
        tiplu, rules = row["tiplu"] and scoring.parse_card(row["tiplu"]), self.rules(table, row["number"])
        parts = [Part(name, one["status"], _counted(one, tiplu), one["fouls"]) for name, one in entries.items()]
        played = figures.to_round(Play(tuple(parts), names[row["winner_id"]], "", tiplu, row["multiplier"]), rules)
        return OldRound(
            uid=row.get("uid", ""),
            round=replace(played, tiplu=tiplu or None),
            rate=self._rate(table, row["number"]),
            dealer=names.get(row.get("dealer_id") or 0, ""),
            edited=bool(row["edited"]),
            removed=row["state"] == "removed",
            unasked=tuple(one.person for one in parts if _is_unasked(one, entries[one.person], tiplu, rules)),
            rulings={name: one["foul_ruling"] for name, one in entries.items() if one.get("foul_ruling")},
        )

    def _payments(self, column: str, key: int) -> list[OldPayment]:
        return [
            OldPayment(
                one["uid"],
                datetime.fromisoformat(one["at"]),
                one["payer"],
                one["payee"],
                Decimal(one["amount"]),
                one["currency"],
            )
            for one in self.rows("payments", f"WHERE {column} = ? ORDER BY id", key)
        ]

    def _log(self, column: str, key: int) -> list[Logged]:
        return [
            Logged(
                uid=one["uid"],
                at=datetime.fromisoformat(one["at"]),
                by=one["who"] or one["phone"],
                kind=one["kind"],
                facts=json.loads(one["facts"]),
                moved={name: (points, Decimal(money)) for name, (points, money) in json.loads(one["moved"]).items()},
                rounds=[one["first_round"], one["last_round"]] if one["first_round"] else [],
                undone=bool(one["undone"]),
            )
            for one in self.rows("actions", f"WHERE {column} = ? AND weight = 'major' ORDER BY id", key)
        ]


@lru_cache(maxsize=16)
def _rules(text: str) -> Rules:
    return scoring.rules_from_dict(json.loads(text))


def _counted(entry: Row, tiplu: Card | None) -> int | Cards | None:
    """Only a confirmed hand counted, and its cards only with a tiplu."""
    hand = entry["hand"]
    if not hand or not hand["confirmed"] or (hand["cards"] and not tiplu):
        return None
    if hand["source"] == "typed":
        return int(hand["maal"])
    held = tuple(scoring.parse_card(one["card"]) for one in hand["cards"])
    shown = tuple(scoring.parse_card(card) for card, was_shown in hand["shown"].items() if was_shown)
    asked = None if hand["asked"] is None else tuple(map(scoring.parse_card, hand["asked"]))
    return Cards(held, shown, hand["laid_marriages"], asked)


def _is_unasked(part: Part, entry: Row, tiplu: Card | None, rules: Rules) -> bool:
    if not isinstance(part.hand, Cards):
        return False
    threes = {str(card) for card, copies in Counter(part.hand.held).items() if copies >= 3}
    earns_tunnelas = part.status == "seen" or (part.status == "unseen" and rules.unseen_tunnelas)
    return figures.is_awaited(part, tiplu, rules) or (earns_tunnelas and not threes <= entry["hand"]["shown"].keys())
