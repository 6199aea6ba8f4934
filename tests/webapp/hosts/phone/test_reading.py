"""The reader's worker: its progress, cancelling, its self-check, decks, and Check this phone."""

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
from tests.webapp import scripted
from tests.webapp.browser import BrowserPhone
from tests.webapp.phone import NAMES
from tests.webapp.site import FileHost
from vision.decks import DeckShelf, deck_file
from vision.shipped import shipped_models

pytestmark = pytest.mark.browser

_HOLD_THE_END = """() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message, ...rest) {
        if (message.name !== "close") return postMessage.call(this, message, ...rest);
        Worker.prototype.postMessage = postMessage;
        window.held = true;
    };
}"""
_REPLACE_THE_ANSWERS = """async (answers) => {
    const cache = await caches.open((await caches.keys())[0]);
    await cache.put((await cache.keys()).find(({ url }) => url.endsWith("self-check.json")), new Response(answers));
}"""


def test_a_reading_shows_its_progress_leaves_the_keypad_working_and_can_be_cancelled(visited, returning):
    phone = returning()
    phone.open(visited.round)
    phone.choose("Bikash")
    phone.page.evaluate(_HOLD_THE_END)
    with phone.page.expect_file_chooser() as chooser:
        phone("[data-player=Bikash] input[capture]").tap()
    chooser.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": scripted.photo("alter")})
    phone.page.wait_for_function("() => window.held")
    expect(phone("#reading button")).to_be_in_viewport(ratio=1)
    assert 0.05 < phone("#reading progress").evaluate("bar => bar.value") < 1
    phone("[data-player=Asha] button.cell").tap()
    phone("[data-key='9']").tap()
    expect(phone("[data-player=Asha] button.cell")).to_have_attribute("data-stored", "9")

    phone.tap("#reading button")
    expect(phone("#reading:visible, #toast:visible")).to_have_count(0)
    phone.page.reload()
    expect(phone("#seats button.cell")).to_have_text(["9", "", ""])
    phone.photograph("Bikash", "alter")


def test_a_reader_that_gets_its_sums_wrong_is_not_used(visited, returning, scripted_site):
    answers = json.loads(next(scripted_site.glob("files/*/self-check.json")).read_bytes())
    answers["reader"]["outputs"]["output"][-1][1] += 1
    phone = returning()
    phone.page.goto(visited.host.address + "licences.txt")
    phone.page.evaluate(_REPLACE_THE_ANSWERS, json.dumps(answers))
    phone.open(visited.round)
    expect(phone("[data-no-camera]")).to_contain_text("gets the card reader's sums wrong")
    expect(phone("input[type=file]")).to_have_count(0)


@pytest.fixture(scope="module")
def real(browser, site):
    with FileHost(site) as host, (phone := BrowserPhone(browser, host)).context:
        phone.open()
        yield phone
    assert phone.problems == []


def test_check_this_phone_reads_a_drawn_hand_and_reports(real):
    real.open()
    real.tap("#menu")
    real.tap("a[href$='/check']")
    real.tap("[data-run]")
    expect(real("[data-copy]")).to_be_in_viewport()
    verdicts = dict(
        real("[data-check]").evaluate_all("all => all.map(({ dataset }) => [dataset.check, dataset.verdict])")
    )
    assert verdicts.pop("camera") != "bad"
    assert verdicts == dict.fromkeys(("storage", "offline", "reading", "sharing"), "good") | {"relays": "none"}
    assert "21 of 21 cards, and 0 others" in real("#report").input_value()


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


def test_the_phone_reads_with_a_deck_from_the_laptop_and_learns_on(real, taught_deck):
    def photograph(name):
        phone.open(round_)
        phone.photograph(name, encoded(odd_hand(UNSEEN, 9)[0], quality=90))
        return sorted(phone("[data-hand] [data-card]").evaluate_all("all => all.map((it) => it.dataset.card)"))

    (phone := real).start_evening(NAMES)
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
    photograph("Asha")  # which waits for the learning
    phone.open(deck_page)
    expect(phone("[data-topic='6'] img").first).to_have_js_property("complete", True)
    exported = deck_file.parse_deck(phone.download("#export-deck"))
    assert (exported.hands, exported.models) == (len(LESSONS) + 1, deck_file.parse_deck(taught_deck).models)
