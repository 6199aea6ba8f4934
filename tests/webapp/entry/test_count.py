"""Count my hand."""

import sqlite3
from contextlib import closing

import pytest

from tests.webapp import scripted
from tests.webapp.phone import Phone
from vision.options import ReadOptions
from webapp.store import drafts


@pytest.fixture
def alone(app):
    return begin(Phone.on_app(app, "192.0.2.9"))


def begin(phone):
    phone.open("/")
    phone.tap("a:-soup-contains('Count my hand')")
    return phone


def send(phone, hand):
    gallery = phone.page.select("input[accept*=image]")[-1]
    assert not gallery.has_attr("capture")
    phone.tap(f"#{gallery.find_parent('form')['id']}", photo=("hand.jpg", scripted.photo(hand)))


def read(phone):
    return sorted(card["data-card"] for card in phone.page.select("[data-hand] [data-card]"))


def stored(app):
    with closing(sqlite3.connect(app.config["DATABASE"])) as db:
        return [line for line in db.iterdump() if line.startswith("INSERT")]


def test_a_photo_is_listed_card_by_card_and_a_tiplu_then_explains_its_maal(alone):
    assert (alone.has("[data-hand]"), read(alone)) == (True, [])
    send(alone, "half seen")
    assert read(alone) == sorted(scripted.HANDS["half seen"].split()[:-1])
    send(alone, "marriage")
    assert read(alone) == sorted(scripted.HANDS["marriage"].split())
    alone.tap(".tiplu button[value='7H']")
    assert alone.text("#maal") == "Marriage × 1 (6♥ 7♥ 8♥) 10 Maal 10"
    assert alone.text("#verdict") == "Valid show, 10 maal"
    assert read(begin(alone)) == []


def test_a_photo_of_about_21_cards_is_read_as_a_whole_hand(app, alone, monkeypatch):
    host, asked = app.extensions["host"], []
    reading = host.read_photo
    monkeypatch.setattr(host, "read_photo", lambda *given: asked.append(given[2]) or reading(*given))
    send(alone, "two short")
    alone.tap(".tiplu button[value='7H']")
    assert asked == [ReadOptions(sizes=(21,))]
    assert alone.has("#short")


def test_taps_a_tunnela_and_other_rules_give_the_maal(alone):
    alone.tap("a[href$='/tap']")
    alone.tap("button[value='7H']")
    alone.tap("main form", **{"8H": "2", "7D": "1"})
    alone.tap("a[href$='add/tunnela']")
    alone.tap("button[value='9S']")
    assert alone.text(".worth") == "Maal 15"
    alone.tap("#own-rules")
    alone.tap("main form", preset="simple")
    assert alone.text(".worth") == "Maal 9"
    assert "Simple" in begin(alone).text("#own-rules")


def test_cards_are_corrected_and_a_request_sent_twice_acts_once(alone):
    send(alone, "three doubts")
    alone.tap(".tiplu button[value='7H']")
    alone.tap(".doubt button[value='7C']")
    alone.tap("a[href$='add/card']")
    form = alone.form("button[value='7H']")
    alone.send(form)
    alone.send(form)
    alone.tap("#skip")
    assert (read(alone), alone.text(".worth")) == (["6H", "7C", "7H", "8H"], "Maal 10")


def test_in_mid_round_it_takes_the_evenings_rules_and_leaves_no_trace_there(app):
    phone = Phone.on_app(app).start_evening(marriage="15")
    phone.start_round()
    before = [line for line in stored(app) if "sequence" not in line]
    send(begin(phone), "marriage")
    phone.tap(".tiplu button[value='7H']")
    assert phone.text(".worth") == "Maal 15"
    assert [line for line in stored(app) if not any(own in line for own in ("'count'", "photos", "sequence"))] == before


def test_no_other_phone_can_see_it_not_even_the_laptop(app, alone):
    send(alone, "marriage")
    photo = alone.one(".photo image")["href"]
    assert alone.client.get(photo).content.startswith(b"\xff\xd8")
    for other in (Phone.on_app(app), Phone.on_app(app, "127.0.0.1", "localhost")):
        other.open(alone.url)
        assert (read(other), other.client.get(photo).status_code) == ([], 404)
        assert "no longer kept" in other.text()


def test_only_each_phones_latest_photo_is_kept_and_only_for_so_many_phones(app, alone, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_COUNTS", 2)

    def photos():
        return len(app.extensions["photos"].names())

    send(alone, "marriage")
    send(alone, "alter")
    send(begin(alone), "tunnela")
    assert photos() == 1
    for _ in range(2):
        send(begin(Phone.on_app(app)), "alter")
    assert photos() == 2
