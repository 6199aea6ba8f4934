import io
import shutil
import sys
import zipfile
from collections import Counter

import psutil
import pytest
from typer.testing import CliRunner

from marriage.cli import app as command_line
from tests.hand_photos import hand_jpeg
from tests.webapp.phone import Phone
from tests.webapp.scripted import HALF_TAUGHT, HANDS
from tests.webapp.teaching import SUITS, open_teaching, send_suit, suit_jpeg, wait_for
from vision.classes import RANKS
from vision.decks import DeckShelf
from vision.labelled.labels import load_cases
from vision.shipped import shipped_models
from webapp import create_app
from webapp.exchange.labelled_hands import write_table_hands
from webapp.hosts.laptop import teacher
from webapp.hosts.laptop.suit_check import check_suit

SIX_CARDS = ["2C", "3C", "4C", "6H", "7H", "8H"]


@pytest.fixture(scope="module")
def checked():
    return {}


@pytest.fixture(autouse=True)
def check_each_suit_once(monkeypatch, checked):
    def remembered(photo, suit):
        if (key := (photo.pixels.tobytes(), suit)) not in checked:
            checked[key] = check_suit(photo, suit)
        return checked[key]

    monkeypatch.setattr("webapp.hosts.laptop.suit_check.check_suit", remembered)


@pytest.fixture
def endless(monkeypatch):
    monkeypatch.setattr(teacher, "_COMMAND", (sys.executable, "-c", HALF_TAUGHT))
    monkeypatch.setattr("webapp.hosts.laptop.teach_views.missing_extra", lambda: None)


def photograph_suits(phone):
    open_teaching(phone)
    for suit in SUITS:
        assert send_suit(phone, suit).status_code == 200, phone.refusal


def shelve(folder, name):
    shutil.copytree(shipped_models(), folder / "new")
    DeckShelf(folder).keep(name, folder / "new")


def stand_ins():
    return [child for child in psutil.Process().children() if HALF_TAUGHT in child.cmdline()]


@pytest.mark.training
def test_a_deck_is_taught_from_a_phone_and_the_table_plays_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "_COMMAND", (*teacher._COMMAND, "--effort=0.01", "--threads=1"))
    phone = Phone.on_app(create_app(tmp_path)).start_evening()
    phone.start_round()
    phone.tap("[data-player=Asha] form[data-photo]", photo=("hand.jpg", hand_jpeg(SIX_CARDS)))
    phone.tap("#confirm")
    photograph_suits(phone)
    assert all(phone.client.get(picture["src"]).content[:2] == b"\xff\xd8" for picture in phone.page.select("img"))
    phone.tap("#begin", name="आमाको तास")
    wait_for(phone, "#outcome")
    assert "could be used: 1 of 1" in phone.text()
    phone.tap("#finish button[name=use]")
    assert phone.text("#decks [aria-pressed=true]") == "आमाको तास"
    assert not (tmp_path / "teaching").exists()

    earlier = DeckShelf(tmp_path).open("आमाको तास").edition
    phone.tap("#again")
    wait_for(phone, "#outcome")
    assert DeckShelf(tmp_path).open("आमाको तास").edition != earlier


def test_a_bad_photo_is_refused_with_the_place_and_good_ones_outlive_a_restart(phone, tmp_path):
    open_teaching(phone)
    send_suit(phone, "spades", suit_jpeg("spades", tuple(rank for rank in RANKS if rank != "9")))
    assert phone.refusal == "Spades: Card 2 of row 2 should be the 9, but only 12 cards were found."
    send_suit(phone, "spades", b"not a photo")
    assert "image.jpg: this is not a photo" in phone.refusal
    send_suit(phone, "spades")
    later = Phone.on_app(create_app(tmp_path)).join(phone)
    assert (later.has("#spades img"), later.text("#next h2")) == (True, "Photo 2 of 4: the hearts")
    later.tap("#spades button")
    assert later.text("#next h2") == "Photo 1 of 4: the spades"


def test_cards_that_look_out_of_order_are_shown_and_may_be_overruled(phone, endless):
    open_teaching(phone)
    send_suit(phone, "spades", suit_jpeg("spades", tuple("A 2 3 8 5 6 7 4 9 10 J Q K".split())))
    assert "Card 4 of row 1 looks like the 8, where the 4 belongs" in phone.text("#spades")
    for suit in SUITS[1:]:
        send_suit(phone, suit)
    assert phone.has("[name=trust_order][required]")
    phone.tap("#begin", name="Ama", trust_order="yes")
    assert ["--trust-order" in each.cmdline() for each in stand_ins()] == [True]
    phone.tap("#cancel")


def test_one_deck_is_taught_at_a_time_while_play_goes_on_and_it_can_be_stopped(app, phone, endless, tmp_path):
    neighbour = Phone.on_app(app, "192.0.2.9").start_evening()
    for each in (phone, neighbour):
        photograph_suits(each)
    begin = phone.form("#begin", name="Ama")
    assert [phone.send(begin).status_code for _ in range(2)] == [200, 200]
    wait_for(phone, "#progress[value='50']")
    assert "About 2 minutes left" in phone.text()
    assert neighbour.attempt("#begin", name="Ba").status_code == 503
    assert len(stand_ins()) == 1
    phone.play_round(Asha=5)
    open_teaching(phone)
    phone.tap("#cancel")
    assert (stand_ins(), (tmp_path / "teaching").exists(), len(phone.page.select("img"))) == ([], False, 4)

    neighbour.tap("#begin", name="Ba")
    neighbour.open(neighbour.table + "delete")
    neighbour.tap("#delete")
    assert (stand_ins(), (tmp_path / "teaching").exists()) == ([], False)


def test_a_run_that_dies_is_told_and_keeps_the_photos(phone, endless, monkeypatch):
    monkeypatch.setattr(teacher, "_COMMAND", (sys.executable, "-c", "print('noise'); raise SystemExit(9)"))
    photograph_suits(phone)
    phone.tap("#begin", name="Ama")
    wait_for(phone, "#failed")
    assert "stopped before it was done" in phone.text("#failed")
    assert phone.one("#begin [name=name]")["value"] == "Ama"


def test_a_run_is_refused_for_a_taken_or_bad_name_or_without_the_extra(phone, tmp_path, monkeypatch):
    shelve(tmp_path, "Ama")
    monkeypatch.setattr("vision.cutting.faults.find_spec", lambda name: None)
    photograph_suits(phone)
    for name, cause in (("AMA", "already a deck"), ("../up", "a name of up to 40"), ("Ba", "pip install")):
        phone.attempt("#begin", name=name)
        assert cause in phone.refusal


def test_cut_outs_are_served_only_to_their_table(app, phone):
    open_teaching(phone)
    send_suit(phone, "spades")
    neighbour = Phone.on_app(app, "192.0.2.9").start_evening()
    assert neighbour.open(phone.one("img")["src"].replace(phone.table, neighbour.table)).status_code == 404


def test_the_picked_deck_reads_goes_on_to_the_next_evening_and_is_missed_when_gone(phone, tmp_path):
    shelve(tmp_path, "Ama")
    phone.tap("#deck")
    phone.tap("#decks button[value=Ama]")
    phone.start_evening()
    assert phone.text("#deck") == "Deck: Ama"
    phone.start_round()
    upload = phone.form("[data-player=Bikash] form[data-photo]", photo=("hand.jpg", hand_jpeg(SIX_CARDS)))
    phone.tap("[data-player=Asha] form[data-photo]", photo=upload.files["photo"])
    assert sorted(card["data-card"] for card in phone.page.select(".melds .card")) == SIX_CARDS
    DeckShelf(tmp_path).remove("Ama")
    phone.send(upload)
    assert "“Ama” is missing or damaged" in phone.refusal


def test_confirmed_hands_are_exported_with_their_corrections(phone, tmp_path):
    phone.start_round()
    phone.upload("Bikash", "doubtful")
    phone.tap(".doubt button[value='8H']")
    phone.tap("#confirm")
    phone.upload("Asha", "marriage")  # never confirmed
    phone.open(phone.table + "deck")
    zipfile.ZipFile(io.BytesIO(phone.client.get(phone.one("#hands")["href"]).content)).extractall(tmp_path / "zip")
    write_table_hands(tmp_path, f"http://laptop.test:8000{phone.table}", tmp_path / "link")
    corrected = HANDS["doubtful"].replace("5C?5S", "5C").replace("9H?8H", "8H").split()
    for folder in ("zip", "link"):
        [case] = load_cases(tmp_path / folder)
        assert (case.cards, case.expect, case.photo.read_bytes()[:2]) == (Counter(corrected), 21, b"\xff\xd8")


def test_teach_names_a_table_that_is_unknown_or_has_no_hands(phone, tmp_path):
    for link, cause in (("/t/other/", "no such table"), (phone.table, "no photographed hand has been confirmed")):
        done = CliRunner().invoke(command_line, ["teach", "Ama", "--table", link], env={"MARRIAGE_HOME": str(tmp_path)})
        assert (done.exit_code, cause in done.stderr) == (2, True)
