"""`read`, `evaluate` and `score` on photos, with the shipped models."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from marriage.cli import app
from tests.hand_photos import hand_jpeg

CARDS = ["6H", "7H", "8H", "9S", "9S", "KD"]


def marriage(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hand.jpg").write_bytes(hand_jpeg(CARDS, size=(1200, 900)))
    Path("notes.jpg").write_text("not a photo")


def test_a_bad_file_is_named_and_the_rest_are_still_read():
    done = marriage("read", "--json", "--expect", "7", "notes.jpg", "hand.jpg")
    bad, good = map(json.loads, done.stdout.splitlines())
    assert done.exit_code == 2
    assert bad == {"photo": "notes.jpg", "error": "notes.jpg: not a photo (JPEG, HEIC, PNG, WebP or AVIF)"}
    assert bad["error"] in done.stderr
    assert sorted(card["card"] for card in good["cards"]) == CARDS
    assert good["cards"][0].keys() == {"card", "confidence", "doubtful", "runners_up", "outline", "indices"}
    assert [warning["code"] for warning in good["warnings"]] == ["too_few"]


def test_people_get_the_cards_and_warnings_go_to_standard_error():
    done = marriage("read", "--expect", "21", "hand.jpg")
    heading, cards = done.stdout.splitlines()
    assert (done.exit_code, heading, sorted(cards.split())) == (0, "hand.jpg: 6 cards", CARDS)
    assert "Found 6 cards, not 21" in done.stderr


def test_draw_marks_each_photo_and_writes_over_none():
    original = Path("hand.jpg").read_bytes()
    Path("hand-read.jpg").write_bytes(original)
    assert marriage("read", "--draw", ".", "hand.jpg", "hand-read.jpg").exit_code == 0
    assert Path("hand-read.jpg").read_bytes() == original
    with Image.open("hand-read-2.jpg") as drawn, Image.open("hand.jpg") as plain:
        assert (np.abs(np.asarray(drawn, int) - np.asarray(plain)) > 80).sum() > 1000


def test_missing_models_are_refused():
    done = marriage("read", "--models", "nowhere", "hand.jpg")
    assert done.exit_code == 2
    assert "finder.onnx" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_evaluate_counts_physical_cards_and_draws_the_errors(encoding):
    cases = [
        {"set": "right", "photo": "hand.jpg", "cards": CARDS[:5], "optional": ["k♦"]},
        {"set": "wrong", "photo": "hand.jpg", "cards": "6H 7H 8H 9S KD 2C 3C 4C"},
    ]
    Path("labels.jsonl").write_text("\r\n\r\n".join(map(json.dumps, cases)), encoding)
    sets = json.loads(marriage("evaluate", "--json", ".").stdout)["sets"]
    assert [sets["right"][key] for key in ("exact", "recall", "precision")] == [1, 1, 1]
    wrong = [sets["wrong"][key] for key in ("exact", "recall", "precision", "sure_but_wrong")]
    assert wrong == pytest.approx([0, 5 / 8, 5 / 6, 1 / 6])
    assert Path("errors.jpg").is_file()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "labels.jsonl: names no photos"),
        ("{", "labels.jsonl, line 1"),
        ('{"photo": "hand.jpg", "cards": ["1X"]}', "1X"),
        ('{"photo": "hand.jpg", "cards": [], "expcet": 21}', "Unknown key 'expcet'. Did you mean expect?"),
        ('{"photo": "notes.jpg", "cards": []}', "notes.jpg: not a photo"),
    ],
)
def test_evaluate_refuses_bad_labels(line, cause):
    Path("labels.jsonl").write_text(line)
    done = marriage("evaluate", "labels.jsonl")
    assert done.exit_code == 2
    assert cause in done.stderr


def test_a_photographed_hand_becomes_payments():
    players = [{"name": "Asha", "status": "seen", "photo": "hand.jpg"}, {"name": "Bikash", "status": "unseen"}]
    Path("round.json").write_text(json.dumps({"tiplu": "7H", "winner": "Asha", "players": players}))
    marriage_and_unseen_fee = 10 + 10
    payments = json.loads(marriage("score", "--json", "round.json").stdout)["payments"]
    assert [(p["from"], p["to"], p["points"]) for p in payments] == [("Bikash", "Asha", marriage_and_unseen_fee)]
