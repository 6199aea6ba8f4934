"""`marriage score` on photos, with a reader that sees what each test tells it to."""

import json
from dataclasses import replace

import pytest
from PIL import Image
from typer.testing import CliRunner

from marriage.cli import app
from vision import Guess, Notice, ReadCard, Reading
from vision.options import ReadOptions

WINNER = "AH 2H 3H 9D 9D 9D QS KS AS 6S 7S 8S 9S 10S JH JD JC JS 7D 5C 5D"
NOWHERE = ((0, 0),) * 4


def seen(card, *runners_up, doubtful=False):
    return ReadCard(card, 0.9, doubtful, tuple(Guess(other, 0.05) for other in runners_up), NOWHERE, (NOWHERE,))


def reading(cards, *more, **rest):
    return Reading((*map(seen, cards.split()), *more), **rest)


class FakeReader:
    def __init__(self):
        self.sees = reading(WINNER)
        self.expected = []

    def read_with(self, photo, options):
        self.expected.append(options)
        return self.sees


@pytest.fixture
def reader(monkeypatch):
    fake = FakeReader()
    monkeypatch.setattr("marriage.commands.score.load_reader", lambda _models, _deck: fake)
    return fake


@pytest.fixture
def score(tmp_path, reader):
    (tmp_path / "hands").mkdir()
    Image.new("RGB", (64, 48)).save(tmp_path / "hands" / "mina.jpg")

    def run(mina=(), om=(), options=("--json",), **terms):
        players = [
            {"name": "Mina", "status": "seen", "photo": "hands/mina.jpg", **dict(mina)},
            {"name": "Om", "status": "seen", **dict(om)},
        ]
        (tmp_path / "round.json").write_text(json.dumps({"tiplu": "4C", "winner": "Mina", "players": players} | terms))
        return CliRunner().invoke(app, ["score", *options, str(tmp_path / "round.json")])

    return run


def warnings(result):
    return json.loads(result.stdout)["warnings"]


@pytest.mark.parametrize("photo", ["hands/mina.jpg", "hands\\mina.jpg"])
def test_a_photo_beside_the_round_file_becomes_payments(score, reader, photo):
    output = json.loads(score({"photo": photo, "shown_tunnelas": ["9D"]}).stdout)
    assert output["payments"] == [{"from": "Om", "to": "Mina", "points": 10}]
    assert (output["warnings"], reader.expected) == ([], [ReadOptions(21)])


def test_people_are_shown_what_was_read(score):
    assert "Read from hands/mina.jpg: A♠ 6♠ 7♠" in score(options=()).stdout


def test_a_dubli_hand_may_be_of_several_sizes(score, reader):
    reader.sees = reading("2H 5H 7D 9C JC AS KS QD " * 2)
    assert (warnings(score({"status": "dubli"})), reader.expected) == ([], [ReadOptions(sizes=(16, 21, 22))])


def test_the_reader_is_told_the_packs_and_a_dubli_losers_count(score, reader):
    score({"status": "dubli"}, winner="Om", rules={"packs": 4})
    assert reader.expected == [ReadOptions(21, packs=4)]


def test_everything_unsure_is_said_once(score, reader):
    notices = (Notice("too_few", {"found": 2, "expected": 21}), Notice("blurred"))
    reader.sees = reading("AH", seen("5C", "3C", doubtful=True), possible=(seen("4C"),), warnings=notices)
    result = score()
    assert warnings(result) == [
        "Mina: The hand has 2 cards, not 21.",
        f"Mina: hands/mina.jpg: {Notice('blurred')}",
        "Mina: hands/mina.jpg: 5C is doubtful, and may be 3C. It was counted as 5C; check it.",
        "Mina: hands/mina.jpg: A half-seen card, perhaps 4C, was not counted.",
    ]
    assert json.loads(result.stdout)["players"][0]["maal"] == 2


def test_a_swap_that_would_win_is_named_but_not_made(score, reader):
    reader.sees = reading(WINNER.replace("5C", ""), seen("2C", "KH", "5C"))
    result = score()
    assert "does not meld" in warnings(result)[0]
    assert warnings(result)[1].endswith("The hand would win if 2C were 5C. It was scored as read.")
    assert json.loads(result.stdout)["players"][0]["maal"] == 0


def test_one_photo_for_two_players_is_questioned(score):
    assert warnings(score(om={"photo": "hands/mina.jpg"}))[-1].endswith("This photo is also given for Mina.")


def test_a_tunnela_missing_from_the_photo_is_refused_with_what_was_read(score, reader):
    reader.sees = replace(reader.sees, cards=(seen("9D"), seen("6D"), seen("9D")))
    result = score({"shown_tunnelas": ["9D"]})
    assert result.exit_code == 2
    assert "The photo was read as 6D 9D 9D" in result.stderr


def test_unreadable_photos_are_listed_with_the_other_faults(score, tmp_path):
    (tmp_path / "om.jpg").write_text("no picture")
    result = score({"photo": "gone.jpg", "shown_tunnelas": ["9D"]}, {"photo": "om.jpg", "fouls": -1})
    negative, gone, not_a_photo = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Om: fouls cannot be negative" in negative
    assert "gone.jpg: cannot be opened" in gone
    assert "om.jpg: not a photo" in not_a_photo
