import io
import json
import shutil
import signal
import sys
import time
import zipfile
from collections import Counter

import psutil
import pytest
from typer.testing import CliRunner

from marriage.cli import app as command_line
from tests.hand_photos import hand_jpeg
from tests.webapp.phone import Phone
from tests.webapp.process import ServerProcess
from tests.webapp.scripted import HALF_TAUGHT, HANDS, ScriptedReader
from tests.webapp.teaching import open_teaching, store_suits, wait_for
from vision.decks import DeckShelf
from vision.labels import load_cases
from vision.shipped import shipped_models
from vision.training.cutting.faults import missing_extra
from webapp import create_app
from webapp.exchange.labelled_hands import write_table_hands
from webapp.hosts.laptop import deck_hands, teacher

SIX_CARDS = ["2C", "3C", "4C", "6H", "7H", "8H"]


@pytest.fixture
def endless(app, monkeypatch):
    monkeypatch.setattr(teacher, "_COMMAND", (sys.executable, "-c", HALF_TAUGHT))
    monkeypatch.setattr("webapp.hosts.laptop.teach_views.missing_extra", lambda: None)
    yield
    for each in stand_ins():
        each.kill()


@pytest.fixture
def ready(phone, endless, tmp_path):
    """It is looking at the four suits' cut-outs."""
    store_suits(phone, tmp_path)
    return phone


def shelve(folder, name):
    shutil.copytree(shipped_models(), folder / "new")
    (folder / "new/cards.json").write_text("[]")
    DeckShelf(folder).keep(name, folder / "new")


def stand_ins():
    return [child for child in psutil.Process().children() if HALF_TAUGHT in child.cmdline()]


def left_behind(folder):
    return [path.name for path in folder.rglob("*") if path.name in ("work", "suits", "hands")]


def leave_work(folder):
    (folder / "decks/work/scenes").mkdir(parents=True)


def wait_for_a_redraw(phone, revision):
    """As the script does."""
    for _ in range(3000):
        if phone.client.get(phone.table + "pulse").text != revision:
            return phone.open()
        time.sleep(0.05)
    raise TimeoutError


@pytest.mark.training
def test_a_deck_is_taught_from_a_phone_and_the_table_plays_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "_COMMAND", (*teacher._COMMAND, "--effort=0.01", "--threads=1"))
    phone = Phone.on_app(create_app(tmp_path)).start_evening()
    phone.start_round()
    phone.tap("[data-player=Asha] form[data-photo]", photo=("hand.jpg", hand_jpeg(SIX_CARDS)))
    phone.tap("#confirm")
    store_suits(phone, tmp_path)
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


def test_one_deck_is_taught_at_a_time_while_play_goes_on(app, ready, tmp_path):
    neighbour = Phone.on_app(app, "192.0.2.9").start_evening()
    store_suits(neighbour, tmp_path)
    begin = ready.form("#begin", name="Ama")
    assert [ready.send(begin).status_code for _ in range(2)] == [200, 200]
    wait_for(ready, "#progress[value='50']")
    assert "About 2 minutes left" in ready.text()
    assert neighbour.attempt("#begin", name="Ba").status_code == 503
    assert len(stand_ins()) == 1
    ready.play_round(Asha=5)
    ready.open(ready.table + "delete")
    ready.tap("#delete")
    assert (stand_ins(), (tmp_path / "teaching").exists()) == ([], False)
    neighbour.tap("#begin", name="Ba")


def test_stopping_asks_first_tells_keeps_the_name_and_cleans_up(ready, tmp_path):
    ready.tap("#begin", name="Ama")
    leave_work(tmp_path)
    ready.tap("#cancel")
    assert (ready.text("#stop h2"), len(stand_ins())) == ("Stop teaching Ama?", 1)
    old_stop = ready.form("#stop")
    ready.tap("#stop")
    assert (ready.text("#stopped h2"), stand_ins(), left_behind(tmp_path)) == ("Teaching Ama was stopped.", [], [])
    ready.tap("#retry")
    assert (ready.one("#begin [name=name]")["value"], len(ready.page.select("img.cut-outs"))) == ("Ama", 4)
    ready.tap("#begin")
    ready.send(old_stop)
    assert len(stand_ins()) == 1


@pytest.mark.parametrize("ending", ["killed", "Ctrl+C"])
def test_a_run_that_a_restart_cut_short_is_told_and_cleaned_up(tmp_path, ending):
    if ending == "Ctrl+C" and sys.platform == "win32":
        pytest.skip("Windows cannot send it to one process")
    with ServerProcess(tmp_path) as server:
        phone = Phone.on_server(server.url).start_evening()
        store_suits(phone, tmp_path)
        phone.tap("#begin", name="Ama")
        leave_work(tmp_path)
        [run] = psutil.Process(server.process.pid).children()
        if ending == "killed":
            run.kill(), server.kill()
        else:
            server.process.send_signal(signal.SIGINT)
            server.process.communicate(timeout=60)
            assert (run.is_running(), left_behind(tmp_path)) == (False, [])
        server.start()
        phone.open(phone.table)
        assert "The computer was stopped while it was learning Ama" in phone.text("#teaching-news")
        assert left_behind(tmp_path) == []
        phone.tap("#teaching-news a")
        phone.tap("#retry")
        assert phone.one("#begin [name=name]")["value"] == "Ama"


def test_a_second_server_leaves_a_run_alone(ready, tmp_path):
    ready.tap("#begin", name="Ama")
    second = Phone.on_app(create_app(tmp_path)).start_evening()
    store_suits(second, tmp_path)
    assert (second.attempt("#begin", name="Ba").status_code, left_behind(tmp_path)) == (503, ["suits"])


@pytest.mark.parametrize(("ending", "news"), [("", "Ama has been learnt."), ("raise SystemExit(9)", "could not be")])
def test_players_hear_how_a_run_ended_wherever_they_are(ready, other, monkeypatch, tmp_path, ending, news):
    go = tmp_path / "go"
    waits = f"import os, sys, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.02)\nsys.argv += ['Quick']"
    monkeypatch.setattr(teacher, "_COMMAND", (sys.executable, "-c", f"{waits}\nprint('noise')\n{ending}{HALF_TAUGHT}"))
    ready.tap("#begin", name="Ama")
    other.start_round()
    assert not other.has("#teaching-news")
    go.touch()
    wait_for_a_redraw(other, other.one("main")["data-revision"])
    assert news in other.text("#teaching-news")
    round_page = other.url
    other.tap("#teaching-news button")
    assert (other.url, other.has("#teaching-news")) == (round_page, False)
    open_teaching(other)
    assert news in other.text("main h2")
    assert ("run out of memory" in other.text()) == bool(ending)


def test_the_result_outlasts_a_restart_and_the_old_photos_block_nothing(ready, tmp_path):
    ready.tap("#begin", name="Quick")
    wait_for(ready, "#outcome")
    shelve(tmp_path, "Quick")
    later = Phone.on_app(create_app(tmp_path, ScriptedReader())).join(ready)
    open_teaching(later)
    assert "40 before, 1 after" in later.text("#outcome")
    later.tap("#finish button[name=use]")
    assert later.text("#decks [aria-pressed=true]") == "Quick"
    open_teaching(later)
    assert (later.text("#next h2"), later.has("img.cut-outs")) == ("Photo 1 of 4: the spades", False)


def pick(phone, deck):
    phone.open(phone.table + "deck")
    phone.tap(f"#decks button[value='{deck}']")


def teach_again(phone, deck="Quick"):
    pick(phone, deck)
    phone.tap("#again")


def confirm_a_hand(phone, corrected=False):
    phone.start_round()
    phone.upload("Asha", "doubtful" if corrected else "marriage")
    if corrected:
        phone.tap(".doubt button[value='8H']")
    phone.tap("#confirm")


def test_teaching_again_while_the_last_result_is_open_is_a_new_run(phone, endless, tmp_path, monkeypatch):
    shelve(tmp_path, "Quick")
    confirm_a_hand(phone)
    teach_again(phone)
    wait_for(phone, "#outcome")
    monkeypatch.setattr(teacher, "_COMMAND", (sys.executable, "-c", "raise SystemExit(9)"))
    teach_again(phone)
    wait_for(phone, "#failed")


@pytest.mark.parametrize(("room", "hands"), [(60, ["marriage", "doubtful"]), (1, ["doubtful"])])
def test_earlier_evenings_corrections_are_taught_again(phone, endless, tmp_path, monkeypatch, room, hands):
    monkeypatch.setattr(deck_hands, "MOST_PHOTOS", room)
    shelve(tmp_path, "Ama")
    confirm_a_hand(phone, corrected=True)  # with another deck
    phone.start_evening()
    confirm_a_hand(phone, corrected=True)
    pick(phone, "Ama")
    phone.start_evening()
    pick(phone, "")  # so that the scripted reader reads
    confirm_a_hand(phone)
    teach_again(phone, "Ama")
    folder = tmp_path / "teaching/hands"
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text().splitlines()]
    true = [HANDS[hand].replace("5C?5S", "5C").replace("9H?8H", "8H").split() for hand in hands]
    assert sorted(sorted(label["cards"]) for label in labels) == sorted(map(sorted, true))
    assert sorted(path.name for path in folder.glob("*.jpg")) == sorted(label["photo"] for label in labels)


def test_a_run_is_refused_for_a_taken_or_bad_name(ready, tmp_path):
    shelve(tmp_path, "Ama")
    for name, cause in (("AMA", "already a deck"), ("../up", "a name of up to 40")):
        ready.attempt("#begin", name=name)
        assert cause in ready.refusal


def test_without_the_extra_its_size_is_said_first_and_no_camera_is_offered(ready, monkeypatch):
    begin = ready.form("#begin", name="Ama")
    monkeypatch.setattr("webapp.hosts.laptop.teach_views.missing_extra", missing_extra)
    monkeypatch.setattr("vision.training.cutting.faults.find_spec", lambda name: None)
    monkeypatch.setattr("platform.machine", lambda: "arm64")
    open_teaching(ready)
    assert ("6 GB" in ready.text("#setup"), ready.has("#playing-may-do")) == (True, True)
    ready.open(ready.table + "teach/spades")
    assert (ready.has("#setup"), ready.has("input[type=file]")) == (True, False)
    ready.send(begin)
    assert "pip install" in ready.refusal


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": 2}', b'{"format": 1, "faults": 3}', b"\xff\x00"])
def test_a_damaged_record_of_a_run_is_passed_over(ready, tmp_path, content):
    (tmp_path / "teaching").mkdir()
    (tmp_path / "teaching/1.json").write_bytes(content)
    assert Phone.on_app(create_app(tmp_path)).join(ready).has("#begin")


def test_the_picked_deck_reads_goes_on_to_the_next_evening_and_is_missed_when_gone(phone, tmp_path):
    shelve(tmp_path, "Ama")
    pick(phone, "Ama")
    phone.start_evening()
    phone.tap("#menu")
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
