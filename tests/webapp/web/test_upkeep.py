"""Backups as players meet them, a damaged score file, and the limits."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from marriage.cli import app as command_line
from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from webapp import create_app
from webapp.store import database, limits, log, tables
from webapp.web import upkeep
from webapp.words import actions

PAGE = 4096
ONE_ROUND = {"Asha": 30, "Bikash": -15, "Chandra": -15}


@pytest.fixture(autouse=True)
def after_every_change(monkeypatch):
    monkeypatch.setattr(upkeep, "_PAUSE_ON_LAPTOP", 0)
    monkeypatch.setattr(upkeep, "_REST", 0)


def laptop(app, table=None):
    browser = Phone.on_app(app, "127.0.0.1", "localhost")
    browser.table = table
    return browser


def offered(browser):
    """Stays on the page that says so, as a browser does."""
    response = browser.client.get("/")
    assert (response.status_code, "The score file is damaged" in response.text) == (503, True)
    response.status_code = 200
    browser._show(response)
    return browser


def zero(path, page):
    with path.open("r+b") as file:
        file.seek(page * PAGE)
        file.write(bytes(PAGE))


def photo_of_first_hand(browser):
    browser.open(browser.table)
    browser.tap("#start")
    browser.open_hand("Asha")
    return browser.client.get(browser.one(".photo image")["href"])


def restore(folder, *arguments):
    return CliRunner().invoke(command_line, ["restore", *arguments], env={"MARRIAGE_HOME": str(folder)})


@pytest.fixture
def played(phone):
    phone.play_round(Asha=5)
    phone.start_round()
    phone.upload("Asha", "marriage")
    return phone


def test_whichever_page_is_zeroed_the_scores_come_back(played, tmp_path, tmp_path_factory):
    exported = played.client.get(f"{played.table}evening.json").json()["rounds"]
    pages, named = (tmp_path / database.FILE_NAME).stat().st_size // PAGE, 0
    with closing(database.connect(tmp_path / database.FILE_NAME)) as db:
        counters = db.execute("SELECT rootpage - 1 FROM sqlite_master WHERE name = 'sqlite_sequence'").fetchone()[0]
    for page in {0, 1, counters, *range(2, pages, 5), pages - 1}:
        folder = shutil.copytree(tmp_path, tmp_path_factory.mktemp("copy") / "data")
        zero(folder / database.FILE_NAME, page)
        browser = laptop(create_app(folder), played.table)
        if browser.open("/").status_code != 200:
            named += 1
            offered(browser).tap("#restore")
        assert browser.client.get(f"{played.table}evening.json").json()["rounds"] == exported, page
    assert named >= pages // 5 - 1  # the end of a photo is only pixels


def test_damage_in_the_middle_of_play_is_named_and_play_goes_on_after_the_restore(app, played, tmp_path):
    photo = photo_of_first_hand(played).content
    old_form = played.form("#confirm")
    zero(tmp_path / database.FILE_NAME, 4)

    assert played.send(old_form).status_code == 503
    assert "score file is damaged" in played.refusal
    assert "last automatic backup" in played.refusal
    assert not offered(Phone.on_app(app)).has("#restore")

    owner = offered(laptop(app))
    assert "Evenings: 1 · Rounds: 1" in owner.text("#restore")
    form = owner.form("#restore")
    assert "has been restored" in owner.send(form).text
    assert "nothing more was done" in owner.send(form).text

    assert played.send(old_form).status_code == 409
    assert "backup has been restored" in played.refusal
    assert (played.totals(), photo_of_first_hand(played).content) == (ONE_ROUND, photo)
    played.tap("#confirm")
    with closing(database.connect(tmp_path / database.FILE_NAME)) as db:
        logged = log.of_table(db, tables.newest_first(db, None)[0], ["major"])[0]
    assert actions.summary(logged).startswith("Everything was taken back to the backup of 2")


@pytest.mark.parametrize("left", [None, b"", b"not a database" * 100], ids=["missing", "empty", "overwritten"])
def test_a_lost_file_is_not_taken_for_a_fresh_start(played, tmp_path, left):
    path = tmp_path / database.FILE_NAME
    path.unlink() if left is None else path.write_bytes(left)
    app = create_app(tmp_path, ScriptedReader())
    offered(laptop(app)).tap("#restore")

    same_phone = Phone.on_app(app)
    same_phone.client.cookies, same_phone.table = played.client.cookies, played.table
    same_phone.open("/")
    assert same_phone.has("#evenings a")
    assert same_phone.totals() == ONE_ROUND
    same_phone.tap("#start")
    same_phone.open_hand("Asha")
    same_phone.tap("#confirm")


def test_with_no_backup_the_file_can_be_set_aside(played, tmp_path):
    shutil.rmtree(tmp_path / "backups")
    zero(tmp_path / database.FILE_NAME, 4)
    damaged = (tmp_path / database.FILE_NAME).read_bytes()
    owner = offered(laptop(create_app(tmp_path)))
    owner.tap("#empty")
    assert owner.start_evening().totals() == dict.fromkeys(ONE_ROUND, 0)
    assert [path.read_bytes() for path in tmp_path.glob("backups/replaced-*")] == [damaged]


def test_a_damaged_backup_is_passed_over(app, played, tmp_path):
    newest, second, *_ = app.extensions["upkeep"].backups.newest_first()
    for path in (newest.path, tmp_path / database.FILE_NAME):
        zero(path, 4)
    assert offered(laptop(create_app(tmp_path))).form("#restore").action == f"/storage/backups/{second.number}"
    assert "damaged too" in restore(tmp_path, str(newest.number)).stderr


def test_a_deleted_evening_can_be_brought_back_and_the_restore_taken_back(app, phone):
    phone.play_round(Asha=5)
    before = app.extensions["upkeep"].backups.make(datetime.now(UTC) - timedelta(days=1))
    phone.open(f"{phone.table}delete")
    phone.tap("#delete")
    later = Phone.on_app(app).start_evening()
    later.start_round()
    later.upload("Asha", "alter")

    owner = laptop(app, phone.table)
    owner.open(f"/storage/backups/{before.number}")
    owner.tap("#restore")
    assert (owner.totals(), later.open(later.table).status_code) == (ONE_ROUND, 404)

    replaced = app.extensions["upkeep"].restores
    owner.open("/storage/")
    numbers = [int(link["href"].split("/")[-1]) for link in owner.page.select("#backups a")]
    owner.open(f"/storage/backups/{next(number for number in numbers if number < replaced)}")
    owner.tap("#restore")
    assert photo_of_first_hand(later).content.startswith(b"\xff\xd8")


def test_what_is_deleted_leaves_the_score_file_at_once_and_the_backups_on_request(app, tmp_path):
    def holders(content):
        return {path.parent.name for path in tmp_path.rglob("*") if path.is_file() and content in path.read_bytes()}

    phone = Phone.on_app(app).start_evening(["Asha", "Zebedee"])
    phone.start_round()
    phone.upload("Asha", "marriage")
    pixels = photo_of_first_hand(phone).content[-900:-860]
    assert holders(pixels) == {tmp_path.name}
    phone.open(f"{phone.table}delete")
    assert "backups for up to 30 days" in phone.text()
    phone.tap("#delete")
    assert (holders(pixels), holders(b"Zebedee")) == (set(), {"backups"})

    owner = laptop(app)
    owner.open("/")
    owner.tap("a[href='/storage/']")
    owner.tap("#forget")
    assert holders(b"Zebedee") == set()


def test_photos_can_go_while_their_cards_stay(app, played, tmp_path):
    photo = photo_of_first_hand(played)
    cards, size = played.text(".melds"), (tmp_path / database.FILE_NAME).stat().st_size
    guest, owner = Phone.on_app(app), laptop(app)
    guest.open(f"{played.table}photos")
    assert (guest.text("#used").split(",")[0], guest.has("#delete")) == ("1 photo", False)
    guest.open(played.table)
    assert guest.client.post(f"{played.table}photos/delete", data=guest.form("#start").data).status_code == 403

    owner.open("/storage/")
    owner.tap("#photos a")
    owner.tap("#delete")
    assert owner.text("#used").startswith("0 photos")
    assert (tmp_path / database.FILE_NAME).stat().st_size < size - len(photo.content) / 2
    assert "photo has been deleted" in photo_of_first_hand(played).text
    assert (played.text(".melds"), played.totals()) == (cards, ONE_ROUND)


def test_only_the_owner_reaches_the_backups(app, phone):
    token = phone.form("#start").data
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("storage.")]
    paths = [("POST" if "POST" in rule.methods else "GET", rule.rule.replace("<id:number>", "1")) for rule in rules]
    assert {phone.client.request(method, path, data=token).status_code for method, path in paths} == {403}


def test_the_command_lists_and_restores_while_the_server_runs(played, tmp_path):
    assert "not damaged" in restore(tmp_path, "--empty").stderr
    assert "no backup 9999" in restore(tmp_path, "9999").stderr
    zero(tmp_path / database.FILE_NAME, 4)
    assert played.open(played.table).status_code == 503

    listed = restore(tmp_path).stdout
    assert "is damaged" in listed
    assert "evenings: 1, rounds: 1" in listed
    assert restore(tmp_path, listed.split()[-1]).exit_code == 0
    played.open("/")
    assert played.totals() == ONE_ROUND


def test_the_command_sets_aside_a_file_that_cannot_be_opened(tmp_path):
    (tmp_path / database.FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(database.StorageError, match=r"damaged.*marriage restore --empty"):
        create_app(tmp_path)
    assert restore(tmp_path, "--empty").exit_code == 0
    assert laptop(create_app(tmp_path)).open("/").status_code == 200


def test_a_file_of_the_first_release_is_backed_up_as_it_was_and_can_be_restored(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as db:
        db.executescript((Path(__file__).parents[1] / "fixtures" / "schema_1.sql").read_text(encoding="utf-8"))
        photos = list(map(tuple, db.execute("SELECT id, jpeg FROM photos")))
    owner = laptop(create_app(tmp_path))
    with closing(database.connect(next(tmp_path.glob("backups/backup-1-*")))) as db:
        assert db.execute("PRAGMA user_version").fetchone()[0] == 1

    assert restore(tmp_path, "1").exit_code == 0
    owner.open("/")
    owner.table = owner.one("#evenings a")["href"]
    assert owner.totals() == {"Asha": 24, "Bikash": 17, "चन्द्र": -41}
    with closing(database.connect(tmp_path / database.FILE_NAME)) as db:
        assert list(map(tuple, db.execute("SELECT id, jpeg FROM photos"))) == photos != []


def test_a_restore_that_is_cut_short_between_its_renames_loses_nothing(played, tmp_path, monkeypatch):
    photo, rename = photo_of_first_hand(played).content, Path.replace

    def cut_short(path, target):
        if target.name == database.FILE_NAME:
            raise OSError("the power failed")
        return rename(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", cut_short)
        assert restore(tmp_path, restore(tmp_path).stdout.split()[-1]).exit_code == 2
    owner = offered(laptop(create_app(tmp_path), played.table))
    owner.tap("#restore")
    assert (owner.totals(), photo_of_first_hand(owner).content) == (ONE_ROUND, photo)


def test_a_backup_that_cannot_be_written_does_not_stop_play(phone, tmp_path, caplog):
    shutil.rmtree(tmp_path / "backups")
    (tmp_path / "backups").touch()
    phone.play_round(Asha=5)
    assert (phone.totals(), "No backup" in caplog.text) == (ONE_ROUND, True)


def test_evenings_and_photos_past_their_limits_are_refused(played, monkeypatch):
    monkeypatch.setattr(limits, "MOST_TABLES", 1)
    monkeypatch.setattr(limits, "MOST_PHOTOS", 1)
    played.open(played.round)
    assert played.send(played.upload_form("Bikash", "alter")).status_code == 422
    assert "1 photos are stored, which is the limit" in played.refusal

    exported = played.client.get(f"{played.table}evening.json").content.replace(b'"id": "', b'"id": "0')
    played.open("/new")
    assert played.attempt("main form", player=["A", "B"]).status_code == 422
    assert "1 evenings are stored, which is the limit" in played.refusal
    played.open("/")
    assert played.attempt("form[action$=import]", evening=("night.json", exported)).status_code == 422


def test_a_score_file_at_its_limit_says_so_and_can_be_made_smaller(played, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", PAGE)
    played.open(played.round)
    assert played.send(played.upload_form("Bikash", "alter")).status_code == 507
    assert "has reached its limit" in played.refusal
    played.open(f"{played.table}delete")
    played.tap("#delete")
