"""Works out what a file from an earlier version lacks."""

from webapp.game import dealing, ledger
from webapp.store import results, tables
from webapp.store.database import Db


def catch_up(db: Db) -> None:
    """All of it happens or none, so a start that is cut short simply does it next time."""
    if results.engine(db) == ledger.ENGINE:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for table in tables.newest_first(db, None):
            dealing.fill_in(db, table)
            ledger.rebuild(db, table)
        results.set_engine(db, ledger.ENGINE)
