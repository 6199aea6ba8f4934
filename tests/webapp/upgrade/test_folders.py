"""Data folders, as the released commits left them."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest

from scoring import currency_key
from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from tests.webapp.upgrade.releases import SCHEMA_1, SCHEMA_2, amounts, balances, book_in, loaded, stored, unpack
from vision.decks import USUAL, DeckShelf
from vision.decks.memory import Memory
from webapp import create_app
from webapp.book import questions
from webapp.book.book import Book
from webapp.exchange import labelled_hands, learning
from webapp.store import books, database, photos, rule_sets, tables
from webapp.store.backups import Backups
from webapp.store.photo_files import PhotoStore
from webapp.upgrade.files import changes_of
from webapp.upgrade.older import person_id
from webapp.web import restoring
from webapp.web.upkeep import Upkeep

FIGURES = loaded("laptop/figures.json")
SECRETS = {one["name"]: secret for secret, one in FIGURES.items()}
DIE_AT = """
import os, sys
from pathlib import Path
from webapp.web.upkeep import Upkeep

def die(event, arguments):
    if event == sys.argv[2] and sys.argv[3] in str(arguments[:2]):
        os._exit(9)

keeper = Upkeep(Path(sys.argv[1]), laptop=True)
sys.addaudithook(die)
keeper.open()
"""


def opened(folder):
    Upkeep(folder / database.FILE_NAME, laptop=False).open()
    return closing(database.connect(folder / database.FILE_NAME))


def every_book(db):
    return [books.load(db, key).book for key in books.listed(db, "", owner=True)]


def check_figures(db, figures=FIGURES):
    for secret, old in figures.items():
        table = tables.by_secret(db, secret)
        evening, person = table.evening, lambda name, table=table: table.book.people[person_id(name)].id
        assert {name: evening.points[person(name)] for name in old["points"]} == old["points"]
        if "balances" in old:
            (money,) = evening.money.values()
            assert {name: money[person(name)] for name in old["money"]} == amounts({"": old["money"]})[""]
            assert (balances(table.book), len(evening.scored)) == (amounts(old["balances"]), old["rounds"])
            assert tables.by_secret(db, old["watch"]).id == table.id
        assert (questions.questions(table.book), table.book.lacks_part) == ([], False)


def old_photos(folder):
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as db:
        return {(key, evening): jpeg for key, evening, jpeg in db.execute("SELECT id, table_id, jpeg FROM photos")}


def check_photos(db, folder, old):
    assert old
    assert {key: photos.jpeg(db, PhotoStore(folder), key[0], evening_id=key[1]) for key in old} == old


@pytest.mark.parametrize("commit", [SCHEMA_1, SCHEMA_2])
def test_a_folder_opens_with_its_totals_links_and_photos(tmp_path, commit):
    pictures = old_photos(unpack(tmp_path, commit=commit))
    with opened(tmp_path) as db:
        check_figures(db, loaded("laptop/figures.json", commit))
        check_photos(db, tmp_path, pictures)
    kept = Backups(tmp_path / database.FILE_NAME).newest_first()[0]
    assert (kept.kind, database.is_older(kept.path)) == ("upgraded", True)
    assert not any(
        jpeg[-200:] in path.read_bytes() for jpeg in pictures.values() for path in tmp_path.rglob("*.sqlite3")
    )


@pytest.mark.parametrize(
    ("commit", "seed"), [(SCHEMA_1, 0), *((SCHEMA_2, seed) for seed in (42, 98, 116, 210, 256, 262))]
)
def test_a_random_history_keeps_its_figures_and_its_own_files_move_nothing(tmp_path, commit, seed):
    with opened(unpack(tmp_path, f"random/{seed}", commit)) as db:
        here = every_book(db)
        for secret, old in loaded(f"random/{seed}/figures.json", commit).items():
            book, evening = (table := tables.by_secret(db, secret)).book, table.evening
            assert [evening.points.get(one.id, 0) for one in evening.players] == list(old["points"].values())
            owed = ((currency_key(currency), row) for currency, row in old["balances"])
            owed = {key: {name: text for name, text in row.items() if float(text)} for key, row in owed}
            assert balances(book) == amounts({currency: row for currency, row in owed.items() if row})
            assert questions.questions(book) == []
    backup = loaded(f"random/{seed}/backup.json") if commit == SCHEMA_2 else {"evenings": [], "books": []}
    for file in (*backup["books"], *backup["evenings"]):
        (changes,) = changes_of(file, here)
        (own,) = (book for book in here if book.every_evening.keys() & {one.evening for one in changes})
        assert balances(own.plus(changes)) == balances(own)


def test_its_own_backup_file_adds_nothing_and_keeps_diverged_copies_apart(tmp_path):
    with opened(unpack(tmp_path)) as db:
        here = {book.evenings[0].id: book for book in every_book(db)}
    from_file = [Book.of(changes) for changes in changes_of(loaded("laptop/backup.json"))]
    assert len(here) == len(from_file) == 5
    for book in from_file:
        own = here[book.evenings[0].id]
        assert own.plus(book.changes.values()) is own
        assert balances(book) == balances(own)
    (copy,) = (one for one in loaded("laptop/backup.json")["evenings"] if one["name"] == "Copy")
    alone = Book.of(changes_of(copy, list(here.values()))[0])
    assert alone.changes.keys() == here[alone.evenings[0].id].changes.keys()


def test_the_first_releases_own_file_adds_nothing(tmp_path):
    with opened(unpack(tmp_path, commit=SCHEMA_1)) as db:
        book = every_book(db)[0]
    assert book.plus(book_in(loaded("laptop/evening.json", SCHEMA_1)).changes.values()) is book


def test_what_is_local_to_the_laptop_is_kept(tmp_path):
    with opened(unpack(tmp_path)) as db:
        table = tables.by_secret(db, SECRETS["Photos"])
        assert (table.deck, [one.name for one in rule_sets.known_to(db, "phone", owner=False)]) == (
            "Red Bicycle",
            ["Ours"],
        )
        assert photos.used(db)[table.id][0] == 3  # a hand, a carpet and a suit
        assert photos.names_in_use(db) == set(PhotoStore(tmp_path).names())
        (prefix,) = db.execute("SELECT prefix FROM lesson_prefixes WHERE evening_id = ?", (table.id,)).fetchone()
        hands = [hand for _, hand in labelled_hands.confirmed_hands(db, table)]
    learnt = Memory(DeckShelf(tmp_path).open(USUAL)).photos(prefix)
    assert learning._unlearnt(DeckShelf(tmp_path), prefix, hands) == {}
    assert Memory(DeckShelf(tmp_path).open(USUAL)).photos(prefix) == learnt != set()


def test_phones_go_on_where_they_were(tmp_path):
    app, cookies = create_app(unpack(tmp_path), ScriptedReader()), json.loads(stored(SCHEMA_2)["laptop/cookies.txt"])
    player, watcher = Phone.on_app(app), Phone.on_app(app)
    player.client.cookies, watcher.client.cookies = cookies["player"], cookies["watcher"]
    watcher.open("/")
    assert [secret for secret in FIGURES if secret in str(watcher.page)] == []
    assert FIGURES[SECRETS["Nawami"]]["watch"] in str(watcher.page)

    player.open("/")
    player.tap("#go-on")
    player.table = f"/t/{SECRETS['Photos']}/"
    before = player.totals()
    player.tap("#start")
    player.tap("#carpet")  # it had been dealt out
    player.tap("#score")
    gained = {name: points - before[name] for name, points in player.totals().items()}
    assert gained == {"Asha": 0, "Bikash": 39, "Chandra": -12, "Dipa": -27}

    player.open(f"{player.table}rounds/2")
    player.tap("a[href*='/drafts/']")
    player.tap("#score")  # the edit that lay open, with 14 maal for 4
    assert player.totals()["Dipa"] == before["Dipa"] - 27 + 3 * 10
    assert player.open(f"{player.table}log").status_code == 200


def test_the_first_releases_open_round_can_be_finished(tmp_path):
    phone = Phone.on_app(create_app(unpack(tmp_path, commit=SCHEMA_1), ScriptedReader()), "127.0.0.1", "localhost")
    phone.table = f"/t/{list(loaded('laptop/figures.json', SCHEMA_1))[-1]}/"
    phone.open(phone.table)
    phone.tap("#start")
    phone.open_hand("Bikash")
    assert len(phone.page.select(".doubt")) == 2
    assert phone.client.get(phone.one(".photo image")["href"]).content.startswith(b"\xff\xd8")
    phone.tap(".doubt button")
    phone.tap("#confirm")


@pytest.mark.parametrize(
    ("case", "nets", "asked"),
    [
        ("same", (10, 25, -35), []),
        ("played_on", (-2, 13, -11), []),
        ("undone", (30, -15, -15), []),
        ("rate_and_edit", (24, 48, -72), []),
        ("crossed_edits", None, ["clash"]),
        ("same_round", (-2, 13, -11), ["double"]),
        ("same_payment", (0, 25, -25), ["double"]),
        ("renamed", (-12, 13, -1), []),
        ("two_books", (10, 25, -35), []),
    ],
)
def test_two_devices_that_upgrade_apart_and_swap(tmp_path, case, nets, asked):
    with opened(unpack(tmp_path / "a", f"{case}/a")) as one, opened(unpack(tmp_path / "b", f"{case}/b")) as other:
        (a,), (b,) = every_book(one), every_book(other)
    on_a, on_b = a.plus(b.changes.values()), b.plus(a.changes.values())
    assert (balances(on_a), len(on_a.evenings), len(on_a.people.all)) == (balances(on_b), 1, 3)
    assert [one.code for one in questions.questions(on_a)] == asked
    if nets:
        assert [amount for _name, amount in sorted(balances(on_a)["Rs"].items())] == list(filter(None, nets))


@pytest.mark.parametrize(
    ("event", "about"), [("open", "photos-2"), ("os.rename", "upgraded-"), ("os.rename", database.FILE_NAME)]
)
def test_an_upgrade_that_is_killed_loses_nothing(tmp_path, event, about):
    pictures, path = old_photos(unpack(tmp_path)), tmp_path / database.FILE_NAME
    assert subprocess.run([sys.executable, "-c", DIE_AT, path, event, about], check=False).returncode == 9
    assert path.read_bytes() == stored(SCHEMA_2)[f"laptop/{database.FILE_NAME}"]
    with opened(tmp_path) as db:
        check_figures(db)
        check_photos(db, tmp_path, pictures)
    assert not list(tmp_path.glob("backups/draft-*"))


def test_a_full_disk_stops_the_upgrade_and_leaves_the_file(tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(PhotoStore, "put", no_room)
    with pytest.raises(database.StorageError, match=r"the disk is full.*left as it was"):
        opened(unpack(tmp_path))
    assert (tmp_path / database.FILE_NAME).read_bytes() == stored(SCHEMA_2)[f"laptop/{database.FILE_NAME}"]


@pytest.mark.parametrize("damaged", [False, True])
def test_an_older_automatic_backup_is_restored_with_its_photos(tmp_path, damaged):
    pictures, backups = old_photos(unpack(tmp_path)), Backups(tmp_path / database.FILE_NAME)
    (older,) = backups.newest_first()
    if damaged:
        with closing(sqlite3.connect(backups.score_file)) as db, backups.score_file.open("r+b") as file:
            file.seek(4096 * db.execute("SELECT rootpage - 1 FROM sqlite_master WHERE name = 'rounds'").fetchone()[0])
            file.write(bytes(4096))
    (keeper := Upkeep(backups.score_file, laptop=True)).open()
    assert (keeper.damaged, restoring.contents(older)) == (damaged, (7, sum(one["rounds"] for one in FIGURES.values())))
    restoring.restore(backups, older, datetime.now(UTC))
    with opened(tmp_path) as db:
        check_figures(db)
        check_photos(db, tmp_path, dict([min(pictures.items())]))
