"""`learn`, and what `decks` does with a learnt deck."""

import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from marriage.cli import app
from tests.hand_photos import encoded
from tests.odd_deck import UNSEEN, odd_hand, write_labels
from vision.decks import DeckShelf, deck_file


def marriage(home, *arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), env={"MARRIAGE_HOME": str(home)})


def reads_right(home, deck):
    (photo := home / "unseen.jpg").write_bytes(encoded(odd_hand(UNSEEN, 9)[0], quality=90))
    cards = json.loads(marriage(home, "read", "--json", "--deck", deck, photo).stdout)["cards"]
    return sorted(card["card"] for card in cards if not card["doubtful"]) == sorted(UNSEEN)


@pytest.mark.parametrize("places", [True, False])
def test_a_deck_is_learnt_listed_and_forgotten(tmp_path, places):
    labels = write_labels(tmp_path / "hands", places=places)
    for _ in range(2):
        assert "Learnt from 36 cards in 3 of 3 photos" in marriage(tmp_path, "learn", "Ours", labels).stdout
    assert reads_right(tmp_path, "ours")
    listed = marriage(tmp_path, "decks").stdout
    assert listed.startswith("Ours: learnt from 3 hands (A, ")
    assert marriage(tmp_path, "decks", "--forget", "ours").exit_code == 0
    assert marriage(tmp_path, "decks").stdout == "Ours: nothing learnt yet\n"
    assert not reads_right(tmp_path, "ours")


def test_a_learnt_deck_moves_as_one_file(tmp_path):
    marriage(tmp_path, "learn", "Ours", write_labels(tmp_path / "hands"))
    file = marriage(tmp_path, "decks", "--export", "ours", "--to", tmp_path).stdout.strip()
    assert "File exists" in marriage(tmp_path, "decks", "--export", "ours", "--to", file).stderr
    (other := tmp_path / "other").mkdir()
    assert "Imported Ours." in marriage(other, "decks", "--import", file).stdout
    assert reads_right(other, "Ours")
    refused = marriage(other, "decks", "--import", other / "unseen.jpg")
    assert (refused.exit_code, "unseen.jpg: not a deck file" in refused.stderr) == (2, True)


def test_a_bad_photo_or_name_stores_nothing(tmp_path):
    labels = write_labels(tmp_path / "hands")
    assert "a deck's name is" in marriage(tmp_path, "learn", "a/b", labels).stderr
    (tmp_path / "hands/2.jpg").write_text("text")
    done = marriage(tmp_path, "learn", "ours", labels)
    assert (done.exit_code, "2.jpg: not a photo" in done.stderr) == (2, True)
    assert not (tmp_path / "decks").exists()


def test_a_deck_named_in_nepali_is_imported_where_file_names_are_ascii(tmp_path):
    (tmp_path / "ama.zip").write_bytes(deck_file.export_deck(DeckShelf(tmp_path / "there").create("आमा")))
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "MARRIAGE_HOME": str(tmp_path / "here")}
    command = [sys.executable, "-c", "from marriage.cli import main; main()", "decks", "--import", tmp_path / "ama.zip"]
    subprocess.run(command, env=os.environ | plain, capture_output=True, check=True)
    assert DeckShelf(tmp_path / "here").open("आमा").name == "आमा"


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("vision.decks.deck_file, vision.decks.summary", "numpy"),
        ("vision.decks.extraction", "cv2 PIL scipy onnxruntime numpy.ma numpy.random"),
        ("vision.decks.labelled_photos", "torch"),
    ],
)
def test_learning_loads_only_what_a_phone_has(modules, unwanted):
    code = f"import sys, {modules}; print(*(name for name in {unwanted.split()} if name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
