"""Double taps, two phones, a full disk, a killed server, and files from other versions."""

import errno
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
from flask import Request

from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess
from webapp import create_app
from webapp.store import database

FIXTURES = Path(__file__).parent / "fixtures"


def send_twice(phone, form):
    assert [phone.send(form).status_code for _ in range(2)] == [200, 200]


def test_every_step_of_a_round_can_be_sent_twice(app):
    phone = Phone.on_app(app)
    phone.open("/new")
    send_twice(phone, phone.form("main form", player=["Asha", "Bikash"]))
    phone.table = phone.url
    send_twice(phone, phone.form("#start"))
    send_twice(phone, phone.tiplu_form("7H"))
    for step in ("[data-wins]", "[aria-label='One more foul for Bikash']"):
        send_twice(phone, phone.form(step))
    send_twice(phone, phone.form("[data-player=Bikash] button[value=unseen]"))
    send_twice(phone, phone.upload_form("Asha", "marriage"))
    phone.tap("a[href$='add/card']")
    send_twice(phone, phone.form("button[value='7D']"))
    phone.tap("#skip")
    send_twice(phone, phone.form("#confirm"))
    send_twice(phone, phone.form("#score"))

    assert phone.totals() == {"Asha": 15 + 10 + 15, "Bikash": -40}
    phone.open("/")
    assert len(phone.page.select("#evenings li")) == 1


def test_many_phones_scoring_at_once_record_one_round(app, phone):
    phone.start_round(None)
    phone.type_maal("Asha", 0)
    phone.set_status("Bikash", "unseen")
    phone.set_status("Chandra", "unseen")
    phones = [Phone.on_app(app).join(phone) for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda one: one.tap("#score"), phones))
    assert phone.totals()["Asha"] == 20


def test_the_second_phone_to_edit_a_hand_is_told(phone, other):
    phone.start_round()
    phone.upload("Bikash", "doubtful")
    other.open(phone.url)
    phone.tap(".doubt button[value='8H']")

    assert other.attempt(".doubt button[value='9H']").status_code == 409
    assert "has just made a change. Round 1: Bikash's 9♥" in other.refusal
    other.open()
    assert other.has(".melds [data-card='8H']")


def test_the_second_photo_of_one_hand_does_not_replace_the_first_in_silence(phone, other):
    phone.start_round()
    other.open(phone.round)
    phone.upload("Asha", "marriage")
    assert other.send(other.upload_form("Asha", "alter")).status_code == 409


def test_two_phones_enter_different_hands_without_disturbing_each_other(phone, other):
    phone.start_round()
    other.open(phone.round)
    before = other.client.get(f"{phone.table}pulse").text
    phone.upload("Asha", "marriage")
    assert other.client.get(f"{phone.table}pulse").text != before
    other.upload("Bikash", "alter")
    phone.tap("#confirm")
    other.tap("#confirm")
    assert len(other.page.select("[data-progress=ready]")) == 2


def test_the_second_phone_to_name_a_winner_or_change_the_rules_is_told(phone, other):
    phone.start_round(winner=None)
    other.open(phone.round)
    phone.set_winner("Asha")
    assert other.send(other.winner_form("Bikash")).status_code == 409

    phone.open(f"{phone.table}rules")
    other.open(phone.url)
    send_twice(phone, phone.form("main form", rate="5"))
    assert other.attempt("main form", seen_fee="4").status_code == 409
    other.open()
    assert (other.one("[name=rate]")["value"], other.one("#rule-seen_fee")["value"]) == ("5", "3")


def test_a_hand_cannot_slip_into_a_round_that_is_already_scored(phone, other):
    phone.start_round(None)
    other.open(phone.round)
    other.open_hand("Bikash")
    phone.play_round(Asha=0)
    assert other.attempt("#number", maal="50").status_code == 409
    assert "already been scored" in other.refusal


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


def test_every_earlier_schema_version_has_a_fixture():
    assert all((FIXTURES / f"schema_{version}.sql").exists() for version in range(1, database.SCHEMA_VERSION))


def test_a_file_from_schema_1_opens_and_can_be_played_on(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as db:
        db.executescript((FIXTURES / "schema_1.sql").read_text(encoding="utf-8"))
    host = Phone.on_app(create_app(tmp_path), "127.0.0.1", "localhost")
    host.open("/")
    host.tap("#evenings a")
    host.table = host.url
    assert host.totals() == {"Asha": 24, "Bikash": 17, "चन्द्र": -41}
    assert [tag.text for tag in host.page.select("#rounds .tag")] == ["Removed", "Edited", "New rules"]

    host.tap("#start")
    host.open_hand("Bikash")
    assert len(host.page.select(".doubt")) == 2
    assert host.client.get(host.one(".photo image")["href"]).content.startswith(b"\xff\xd8")
    host.tap(".doubt button")
    host.tap("#confirm")


def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path):
    path = tmp_path / database.FILE_NAME
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {database.SCHEMA_VERSION + 1}")
    for content, cause in ((path.read_bytes(), "newer"), (b"not a database" * 100, "cannot be opened")):
        path.write_bytes(content)
        with pytest.raises(database.StorageError, match=f"{database.FILE_NAME}: .*{cause}"):
            create_app(tmp_path)
        assert path.read_bytes() == content
