"""The family's link, below the browser."""

import random
import textwrap
import zlib
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import count
from urllib.parse import quote

import pytest

from tests.webapp.family import Device
from tests.webapp.moving import export, give, held_by, moved, offer
from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from tests.webapp.week import muddled, played
from webapp import create_app
from webapp.app import build_app
from webapp.book import coding, edits, link, packet, statements
from webapp.book.changes import Change, upgraded_id
from webapp.book.link import Link, Row, Standings
from webapp.book.refusal import Refused
from webapp.exchange import family_link
from webapp.hosts.phone.facts import ENVIRON_KEY, Facts
from webapp.hosts.phone.host import PhoneHost

SITE = "https://thapa-family.github.io/marriage-scorer/"
KEYS = random.Random(0).randbytes(49)


@pytest.fixture
def new(tmp_path, monkeypatch):
    """A phone host, with as many keys in its links as a site with relays has."""
    monkeypatch.setattr(PhoneHost, "link_keys", lambda *_: KEYS)
    folders = (tmp_path / str(number) for number in count())

    def make(book=None, language="en", **facts):
        app = build_app(next(folders), PhoneHost())
        inner = app.wsgi_app
        app.wsgi_app = lambda environ, start: inner(environ | {ENVIRON_KEY: Facts(site=SITE, **facts)}, start)
        phone = Phone.on_app(app, language=language)
        return give(phone, holding(book)) if book else phone

    return make


@pytest.fixture(scope="module")
def week():
    return played()


@pytest.fixture
def asha():
    device = Device("Asha")
    device.start()
    device.play("Asha", Asha=5, Bikash=2)
    return device


def holding(book):
    device = Device()
    device.book = book
    return device


def send(phone):
    phone.open(phone.table)
    phone.tap("#send")
    message, address = phone.one("#message").text, phone.one("[data-link]")["data-link"]
    assert message.endswith(f"\n{address}")
    assert len(message.encode("utf-16-le")) <= 2 * 2_000
    assert len(phone.one("#qr")["data-qr"].encode()) <= 1_000
    return address


def paste(phone, text):
    phone.open("/")
    phone.tap("#paste")
    phone.tap("#pasted", link=text)
    phone.table = phone.url if phone.has("#totals") else getattr(phone, "table", None)
    return phone


def test_an_evening_fits_the_qr_code_and_a_week_fits_the_message(new, week):
    assert len(address := send(phone := new(played(1, 30)))) <= 900
    assert phone.one("#qr")["data-qr"] == address

    send(phone := new(week))
    assert not phone.has("#too-long")
    watcher = paste(new(), phone.one("#message").text)
    assert held_by(watcher).book.changes == week.changes


def test_a_book_that_does_not_fit_goes_as_its_newest_evenings_and_a_file(new):
    book = played(4, 8, photographed=True)
    watcher = paste(new(), send(keeper := new(book)))
    got = [one.id for one in held_by(watcher).book.evenings]
    assert 0 < len(got) < 4
    assert got == [one.id for one in book.evenings[-len(got) :]]
    assert f"room for {len(got)} evening" in keeper.text("#too-long")
    assert "…" not in keeper.text("#message")
    watcher.open(watcher.table + "book")
    assert watcher.has("#partial")
    assert not watcher.has("[data-payer]")
    assert link.read(send(watcher)).standings.currencies == []

    file = keeper.client.get(keeper.one("[data-send-file]")["href"])
    assert file.headers["Content-Type"].startswith("text/plain")
    assert link.read(file.text).keys == b""
    offer(watcher, file.text.replace("\n", "\r\n").encode("utf-16"), "book.txt")
    assert held_by(watcher).book.changes == book.changes
    assert watcher.has("#keep")


def test_an_evening_too_long_for_a_link_gives_its_standings_and_changes_nothing(new):
    book = played(1, 45, photographed=True)
    watcher = paste(new(), send(new(book)))
    points = {book.people[key].name: won for key, won in book.evenings[0].points.items()}
    assert watcher.points("#sight") == points
    assert watcher.has("#import")
    assert KEYS.hex() not in watcher.url
    watcher.open("/")
    assert not watcher.has("#evenings")


def test_a_huge_family_with_long_names_still_fits(new):
    rng, device = random.Random(1), Device()
    for _ in range(3):
        names = ["".join(rng.choices("कखगघचछजझटठडढतथदधनपफबभमयरलव", k=30)) for _ in range(20)]
        device.start(" ".join(names[:5]))
        device.play(names[0])
        for name in names[5:]:
            device.do(edits.person_named, name)
            device.start(f"{names[0]} {name}")
            device.play(name)
    assert link.read(send(new(device.book, language="ne"))).standings.rows


def test_a_watcher_sees_whose_standings_they_are_and_changes_nothing_until_they_take_over(new, asha):
    keeper = new(asha.book)
    start = keeper.form("#start").action.removeprefix(keeper.table)
    send(keeper)
    keeper.tap(f"#who [value='{asha.id('Asha')}']")
    standings = link.read(address := send(keeper)).standings
    assert standings.rows == [Row("Asha", 21, [21]), Row("Bikash", -4, [-4]), Row("Chandra", -17, [-17])]

    watcher = paste(new(), address)
    assert watcher.points("#totals") == {"Asha": 21, "Bikash": -4, "Chandra": -17}
    assert watcher.text("#as-of").endswith("from Asha")
    assert not watcher.has("#start")
    assert watcher.send(replace(watcher.form("#keep"), action=watcher.table + start)).status_code == 403
    watcher.tap(f"#who [value='{asha.id('Chandra')}']")
    assert watcher.text().startswith("Chandra: You owe Rs 17")
    assert link.read(send(watcher)).standings == standings

    watcher.open(watcher.table)
    watcher.tap("#keep")
    watcher.play_round("Bikash", Bikash=0)
    paste(keeper, send(watcher))
    assert "From Chandra" in keeper.text("#arrived")
    assert moved(keeper) == {"Bikash": "+Rs 20", "Asha": "−Rs 10", "Chandra": "−Rs 10"}
    assert held_by(keeper).balances() == asha.balances()
    keeper.tap("#accept")
    assert keeper.totals() == watcher.totals() == {"Asha": 11, "Bikash": 16, "Chandra": -27}


def test_a_forwarded_link_changes_nobodys_phone_until_they_accept(new, asha):
    address = send(keeper := new(asha.book))
    watcher, outsider = paste(new(), address), paste(new(), address)
    outsider.tap("#keep")
    outsider.play_round("Chandra", Chandra=40)
    for phone in (keeper, watcher):
        paste(phone, send(outsider))
        assert "not kept score in this book" in phone.text("#arrived")
        assert held_by(phone).book.changes == asha.book.changes

    watcher.tap("#accept")
    outsider.play_round("Chandra", Chandra=1)
    assert paste(watcher, send(outsider)).has("#keep")
    assert watcher.totals() == outsider.totals()


def test_a_watcher_who_starts_an_evening_is_offered_the_book(new, asha):
    cousin = paste(new(), send(new(asha.book)))
    cousin.open("/new")
    cousin.tap("#keep")
    assert not cousin.has("#keep")
    cousin.tap("main form")
    cousin.table = cousin.url
    assert len(held_by(cousin).book.evenings) == 2


def test_a_link_opens_at_its_own_table_unless_it_is_old_news(new, asha):
    first = asha.evening
    asha.start("Dipa Elina")
    address = family_link.Maker(SITE, asha.book, first, 0, "", b"").whole()
    assert set(paste(watcher := new(), address).points("#totals")) == {"Asha", "Bikash", "Chandra"}
    assert set(paste(watcher, address).points("#totals")) == {"Dipa", "Elina"}


def test_a_sound_link_with_nonsense_in_it_is_refused_whole_or_shown(new):
    sound, phone, refused = played(2, 3), new(), 0
    for seed in range(12):
        phone.open("/")
        before = phone.text()
        address = link.fragment(Link(Standings(0, "", "", [], []), b"", packet.pack(muddled(sound, seed))))
        phone.tap("#paste")
        assert phone.attempt("#pasted", link=address).status_code < 500
        if phone.refusal:
            phone.open("/")
            assert phone.text() == before
            refused += 1
        else:
            table = phone.url
            for page in ("book", "settle", "send"):
                assert phone.open(table + page).status_code == 200
            phone = new()
    assert 0 < refused < 12


def test_links_opened_twice_late_or_out_of_order_do_no_harm(new, asha):
    def made(at, sender):
        return family_link.Maker(SITE, asha.book, asha.evening, at, sender, b"").whole()

    first = made(29_000_000, "Early")
    asha.play("Bikash")
    second, watcher = made(29_000_100, "Late"), new()
    for address in (second, first, second, first):
        paste(watcher, address)
        assert held_by(watcher).book.changes == asha.book.changes
        assert watcher.text("#as-of").endswith("from Late")
    watcher.open("/")
    assert len(watcher.page.select("#evenings li")) == 1


def test_a_link_is_found_as_chat_apps_hand_it_over_and_a_spoilt_one_is_refused_with_its_cause(new, asha):
    address, phone = send(new(asha.book)), new()
    middle = len(address) // 2
    for text, cause in (
        (address[:-1], "cut short"),
        (address[:middle] + "…", "cut short"),
        (f"{address[:-9]} Read more of this message", "cut short"),
        (address[:middle] + "AB"[address[middle] == "A"] + address[middle + 1 :], "altered"),
        (address[:-1] + "B", "altered"),
        (SITE, "no family link"),
        (f"{SITE}#/t/abcdef/", "Ask for the link"),
    ):
        assert cause in paste(phone, text).refusal
    phone.open("/")
    assert not phone.has("#evenings")
    for text in (
        f"[21/10, 20:15] Asha: <{address}>.",
        f"https://l.example/?u={quote(address, safe='')}&h=x",
        f"{address}\r\nहेर",
        "\r\n> ".join(textwrap.wrap(address, 72)) + "\nSent from my phone",
    ):
        assert paste(phone, text).has("#totals")


def test_any_standings_are_read_as_text_or_refused():
    sound = Standings(5, "<b>{who}", 'a"b', ["रु", "$"], [Row("=1+1", None, [Decimal("-0.25"), Decimal(0)])])
    assert link.read(link.fragment(Link(sound, KEYS, b"packet", 7))) == (sound, KEYS, b"packet", 7)
    rng, read = random.Random(0), 0
    for _ in range(2_000):
        pieces = rng.choices(["\t", "\t", "\n", "5", "-", "NaN", "9" * 12, "\u202e", "x"], k=rng.randrange(9))
        shown = zlib.compress(("1\ta\t" * rng.randrange(2) + "".join(pieces)).encode())
        body = (len(shown).to_bytes(2) + shown + bytes(3))[: rng.choice([None, None, rng.randrange(20)])]
        with suppress(Refused):
            standings = link.read(link.MARK + link._spelt(coding.framed(link.VERSION, body))).standings
            assert link.read(link.fragment(Link(standings))).standings == standings
            read += 1
    assert 50 < read < 1_000


def test_an_older_log_stays_out_of_links(asha):
    memo = Change(upgraded_id("log"), "memo", asha.evening.id, upgraded_id("log"), '{"said":"much"}')
    maker = family_link.Maker(SITE, asha.book.plus([memo]), asha.evening, 0, "", b"")
    assert family_link.from_text(maker.whole()).books == [list(asha.book.changes.values())]


@pytest.mark.parametrize(("ios", "scheme"), [(False, "intent://"), (True, "x-safari-https://")])
def test_in_a_chat_app_keeping_score_leads_to_the_real_browser_with_the_whole_book(new, week, ios, scheme):
    phone = new(in_chat_app=True, ios=ios, offline="ready")
    phone.open("/")
    assert not phone.has("#readiness, #add-to-home-screen")
    phone.tap("a[href$='/new']")
    assert phone.has("#leave")

    paste(phone, send(new(week))).tap("#keep")
    way_out = phone.one("#leave a")["href"]
    assert way_out.startswith(scheme + SITE.removeprefix("https://") + "#b=")
    assert link.read(way_out).keys == KEYS
    assert held_by(paste(new(), way_out)).book.changes == week.changes
    phone.open(phone.table)
    assert not phone.has("#start")
    assert new(played(1, 1), in_chat_app=True).has("#keep")


def test_the_laptops_link_watches_on_its_wifi_and_is_pasted_anywhere_else(app, phone, new):
    phone.play_round(Asha=5)
    address = send(phone)
    assert phone.table not in address
    assert link.read(address).keys == b""
    assert paste(new(), address).totals() == phone.totals()

    guest = paste(Phone.on_app(app, "192.0.2.9"), address)
    assert guest.totals() == phone.totals()
    assert not guest.has("#start, #keep")
    keep = replace(guest.form("#who"), action=guest.table + "keep")
    assert guest.send(keep).status_code == 403
    assert send(guest).startswith(address.partition("#")[0])
    assert paste(guest, f"http://laptop.test{phone.table}").has("#start")


def test_a_laptop_that_knows_of_a_site_links_to_it_and_takes_a_phones_link(tmp_path, new, asha):
    laptop = paste(Phone.on_app(create_app(tmp_path / "laptop", ScriptedReader(), site=SITE)), send(new(asha.book)))
    assert laptop.has("#start")
    assert send(laptop).startswith(f"{SITE}#b=")
    assert KEYS.hex().encode() not in export(laptop)
    assert statements.balances(held_by(laptop).book) == statements.balances(asha.book)


def test_an_evenings_address_on_another_phone_says_to_ask_for_the_link(new, asha):
    phone = new()
    phone.open(new(asha.book).table)
    assert "Ask for the family's link" in phone.refusal
