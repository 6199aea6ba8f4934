"""Evenings and decks move between a phone and the laptop as files."""

import io
import json
import shutil
import zipfile

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from marriage.cli import app
from tests.hand_photos import encoded
from tests.odd_deck import LESSONS, UNSEEN, odd_hand, write_labels
from tests.webapp.phone import NAMES
from tests.webapp.site import FileHost
from vision.decks import DeckShelf, deck_file
from vision.shipped import shipped_models

pytestmark = pytest.mark.browser

IMPORT = "input[name=evening]"
POINTS = {"Asha": 30, "Bikash": -15, "Chandra": -15}


def test_an_ended_evening_offers_a_backup_that_opens_on_the_laptop_and_comes_back(file_host, server, new_phone):
    phone, laptop = new_phone(file_host), new_phone(server)
    phone.start_evening(NAMES)
    phone.play_round(Asha=5)
    phone.tap("a[href$='/settle']")
    assert b"Chandra" in phone.download("a[href$='.csv']")
    phone.tap("#end button")
    expect(phone("#backup [data-backup]")).to_be_in_viewport(ratio=1)
    expect(phone("#last-backup")).to_contain_text("No backup")
    backup = phone.download("[data-backup]")
    expect(phone("#last-backup")).to_contain_text("Last backup")
    phone.open()
    phone.page.reload()
    expect(phone("#last-backup")).to_contain_text("Last backup")

    laptop.open()
    laptop.choose_file(IMPORT, "backup.json", backup)
    laptop.tap("#evenings a")
    laptop.expect_points("#totals", POINTS)
    laptop.tap("a[href$='/settle']")
    evening = laptop.download("a[href$='.json']")

    newer = json.dumps(json.loads(evening) | {"version": 99}).encode()
    for content, cause in ((evening[:-40], "JSON"), (newer, "version is 99"), (b'{"cards": []}', "not")):
        phone.choose_file(IMPORT, "wrong.json", content)
        expect(phone("#toast")).to_contain_text(cause)
        phone.tap("[data-dismiss]")
    expect(phone("#evenings li")).to_have_count(1)
    phone.choose_file(IMPORT, "evening.json", evening)
    phone.expect_points("#totals", POINTS)


@pytest.fixture
def taught_deck(tmp_path):
    """With models of its own, and hands learnt on the laptop."""
    shelf = DeckShelf(tmp_path)
    with shelf.staging() as files:
        for model in shipped_models().glob("*.onnx"):
            shutil.copy(model, files)
        shelf.keep("Odd", files)
    labels = write_labels(tmp_path / "hands")
    assert CliRunner().invoke(app, ["learn", "Odd", str(labels)], env={"MARRIAGE_HOME": str(tmp_path)}).exit_code == 0
    return deck_file.export_deck(shelf.open("Odd"))


def with_half_a_reader(deck):
    cut = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(deck)) as whole, zipfile.ZipFile(cut, "w") as archive:
        for name in whole.namelist():
            content = whole.read(name)
            archive.writestr(name, content[len(content) // 2 :] if name == "reader.onnx" else content)
    return cut.getvalue()


def test_the_phone_reads_with_a_deck_from_the_laptop_and_learns_on(site, taught_deck, new_phone):
    def photograph(name):
        phone.open(round_)
        phone.photograph(name, encoded(odd_hand(UNSEEN, 9)[0], quality=90))
        return sorted(phone("[data-hand] [data-card]").evaluate_all("all => all.map((it) => it.dataset.card)"))

    with FileHost(site) as host:
        phone = new_phone(host)
        phone.start_evening(NAMES)
    deck_page = phone.page.url + "deck"
    phone.start_round("2H", "Asha")
    round_ = phone.page.url
    assert photograph("Bikash") != sorted(UNSEEN)

    phone.open(deck_page)
    expect(phone("main")).to_contain_text("needs a laptop")
    phone.tap("#new-deck summary")
    phone.choose_file("#import-deck input[type=file]", "deck.zip", with_half_a_reader(taught_deck))
    expect(phone("#toast")).to_contain_text("the deck file is damaged")
    phone.tap("[data-dismiss]")
    phone.choose_file("#import-deck input[type=file]", "deck.zip", taught_deck)
    expect(phone("#decks [aria-pressed=true]")).to_have_text("Odd")

    phone.page.reload()
    assert photograph("Chandra") == sorted(UNSEEN)
    phone("[data-hand] a:has([data-card='8C'])").evaluate("it => it.click()")
    phone.tap(".pack button[value='6C']")
    phone.tap("#confirm button")
    photograph("Bikash")  # which waits for the learning
    phone.open(deck_page)
    expect(phone("[data-topic='6'] img").first).to_have_js_property("complete", True)
    exported = deck_file.parse_deck(phone.download("#export-deck"))
    assert (exported.hands, exported.models) == (len(LESSONS) + 1, deck_file.parse_deck(taught_deck).models)
