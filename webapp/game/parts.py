"""Names the parts of an evening, so that an action can say what it depends on.

A part is a path such as `entries/5/3/hand`: a stored table, a row's key and a column. It covers every part below it.
What an action changed is worked out from its rows.
"""

from collections.abc import Collection, Iterable, Iterator

from webapp.records.book import Book
from webapp.records.log import Part, RowChange
from webapp.records.table import Table, TablePlayer, TableRound
from webapp.store import journal


def whole_round(round_: TableRound) -> tuple[Part, ...]:
    return f"rounds/{round_.id}", f"entries/{round_.id}"


def of_round(round_: TableRound, column: str) -> Part:
    return f"rounds/{round_.id}/{column}"


def of_entry(round_: TableRound, player: TablePlayer, column: str) -> Part:
    return f"entries/{round_.id}/{player.id}/{column}"


def other_tiplu(round_: TableRound) -> Part:
    """Changes when one tiplu gives way to another, but not when the first is named."""
    return f"other_tiplu/{round_.id}"


def open_round(table: Table) -> Part:
    """Changes when a round is opened, scored or discarded."""
    return f"open_round/{table.id}"


def rules(table: Table) -> Part:
    return f"rule_changes/{table.id}"


def rates(table: Table) -> tuple[Part, ...]:
    return f"rate_changes/{table.id}", f"tables/{table.id}/rate", f"tables/{table.id}/currency"


def roster(table: Table) -> Part:
    """Changes when someone joins or is removed."""
    return f"roster/{table.id}"


def of_players(table: Table, column: str) -> tuple[Part, ...]:
    return roster(table), *(f"players/{player.id}/{column}" for player in table.players)


def money(table_id: int) -> Part:
    """Changes when any total does."""
    return f"money/{table_id}"


def payments(table: Table) -> tuple[Part, ...]:
    """Those of the evening, and of its book."""
    return f"paid/table/{table.id}", *([f"paid/book/{table.book_id}"] if table.book_id else [])


def book_of(table: Table) -> Part:
    return f"tables/{table.id}/book_id"


def merges(book: Book) -> Part:
    return f"merges/{book.id}"


def changed_by(changes: Iterable[RowChange]) -> set[Part]:
    return {part for change in changes for part in (*_cells(change), *_wholes(change))}


def overlap(some: Collection[Part], others: Collection[Part]) -> bool:
    return any(above in others for part in some for above in _paths_down_to(part)) or any(
        above in some for part in others for above in _paths_down_to(part)
    )


def _paths_down_to(part: Part) -> Iterator[Part]:
    steps = part.split("/")
    return ("/".join(steps[:depth]) for depth in range(2, len(steps) + 1))


def _cells(change: RowChange) -> list[Part]:
    row = "/".join(map(str, (change.source, *journal.key_of(change))))
    before, after = change.before, change.after
    if before is None or after is None:
        return [row]
    return [f"{row}/{column}" for column in after if before[column] != after[column]]


def _wholes(change: RowChange) -> Iterator[Part]:
    """The parts that no single row stands for."""
    row, before, after = change.row, change.before or {}, change.after or {}
    if change.source == "players" and not (before and after):
        yield f"roster/{row['table_id']}"
    elif change.source == "payments":
        yield f"paid/table/{row['table_id']}" if row["table_id"] else f"paid/book/{row['book_id']}"
    elif change.source == "rounds":
        if before.get("state") != after.get("state"):
            yield f"versions/{row['table_id']}/{row['number']}"
            if "open" in (before.get("state"), after.get("state")):
                yield f"open_round/{row['table_id']}"
        if after and before.get("tiplu") not in (None, after["tiplu"]):
            yield f"other_tiplu/{row['id']}"
