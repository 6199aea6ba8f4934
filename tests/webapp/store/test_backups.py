import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from webapp.store import damage, database
from webapp.store.backups import Backups
from webapp.web import restoring

NOW = datetime(2026, 10, 21, 19, 0, tzinfo=UTC)


@pytest.fixture
def backups(app, monkeypatch):
    """With no backups but those that the test makes."""
    monkeypatch.setattr(app.extensions["upkeep"], "back_up", lambda: None)
    return Backups(app.config["DATABASE"])


def rows(path):
    with closing(database.connect(path)) as db:
        return {name: list(map(tuple, db.execute(f"SELECT * FROM {name}"))) for name in database.table_names(db)}


def test_a_change_is_synced_to_the_end_and_overwritten_when_deleted(backups):
    with closing(database.connect(backups.score_file)) as db:
        settings = [
            db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync", "secure_delete")
        ]
    assert settings == [3, 1, 1]


def test_a_backup_holds_every_row_and_only_a_change_calls_for_another(backups, phone):
    phone.play_round(Asha=5)
    assert backups.is_behind()
    backup = backups.make(NOW)
    assert (rows(backup.path), backups.is_behind()) == (rows(backups.score_file), False)
    assert restoring.contents(backup) == (1, 1)
    assert os.name == "nt" or backup.path.stat().st_mode & 0o077 == 0  # it holds every evening's secret
    phone.play_round(Asha=5)
    assert backups.is_behind()


def made_at(backups, times):
    backups.folder.mkdir(exist_ok=True)
    for time in times:
        backups.next_name("backup", time).path.touch()
        backups.rotate(time)
    return [backup.made for backup in backups.newest_first()]


def test_backups_thin_out_with_age(backups):
    evenings = [NOW + timedelta(days=day, minutes=4 * step) for day in range(9) for step in range(46)]
    ages = [(evenings[-1] - made) // timedelta(minutes=1) for made in made_at(backups, evenings)]
    assert ages == [0, 4, 8, 12, 64, *(1440 * days for days in range(1, 7))]


def test_old_files_go_only_after_three_days_of_play_by_the_new_clock(backups):
    made_at(backups, [NOW, NOW + timedelta(days=1)])
    replaced = backups.next_name("replaced", NOW).path
    for path in (replaced, replaced.with_suffix(".photo.jpg")):
        path.touch()
    old, later = set(backups.folder.iterdir()), [NOW + timedelta(days=days) for days in (400, 401, 402)]
    made_at(backups, later[:2])
    assert old < set(backups.folder.iterdir())
    assert made_at(backups, later[2:]) == later[::-1]
    assert len(list(backups.folder.iterdir())) == 3


def test_a_clock_that_was_put_back_does_not_change_which_is_newest(backups):
    assert made_at(backups, [NOW, NOW - timedelta(hours=3)])[0] == NOW - timedelta(hours=3)


def test_a_damaged_file_is_never_backed_up(backups, phone):
    sound = backups.make(NOW)
    with backups.score_file.open("r+b") as file:
        file.seek(3 * 4096)
        file.write(bytes(4096))
    for attempt in (backups.make, backups.forget_the_past):
        with pytest.raises(sqlite3.DatabaseError) as caught:
            attempt(NOW)
        assert damage.is_damage(caught.value)
    assert list(backups.folder.iterdir()) == [sound.path]
