"""`teach`, `decks` and `--deck`, with tiny real training runs."""

import json
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from marriage.cli import app
from tests.hand_photos import hand_jpeg
from tests.suit_photos import write_suits
from vision.decks import DeckShelf
from vision.shipped import shipped_models

HAND = ["2C", "3C", "4C", "6H", "7H", "8H"]
TINY = ("--effort", "0.01", "--threads", "1")


def marriage(home, *arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"MARRIAGE_HOME": str(home)})


def contents(home):
    return {path.relative_to(home): path.read_bytes() for path in home.glob("decks/deck-*/**/*") if path.is_file()}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """A data folder after one run. Three steps are no surer to help than to harm, so their models are kept anyway."""
    home = tmp_path_factory.mktemp("home")
    (home / "hand.jpg").write_bytes(hand_jpeg(HAND, size=(1200, 900)))
    cases = [{"photo": "hand.jpg", "cards": cards} for cards in (HAND, HAND[:2])]
    (home / "labels.jsonl").write_text("\n".join(map(json.dumps, cases)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("vision.training.teaching.pipeline.is_no_worse", lambda *_: True)
        done = marriage(home, "teach", "Ama", write_suits(home / "suits"), "--hands", home, *TINY)
    assert done.exit_code == 0, done.output
    return home, done


@pytest.mark.training
def test_a_deck_is_taught_listed_read_with_and_removed(taught, tmp_path):
    home, done = shutil.copytree(taught[0], tmp_path / "home"), taught[1]
    for said in ("This deck: ", "Other decks: ", "drawn from the same photos", "Learnt from 1 of 2 labelled hands"):
        assert said in done.stdout
    assert " left" in done.stderr
    deck = DeckShelf(home).open("ama")
    assert deck.sheet.is_file()
    assert (deck.models / "reader.onnx").read_bytes() != (shipped_models() / "reader.onnx").read_bytes()
    assert {path.suffix for path in contents(home)} == {".json", ".jpg", ".png", ".onnx"}
    reading = json.loads(marriage(home, "read", "--json", "--deck", "ama", home / "hand.jpg").stdout)
    assert sorted(card["card"] for card in reading["cards"]) == HAND
    assert marriage(home, "decks").stdout.startswith("Ama: taught 20")
    assert marriage(home, "decks", "--remove", "Ama").exit_code == 0
    assert (marriage(home, "decks").stdout, contents(home)) == ("", {})


@pytest.mark.training
def test_ruined_models_are_not_kept(taught, tmp_path, monkeypatch):
    home = shutil.copytree(taught[0], tmp_path / "home")
    earlier = (DeckShelf(home).open("Ama").models / "reader.onnx").read_bytes()
    monkeypatch.setattr("vision.training.teaching.fine_tuning._RATES", {"finder": 1e-4, "reader": 3.0})
    done = marriage(home, "teach", "Ama", *TINY)
    assert "were not kept" in done.stdout, done.output
    assert (DeckShelf(home).open("Ama").models / "reader.onnx").read_bytes() == earlier


@pytest.mark.training
def test_a_run_keeps_others_out_and_when_killed_leaves_the_deck_whole(taught, tmp_path):
    from filelock import FileLock

    home = shutil.copytree(taught[0], tmp_path / "home")
    before = contents(home)
    command = [sys.executable, "-m", "vision.training.teaching", home, "Ama", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        try:
            assert [json.loads(run.stdout.readline())["stage"] for _ in range(2)] == ["checking", "drawing"]
            second = marriage(home, "teach", "Ama", *TINY)
        finally:
            run.kill()
    assert (second.exit_code, "Another deck is being taught" in second.stderr) == (2, True)
    assert contents(home) == before
    with FileLock(home / "decks/work.lock", timeout=5) as lock:
        assert lock.is_locked


def test_without_the_extra_the_install_command_is_given(tmp_path, monkeypatch):
    monkeypatch.setattr("vision.training.cutting.faults.find_spec", lambda name: name == "pip")
    done = marriage(tmp_path, "teach", "Ama", tmp_path)
    assert done.exit_code == 2
    assert "has no photo named hearts" in done.stderr
    assert '-m pip install "marriage-scorer[train]"' in done.stderr


def test_a_program_gets_faults_as_codes_and_torch_is_not_loaded(tmp_path):
    module = "vision.training.teaching"
    command = [sys.executable, "-X", "importtime", "-m", module, tmp_path, "Ama", tmp_path / "nowhere"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    last = json.loads(done.stdout.splitlines()[-1])
    assert (done.returncode, last["event"], last["faults"][0]["code"]) == (2, "error", "no_folder")
    assert " torch\n" not in done.stderr


@pytest.mark.parametrize("command", ["read", "evaluate", "score"])
def test_the_named_deck_is_the_one_that_reads(tmp_path, command):
    (tmp_path / "hand.jpg").write_bytes(hand_jpeg(HAND, size=(400, 300)))
    players = [{"name": "Asha", "status": "seen", "photo": "hand.jpg"}, {"name": "Bikash", "status": "unseen"}]
    (file := tmp_path / "round.json").write_text(json.dumps({"tiplu": "7H", "winner": "Asha", "players": players}))
    unknown = marriage(tmp_path, command, "--deck", "Ama", file)
    assert (unknown.exit_code, "'Ama': no such deck" in unknown.stderr) == (2, True)
    (tmp_path / "new").mkdir()
    (tmp_path / "new/reader.onnx").write_text("damaged")
    deck = DeckShelf(tmp_path).keep("Ama", tmp_path / "new")
    damaged = marriage(tmp_path, command, "--deck", "Ama", file)
    assert (damaged.exit_code, str(deck.edition) in damaged.stderr) == (2, True)
