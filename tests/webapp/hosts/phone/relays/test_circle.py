"""What the app takes from relays and gives them. `relays.test.mjs` has the page's half."""

import json
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from itertools import count

import pytest

from tests.webapp.family import Device
from tests.webapp.hosts.phone.relays.phones import Relay, SitePhone, sync
from tests.webapp.moving import export, give, held_by
from tests.webapp.phone import Phone
from tests.webapp.week import played
from webapp.book import edits, link
from webapp.book.refusal import Refused
from webapp.hosts.phone.relays import messages
from webapp.hosts.phone.relays.trust import Word, trusted

YEAR = 365 * 86_400
ONE_ROUND = {"Asha": 30, "Bikash": -15, "Chandra": -15}
"""Asha won with 5 maal, and each of the others, unseen, paid her that and 10."""
TWO_ROUNDS = {"Asha": 18, "Bikash": 9, "Chandra": -27}
"""Then Bikash won with 2."""


@pytest.fixture
def relay():
    return Relay()


@pytest.fixture
def new(tmp_path, relay):
    folders = (tmp_path / str(number) for number in count())
    return lambda: SitePhone.in_folder(next(folders), relay)


@pytest.fixture
def keeper(new):
    phone = new().start_evening()
    phone.play_round("Asha", Asha=5)
    return phone


@pytest.fixture
def watcher(new, keeper):
    phone = new().follow(keeper.link())
    sync(keeper, phone)
    return phone


@pytest.fixture
def cousin(new, keeper):
    """A second keeper, whom the first has accepted."""
    phone = new().follow(keeper.link()).take_over()
    keeper.follow(phone.link())
    sync(keeper, phone)
    return phone


def second_round(phone):
    phone.play_round("Bikash", Bikash=2)


def keys_of(phone):
    with closing(sqlite3.connect(phone.app.config["DATABASE"])) as db:
        return [key for (key,) in db.execute("SELECT key FROM relay_keys")] + [phone.exchange()["secret"]]


def test_nothing_leaves_until_the_link_is_shown_beside_what_will(keeper, relay):
    assert (keeper.sync(), keeper.step) == ([], "private")
    keeper.link()
    assert "names, scores and payments go to relays" in keeper.text("#what-leaves")
    keeper.sync()
    assert relay.published


def test_a_site_without_relays_has_no_keys_and_no_mark(new, keeper):
    plain, sent = new(), keeper.link()
    plain.facts["relays"] = False
    plain.follow(sent).take_over()
    assert (link.read(plain.link()).keys, plain.has("#what-leaves"), plain.sync()) == (b"", False, [])
    assert (plain.step, plain.open(plain.table + "relays").status_code) == ("private", 404)


def test_a_watcher_is_told_catches_up_with_the_keeper_off_and_says_nothing(new, keeper, relay):
    watcher = new().follow(keeper.link())
    assert "now asks relays" in watcher.text("#what-leaves")
    second_round(keeper)
    keeper.sync()
    watcher.sync()
    assert watcher.totals() == TWO_ROUNDS
    assert {one["pubkey"] for one in relay.published} == {keeper.public}


def test_a_link_that_a_watcher_forwards_follows_the_keeper_and_admits_nobody(new, keeper, watcher):
    forwarded = watcher.link()
    late = new().follow(forwarded)
    second_round(keeper)
    sync(keeper, late)
    assert late.totals() == TWO_ROUNDS
    keeper.follow(forwarded)
    assert keeper.sync()[0]["filter"]["authors"] == [keeper.public]


def test_accepting_admits_a_phone_for_the_keeper_and_those_who_follow(new, keeper, watcher):
    cousin = new().follow(keeper.link()).take_over()
    second_round(cousin)
    assert cousin.step == "waiting"
    sent = cousin.link()
    sync(cousin, keeper, watcher)
    assert keeper.totals() == watcher.totals() == ONE_ROUND
    keeper.offer(sent)
    assert "comes in by itself" in keeper.text("#admits")
    keeper.tap("#accept")
    cousin.play_round("Chandra", Chandra=0)
    sync(cousin, keeper, watcher)
    assert keeper.totals() == watcher.totals() == {"Asha": 8, "Bikash": -1, "Chandra": -7}
    assert cousin.step == "unknown"


def test_an_outsider_changes_nothing_even_if_a_relay_ignores_the_filter(new, keeper, watcher, relay):
    outsider = new().follow(keeper.link()).take_over()
    empty_handed = outsider.link()
    second_round(outsider)
    outsider.change(f"[data-phone='{keeper.public}'] button")
    outsider.sync()
    outsider.change("#new-link")
    outsider.sync()
    relay.query = lambda wanted: [one for one in relay.events.values() if one["b"] in wanted["#b"]]
    for phone in (keeper, watcher):
        phone.offer(empty_handed)
        assert phone.has("#accept")
        assert (len(phone.sync()), phone.totals(), phone.step) == (1, ONE_ROUND, "unknown")


def test_a_watcher_who_accepts_the_cousins_code_follows_the_cousin_too(new, keeper, watcher):
    cousin = new().follow(keeper.link()).take_over()
    watcher.follow(cousin.link())
    second_round(cousin)
    sync(cousin, watcher, keeper)
    assert (watcher.totals(), keeper.totals()) == (TWO_ROUNDS, ONE_ROUND)
    keeper.follow(watcher.take_over().link())
    cousin.play_round("Chandra", Chandra=0)
    sync(cousin, watcher, keeper)
    assert keeper.totals() == watcher.totals() == TWO_ROUNDS, "to accept the watcher is not to admit all it followed"


def test_a_withdrawn_phone_is_heard_no_more_even_by_one_that_was_off(keeper, watcher, cousin):
    sync(watcher)
    second_round(cousin)
    sync(cousin, keeper)
    keeper.change(f"[data-phone='{cousin.public}'] button")
    cousin.play_round("Chandra", Chandra=0)
    sync(keeper, cousin, watcher)
    assert keeper.totals() == watcher.totals() == TWO_ROUNDS
    assert cousin.step == "waiting"
    keeper.follow(cousin.link())
    sync(keeper, cousin, watcher)
    assert watcher.totals() == cousin.totals() != TWO_ROUNDS


def test_a_withdrawn_phone_cannot_outvote_the_keeper_through_its_friends():
    def says(**words):
        return {phone: Word(abs(version), version > 0, "") for phone, version in words.items()}

    words = {"watcher": says(keeper=1), "keeper": says(cousin=-2), "cousin": says(friend=1, keeper=-9)}
    words["friend"] = says(cousin=9, keeper=-9)
    assert trusted(words, "watcher") == ["watcher", "keeper"]
    words["keeper"] = says(cousin=1)
    assert trusted(words, "watcher") == ["watcher", "keeper", "cousin", "friend"]
    words["keeper"] = says(cousin=1, friend=1, uncle=1)
    words |= {"cousin": says(uncle=-1), "friend": {}}
    assert trusted(words, "watcher") == ["watcher", "keeper", "cousin", "friend"]


def test_a_new_link_shuts_the_old_one_out(keeper, watcher, cousin, relay):
    old, (plan,) = keeper.link(), keeper.sync()
    keeper.open(keeper.table + "relays")
    tap = keeper.form("#new-link")
    keeper.send(tap), keeper.send(tap)
    second_round(keeper)
    cousin.play_round("Chandra", Chandra=0)
    keeper.follow(old)
    relay.published.clear()
    sync(keeper, cousin, watcher)
    (told,) = [messages.read(one["text"]) for one in relay.published if one["b"] == plan["topic"]]
    assert told.closed == [plan["topic"]]
    assert (watcher.totals(), watcher.step, cousin.step) == (ONE_ROUND, "shut_out", "shut_out")
    assert "ask for the new link" in watcher.text("#in-step")
    assert link.read(cousin.link()).keys == b""

    for phone in (watcher, cousin):
        phone.follow(keeper.link())
    sync(cousin, keeper, watcher)
    assert keeper.totals() == watcher.totals() == cousin.totals() == {"Asha": 8, "Bikash": -1, "Chandra": -7}


def test_stopping_tells_the_watchers_and_then_nothing_goes_or_comes(keeper, watcher, relay):
    keeper.change("#stop")
    second_round(keeper)
    sync(keeper, watcher)
    assert (keeper.sync(), keeper.step, link.read(keeper.link()).keys) == ([], "stopped", b"")
    assert (watcher.totals(), watcher.step) == (ONE_ROUND, "left")
    watcher.change("#stop")
    keeper.change("#resume")
    sync(keeper, watcher)
    assert (watcher.totals(), watcher.sync()) == (ONE_ROUND, [])
    watcher.change("#resume")
    watcher.sync()
    assert (watcher.totals(), watcher.step) == (TWO_ROUNDS, "unknown")


def test_a_restored_phone_asks_before_it_shares_again(keeper, watcher):
    keeper.open("/backup")
    backup = keeper.one("a[href*='/storage/backups/']")["href"]
    second_round(keeper)
    keeper.sync()
    keeper.open(backup)
    keeper.tap("#restore")
    assert (keeper.sync(), keeper.totals(), keeper.step) == ([], ONE_ROUND, "restored")
    assert link.read(keeper.link()).keys == b""
    keeper.play_round("Chandra", Chandra=0)
    keeper.change("#resume")
    sync(keeper, watcher)
    assert keeper.totals() == watcher.totals() == {"Asha": 8, "Bikash": -1, "Chandra": -7}


def test_no_export_and_no_page_of_a_laptop_holds_a_key(app, keeper):
    sent, keys = keeper.link(), keys_of(keeper)
    names = ("evening.json", "evening.csv", "book.json", "book.csv", "book.txt")
    files = [export(keeper, name).decode() for name in names] + [keeper.client.get("/backup.json").text]
    assert keys[0] in link.read(sent).keys.hex()
    assert link.read(files[4]).keys == b""

    laptop = Phone.on_app(app)
    SitePhone.offer(laptop, sent)
    table = laptop.url
    laptop.open(table + "links")
    (watching,) = {one for one in re.findall(r"/t/[\w-]+/", str(laptop.page)) if one != table}
    for page in ("", "send", "book", "browser"):
        files.append(laptop.open(watching + page).raise_for_status().text)
        assert not link.is_in(files[-1]) or link.read(files[-1]).keys == b""
    assert [key for key in keys if any(key in text for text in files)] == []


def test_the_mark_says_whether_and_since_when(keeper, watcher):
    (plan,) = watcher.sync()
    since = datetime.now().replace(hour=7, minute=5).timestamp() * 1000
    for is_in_step, text in [(True, "In step since 07:05"), (False, "Not in step since 07:05"), (None, "Catching up…")]:
        watcher.facts["steps"] = {str(plan["book"]): (is_in_step, since)}
        watcher.open(watcher.table)
        assert watcher.text("#in-step") == text


def test_a_phone_is_not_in_step_with_an_empty_relay_or_with_part_of_the_book(new, keeper, relay):
    watcher = new().follow(keeper.link())
    assert not watcher.sync()[0]["isWhole"]
    keeper.sync()
    assert watcher.sync()[0]["isWhole"]
    device = held_by(keeper)
    device.play("Bikash"), device.play("Bikash")
    keeper.add(list(device.book.changes.values())[-1:])
    sync(keeper, watcher)
    assert not watcher.sync()[0]["isWhole"]


def test_any_phone_refills_a_relay_that_forgot(new, keeper, watcher, relay):
    sent = keeper.link()
    second_round(keeper)
    sync(keeper, watcher)
    relay.events.clear()
    watcher.sync()
    late = new().follow(sent)
    late.sync()
    assert late.totals() == TWO_ROUNDS


def test_old_events_take_nothing_back(keeper, watcher, relay):
    old = dict(relay.events)
    second_round(keeper)
    keeper.change("#stop"), keeper.sync(), keeper.change("#resume")
    sync(keeper, watcher)
    newest, relay.events = dict(relay.events), old
    watcher.sync()
    assert (watcher.totals(), watcher.step, relay.events) == (TWO_ROUNDS, "unknown", newest)


@pytest.mark.parametrize("clocks", [(0, 0, 0), (-600, -YEAR, 0), (40_000, -40_000)])
def test_timestamps_rise_whatever_the_clock_does(keeper, watcher, clocks):
    for keeper.clock in clocks:
        second_round(keeper)
        sync(keeper, watcher)
        assert watcher.totals() == keeper.totals()


@pytest.mark.parametrize("clock", [YEAR, -60 * YEAR])
def test_what_relays_refused_for_its_date_goes_once_the_clock_is_mended(new, keeper, clock):
    watcher = new().follow(keeper.link())
    second_round(keeper)
    for keeper.clock, totals in [(clock, ONE_ROUND), (0, TWO_ROUNDS)]:
        sync(keeper, watcher)
        assert watcher.totals() == totals


@pytest.mark.parametrize(
    "text",
    [
        *("", "[]", "[" * 30_000, '{"v":1}', '{"v":1,"packet":7}', '{"v":1,"packet":"AAAA"}', '{"v":2,"packet":""}'),
        json.dumps({"v": 1, "serial": 9, "phones": {"x": [1, True, ""]}, "closed": [], "stopped": False}),
        json.dumps({"v": 1, "serial": "9", "phones": {}, "closed": [], "stopped": False}),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_no_message_is_refused(text):
    with pytest.raises((ValueError, Refused)):
        messages.read(text)


def test_an_event_that_cannot_be_taken_is_named_and_holds_up_no_other(keeper, watcher, relay):
    (plan,) = keeper.sync()
    last = list(keeper.book.changes.values())[-1]
    texts = ['{"v":2}', messages.of_changes([replace(last, text="null")])]
    bad = [keeper.sealed(plan, f"slot {place}", int(time.time()), text) for place, text in enumerate(texts)]
    second_round(keeper)
    keeper.sync()
    for event in bad:
        relay.publish(event)
    watcher.sync()
    assert (watcher.totals(), watcher.refused) == (TWO_ROUNDS, [one["id"] for one in bad])


def test_a_round_is_one_event_and_what_arrives_is_not_sent_back(keeper, cousin, relay):
    relay.published.clear()
    second_round(cousin)
    sync(cousin, keeper)
    assert [one["pubkey"] for one in relay.published] == [cousin.public]


def test_a_book_too_long_for_its_link_arrives_whole_in_events_that_relays_admit(new, relay, monkeypatch):
    device = Device()
    device.book = played(evenings=3, rounds=20, photographed=True)
    keeper = give(new(), device)
    watcher = new().follow(keeper.link())
    assert watcher.book.lacks_part
    monkeypatch.setattr(messages, "MOST_TEXT", 2_000)
    sync(keeper, watcher)
    assert watcher.book.changes == device.book.changes
    assert max(len(one["text"]) for one in relay.published) <= 2_000


def test_a_deletion_travels_and_a_removed_book_leaves_no_key(keeper, watcher):
    device = held_by(keeper)
    device.start()
    device.do(edits.delete_evening, device.evening.id)
    keeper.add(device.book.changes.values())
    sync(keeper, watcher)
    assert watcher.book.changes == device.book.changes
    watcher.open(watcher.table + "book/remove")
    watcher.tap("main form")
    assert (watcher.sync(), keys_of(watcher)[:-1]) == ([], [])
