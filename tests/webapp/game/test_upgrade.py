"""A file from schema 1."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.webapp.game.pages import open_store
from webapp.game import dealing, ledger
from webapp.store import database, photos, rounds, tables

SCHEMA_1 = (Path(__file__).parents[1] / "fixtures" / "schema_1.sql").read_text(encoding="utf-8")
DIE_AT = """
import os, sqlite3, sys
from pathlib import Path
from webapp.game import startup
from webapp.store import database

connect = database.connect

def dying(*args, **kwargs):
    db = connect(*args, **kwargs)
    db.execute("PRAGMA cache_size = 1")  # so that half of the change is in the file
    db.set_trace_callback(lambda sql: sys.argv[2] in sql and os._exit(9))
    return db

database.connect = dying
database.prepare(Path(sys.argv[1]))
startup.catch_up(dying(Path(sys.argv[1])))
"""


@pytest.mark.parametrize("statement", [None, "DROP COLUMN version", "user_version = 2", "INSERT INTO results"])
def test_it_opens_whole_even_after_an_upgrade_that_was_killed(tmp_path, statement):
    path = tmp_path / database.FILE_NAME
    with closing(sqlite3.connect(path)) as old:
        old.executescript(SCHEMA_1)
        hands = old.execute("SELECT round_id, player_id, hand FROM entries ORDER BY 1, 2").fetchall()
    if statement:
        assert subprocess.run([sys.executable, "-c", DIE_AT, path, statement], check=False).returncode == 9

    with closing(open_store(tmp_path)) as db:
        table = tables.by_secret(db, "fixture")
        assert ledger.totals(db, table).points == {"Asha": 24, "Bikash": 17, "चन्द्र": -41}
        assert [
            tuple(row) for row in db.execute("SELECT round_id, player_id, hand FROM entries ORDER BY 1, 2")
        ] == hands
        assert [one.dealer.name for one in rounds.finished(db, table)] == ["Asha", "Bikash", "चन्द्र"]
        assert len({one.uid for one in rounds.finished(db, table)}) == 3
        assert dealing.dealer_now(db, table) is not None
        assert photos.jpeg(db, table, 2).startswith(b"\xff\xd8")


def test_cached_results_of_other_sums_are_worked_out_again(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as old:
        old.executescript(SCHEMA_1)
    with closing(open_store(tmp_path)) as db:
        db.execute("UPDATE results SET points = 0")
        db.execute("UPDATE settings SET value = '0' WHERE name = 'results_engine'")
    with closing(open_store(tmp_path)) as db:
        assert ledger.totals(db, tables.by_secret(db, "fixture")).points["Asha"] == 24
