"""Backups as players meet them, a damaged score file, a full disk, a killed server, and the limits."""

import errno
import shutil
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest
from flask import Request
from typer.testing import CliRunner

from marriage.cli import app as command_line
from tests.webapp import moving
from tests.webapp.entry.stored import change_book, stored_table
from tests.webapp.family import Device
from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess
from tests.webapp.scripted import ScriptedReader
from webapp import create_app
from webapp.book import edits
from webapp.exchange import files
from webapp.store import database, limits
from webapp.web import upkeep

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


def zero(path, page=None):
    """By default, the first of the books."""
    if page is None:
        with closing(sqlite3.connect(path)) as db:
            (page,) = db.execute("SELECT rootpage - 1 FROM sqlite_master WHERE name = 'books'").fetchone()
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


def test_whichever_page_is_zeroed_it_is_noticed_and_the_scores_come_back(played, tmp_path):
    path = tmp_path / database.FILE_NAME
    sound = path.read_bytes()
    for page in range(len(sound) // PAGE):
        path.write_bytes(sound)
        zero(path, page)
        (keeper := upkeep.Upkeep(path, laptop=True)).open()
        assert keeper.damaged, page
    assert restore(tmp_path, str(keeper.last_sound_backup()[0].number)).exit_code == 0
    assert played.totals() == ONE_ROUND


def test_damage_in_the_middle_of_play_is_named_and_play_goes_on_after_the_restore(app, played, tmp_path):
    photo = photo_of_first_hand(played).content
    old_form = played.form("#confirm")
    zero(tmp_path / database.FILE_NAME)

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


@pytest.mark.parametrize("left", [None, b"", b"not a database" * 100], ids=["missing", "empty", "overwritten"])
def test_a_lost_file_is_not_taken_for_a_fresh_start(played, tmp_path, left):
    path = tmp_path / database.FILE_NAME
    path.unlink() if left is None else path.write_bytes(left)
    app = create_app(tmp_path, ScriptedReader())
    offered(laptop(app)).tap("#restore")

    same_phone = Phone.on_app(app)
    same_phone.client.cookies, same_phone.table = played.client.cookies, played.table
    same_phone.open("/")
    assert same_phone.has("#go-on")
    assert same_phone.totals() == ONE_ROUND
    same_phone.tap("#start")
    same_phone.open_hand("Asha")
    same_phone.tap("#confirm")


def test_with_no_backup_the_file_can_be_set_aside(played, tmp_path):
    shutil.rmtree(tmp_path / "backups")
    zero(tmp_path / database.FILE_NAME)
    damaged = (tmp_path / database.FILE_NAME).read_bytes()
    owner = offered(laptop(create_app(tmp_path)))
    owner.tap("#empty")
    assert owner.start_evening().totals() == dict.fromkeys(ONE_ROUND, 0)
    assert [path.read_bytes() for path in tmp_path.glob("backups/replaced-*.sqlite3")] == [damaged]


def test_a_damaged_backup_is_passed_over(app, played, tmp_path):
    newest, second, *_ = app.extensions["upkeep"].backups.newest_first()
    for path in (newest.path, tmp_path / database.FILE_NAME):
        zero(path)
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

    for maal in range(3):  # more backups than are kept of one minute
        owner.play_round(Asha=maal)
    owner.open("/backup")
    owner.tap("#backups a:-soup-contains('before a restore')")
    owner.tap("#restore")
    assert photo_of_first_hand(later).content.startswith(b"\xff\xd8")


def test_what_is_deleted_leaves_the_score_file_at_once_and_the_backups_on_request(app, tmp_path):
    def holders(content):
        return {path.parent.name for path in tmp_path.rglob("*") if path.is_file() and content in path.read_bytes()}

    phone = Phone.on_app(app).start_evening(["Asha", "Zebedee"])
    phone.start_round()
    phone.upload("Asha", "marriage")
    pixels = photo_of_first_hand(phone).content[-900:-860]
    assert holders(pixels) == {"photos"}
    phone.open(f"{phone.table}delete")
    assert "backups for 30 days or more" in phone.text()
    phone.tap("#delete")
    assert (holders(pixels), holders(b"Zebedee")) == (set(), {"backups"})

    owner = laptop(app)
    owner.open("/backup")
    owner.tap("#space")
    owner.tap("#forget")
    assert holders(b"Zebedee") == set()


def test_photos_can_go_while_their_cards_stay(app, played, tmp_path):
    photo_of_first_hand(played)
    cards = played.text(".melds")
    guest, owner = Phone.on_app(app), laptop(app)
    guest.open(f"{played.table}photos")
    assert (guest.text("#used").split(",")[0], guest.has("#delete")) == ("1 photo", False)
    guest.open(played.table)
    assert guest.client.post(f"{played.table}photos/delete", data=guest.form("#start").data).status_code == 403

    owner.open("/storage/")
    owner.tap("#photos a")
    owner.tap("#delete")
    assert owner.text("#used").startswith("0 photos")
    assert list(tmp_path.glob("photos/*")) == []
    assert "photo has been deleted" in photo_of_first_hand(played).text
    assert (played.text(".melds"), played.totals()) == (cards, ONE_ROUND)


def test_a_restore_gives_each_book_a_new_device(app, phone, tmp_path):
    before = stored_table(app, phone).kept
    assert restore(tmp_path, restore(tmp_path).stdout.split()[-1]).exit_code == 0
    after = stored_table(app, phone).kept
    assert (after.device != before.device, after.revision != before.revision) == (True, True)
    phone.play_round(Asha=5)
    assert (phone.totals(), stored_table(app, phone).book.lacks_part) == (ONE_ROUND, False)


@pytest.mark.parametrize("days", [365, -365])
def test_starting_and_playing_once_with_the_clock_a_year_out_deletes_no_backup(played, tmp_path, monkeypatch, days):
    class WrongClock(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=days)

    before = set(tmp_path.glob("backups/*"))
    monkeypatch.setattr(upkeep, "datetime", WrongClock)
    Phone.on_app(create_app(tmp_path)).start_evening().play_round(Asha=1)
    assert before < set(tmp_path.glob("backups/*"))


def test_a_book_whose_evenings_are_all_deleted_is_listed_and_can_be_removed(app, phone):
    owner = laptop(app)
    owner.open("/storage/")
    owner.tap("#books a")
    assert owner.has("#delete")
    change_book(app, phone, edits.delete_evening, stored_table(app, phone).uid)
    owner.open("/storage/")
    form = owner.form("#books form")
    assert [owner.send(form).status_code for _ in range(2)] == [200, 200]
    assert not owner.has("#books")


def test_only_the_owner_reaches_the_backups(app, phone):
    token = phone.form("#start").data
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("storage.")]
    paths = [
        (
            "POST" if "POST" in rule.methods else "GET",
            rule.rule.replace("<id:number>", "1").replace("<id:book_id>", "1"),
        )
        for rule in rules
    ]
    assert {phone.client.request(method, path, data=token).status_code for method, path in paths} == {403}


def test_the_command_lists_and_restores_while_the_server_runs(played, tmp_path):
    assert "not damaged" in restore(tmp_path, "--empty").stderr
    assert "no backup 9999" in restore(tmp_path, "9999").stderr
    zero(tmp_path / database.FILE_NAME)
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

    played.open("/new")
    assert played.attempt("main form", player=["A", "B"]).status_code == 422
    assert "1 evenings are stored, which is the limit" in played.refusal
    (cousin := Device()).start()
    assert moving.offer(played, files.of_book(cousin.book)).status_code == 422


def test_a_full_disk_is_named_loses_nothing_and_the_same_form_works_later(phone, monkeypatch):
    phone.play_round(Asha=5)
    totals = phone.totals()
    phone.start_round()
    upload = phone.upload_form("Asha", "marriage")
    connect = database.connect

    def without_room_to_grow(path):
        db = connect(path)
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the size that the file has
        return db

    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", without_room_to_grow)
        assert phone.send(upload).status_code == 507
        assert "disk is full" in phone.refusal
        assert phone.totals() == totals
        phone.open(phone.round)
        assert phone.has("[data-player=Asha][data-progress=missing]")
    assert phone.send(upload).status_code == 200


def test_no_room_for_an_upload_is_named_too(phone, monkeypatch):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    phone.start_round()
    monkeypatch.setattr(Request, "_get_file_stream", no_room)
    assert phone.send(phone.upload_form("Asha", "marriage")).status_code == 507


def test_kill_9_in_the_middle_of_play_loses_no_acknowledged_round(tmp_path):
    acknowledged, enough = [], threading.Event()

    def play(phone):
        with suppress(httpx.TransportError):
            while True:
                phone.play_round(Asha=0)
                acknowledged.append(phone.url)
                if len(acknowledged) == 3:
                    enough.set()

    with ServerProcess(tmp_path) as server, ThreadPoolExecutor(1) as pool:
        phone = Phone.on_server(server.url).start_evening()
        playing = pool.submit(play, phone)
        playing.add_done_callback(lambda _: enough.set())
        enough.wait()
        server.kill()
        playing.result()
        server.start()
        # One more may have been saved without its answer getting out.
        assert phone.totals()["Asha"] in (20 * len(acknowledged), 20 * len(acknowledged) + 20)
        assert len(acknowledged) >= 3


def test_too_old_an_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(database.StorageError, match=r"Install one that has 3\.33 or later"):
        create_app(tmp_path)


def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path):
    path = tmp_path / database.FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {database.SCHEMA_VERSION + 1}")
    for content, cause in ((path.read_bytes(), "newer"), (b"not a database" * 100, "cannot be opened")):
        path.write_bytes(content)
        with pytest.raises(database.StorageError, match=f"{database.FILE_NAME}: .*{cause}"):
            create_app(tmp_path)
        assert path.read_bytes() == content
