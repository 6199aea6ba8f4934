"""`read --piles` and `evaluate` on a photo of the whole table, with the shipped models."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from marriage.cli import app
from tests.carpet_photos import carpet_jpeg

HANDS = ["6H 7H 8H 9S 9S 9S", "KD", "3C 4C 5C QH"]


def marriage(*arguments):
    return CliRunner().invoke(app, arguments)


@pytest.fixture(scope="module")
def photo():
    return carpet_jpeg(HANDS, size=(1700, 1700), zoom=170)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, photo):
    monkeypatch.chdir(tmp_path)
    Path("carpet.jpg").write_bytes(photo)


def test_each_card_gains_its_pile():
    reading = json.loads(marriage("read", "--piles", "--json", "carpet.jpg").stdout)
    piles = {pile: sorted(c["card"] for c in reading["cards"] if c["pile"] == pile) for pile in (1, 2, 3, None)}
    assert piles == {1: HANDS[0].split(), 2: ["KD"], 3: HANDS[2].split(), None: ["2D"]}
    assert (len(reading["bearings"]), reading["regroupings"], reading["warnings"]) == (3, [], [])


def test_without_the_flag_nothing_is_added():
    reading = json.loads(marriage("read", "--json", "carpet.jpg").stdout)
    assert reading.keys() == {"photo", "cards", "possible", "warnings", "seconds"}
    assert "pile" not in reading["cards"][0]


def test_people_get_a_line_for_each_pile():
    lines = marriage("read", "--piles", "--draw", ".", "carpet.jpg").stdout.splitlines()
    assert (lines[0], lines[2], lines[4]) == ("carpet.jpg: 12 cards", "  Pile 2: KD", "  In no hand: 2D")
    assert Path("carpet-read.jpg").is_file()


def test_evaluate_calls_a_table_exact_only_if_its_piles_are_the_hands():
    case = {"photo": "carpet.jpg", "cards": " ".join(HANDS), "optional": "2D"}
    joined = [HANDS[0], f"{HANDS[1]} {HANDS[2]}"]
    cases = [case | {"set": "right", "hands": HANDS[::-1]}, case | {"set": "wrong", "hands": joined}]
    Path("labels.jsonl").write_text("\n".join(map(json.dumps, cases)))
    sets = json.loads(marriage("evaluate", "--json", ".").stdout)["sets"]
    assert [[row[key] for key in ("exact", "recall", "hands")] for row in sets.values()] == [[1, 1, 1], [0, 1, 0.5]]
    assert Path("errors.jpg").is_file()


def test_odd_names_stay_text_on_a_windows_terminal():
    name = "तास\u202e.jpg"
    Path("carpet.jpg").rename(name)
    Path("labels.jsonl").write_text(json.dumps({"set": "\x1b[2Jतास", "photo": name, "cards": []}))
    for arguments in (["read", name, "\x1b[2J.jpg"], ["evaluate", "."]):
        done = CliRunner(charset="cp1252").invoke(app, arguments, color=True)
        assert done.exception is None or isinstance(done.exception, SystemExit)
        assert "\\x1b[2J" in done.output
        assert "\x1b" not in done.output
