import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from marriage.cli import app

ROUND = {
    "tiplu": "4C",
    "winner": "Mina",
    "players": [
        {"name": "Mina", "status": "seen", "cards": "5C 5C 10H"},
        {"name": "ओम", "status": "unseen", "maal": 12},
        {"name": "Puja", "status": "out"},
    ],
}
TEXT = json.dumps(ROUND, indent=2, ensure_ascii=False)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def score(tmp_path):
    def run(*rounds, options=("--json",)):
        names = [f"{number}.json" for number in range(1, len(rounds) + 1)]
        for name, content in zip(names, rounds, strict=True):
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return CliRunner().invoke(app, ["score", *options, *names])

    return run


def nets(output):
    return {player["name"]: player["net"] for player in output["players"]}


def test_json_lists_every_player_and_the_payments(score):
    output = json.loads(score(ROUND).stdout)
    assert [(player["maal"], player["net"]) for player in output["players"]] == [(5, 15), (12, -15), (0, 0)]
    assert output["payments"] == [{"from": "ओम", "to": "Mina", "points": 15}]
    assert output["warnings"] == []
    assert output["players"][0]["maal_items"] == [
        {"code": "poplu", "points": 5, "values": {"count": 2}, "cards": ["5C", "5C"], "text": "poplu × 2"}
    ]


def test_people_get_the_maal_then_the_payments_with_warnings_apart(score):
    result = score({**ROUND, "multiplier": 0}, options=())
    assert result.stdout.index("5  poplu × 2 (5♣ 5♣)") < result.stdout.index("Nobody pays anything.")
    assert result.stderr.startswith("Warning: 1.json: The multiplier is 0")
    assert result.exit_code == 0


@pytest.mark.parametrize(
    "saved",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("12", "१२,").encode(),
        TEXT.replace("  ", "\u00a0").encode(),
        TEXT.replace("5C 5C 10H", "5♣\ufe0f, ५c, t♥").encode(),
    ],
    ids=range(8),
)
def test_a_file_as_people_save_it_scores_like_the_clean_one(score, saved):
    assert json.loads(score(saved).stdout) == json.loads(score(ROUND).stdout)


def test_text_inside_a_name_is_never_mended(score):
    name = 'P "[[[[[[[[[[[[[[[[[[[[[[ १,]'
    assert name in nets(json.loads(score(TEXT.replace('"Puja"', json.dumps(name, ensure_ascii=False)).encode()).stdout))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b'{\n"winner" "Mina"}', "line 2, column 10"),
        ("{“winner”: 1}".encode(), "straight double quotes"),
        (b'{"winner": "Ren\xe9e"}', "not UTF-8"),
        (b"[" * 100_000, "nested over"),
        (b" " * 1_000_001, "over 1 MB"),
        (b'"\\' * 400_000, "Not valid JSON"),
        (b'{"multiplier": %s}' % (b"9" * 5000), "multiplier must be a number of at most 30 digits"),
        (b"[]", "must be an object"),
        (TEXT.replace('"maal": 12', '"maal": 12, "maal": 2').encode(), "maal is given twice"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_with_its_cause(score, content, cause):
    result = score(content)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("1.json: ")
    assert cause in result.stderr


def test_the_faults_of_all_files_come_at_once(score):
    result = score({**ROUND, "winner": "ओम", "tiplu": "4X"}, ROUND, b"{", options=("absent.json", "."))
    assert result.exit_code == 2
    assert [line.split(":")[0] for line in result.stderr.splitlines()] == [
        "absent.json",
        ".",
        "1.json",
        "1.json",
        "3.json",
    ]


def test_a_bad_rate_is_refused(score):
    result = score(ROUND, options=("--rate", "1,500"))
    assert result.exit_code == 2
    assert "'1,500' could mean 1500 or 1.5" in result.stderr


def test_several_files_are_one_evening(score):
    fouled = {
        "winner": "Mina",
        "rules": {"foul_paid": "next"},
        "players": [{"name": "Mina", "status": "seen"}, {"name": "Puja", "status": "seen", "fouls": 1}],
    }
    output = json.loads(score(fouled, ROUND, fouled, options=("--json", "--rate", "0.25")).stdout)
    assert nets(output) == {"Mina": 36, "Puja": -21, "ओम": -15}
    assert [round_["totals"]["Puja"] for round_ in output["rounds"]] == [-3, -18, -21]
    assert output["payments"][0] == {"from": "Puja", "to": "Mina", "points": 21, "money": "5.25"}
    assert (output["unpaid_fouls"], output["next_dealer"]) == ({"Puja": 1}, "Mina")
    assert output["warnings"][0].startswith("2.json: The house rules change here, to preset standard.")
    report = score(fouled, fouled, options=("--rate", "2")).stdout
    assert "21  Puja pays Mina (42 in money)\nUnpaid: Puja owes the next round's winner for 1 foul." in report


def test_a_file_given_twice_is_questioned(score):
    assert "more than once" in score(ROUND, options=("1.json",)).stderr


def test_a_round_without_photos_loads_no_reader_and_prints_on_a_western_console(tmp_path):
    (tmp_path / "round.json").write_text(TEXT, encoding="utf-8")
    program = "import sys; sys.modules['numpy'] = None; from marriage.cli import main; main()"
    environment = {
        **os.environ,
        "PYTHONIOENCODING": "cp1252",
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
    }
    done = subprocess.run([sys.executable, "-c", program, "score", "round.json"], capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
    assert "poplu × 2 (5\\u2663 5\\u2663)" in done.stdout.decode("cp1252")


@pytest.mark.parametrize("mark", ["\u202e", "\u2067", "\u2028"])
def test_a_name_cannot_reorder_the_terminal(score, mark):
    named = json.loads(TEXT.replace("Mina", f"Mi{mark}na"))
    escaped = f"Mi{ascii(mark)[1:-1]}na"
    for result in (score(named, options=()), score({**named, "tiplu": None, "winner": f"Mi{mark}nas"})):
        assert (escaped in result.output, mark in result.output) == (True, False)
    assert f"Mi{mark}na" in nets(json.loads(score(named).stdout))


def test_a_file_name_cannot_clear_the_terminal(score):
    assert score(options=("\x1b[2J.json",)).stderr.startswith("\\x1b[2J.json: The file cannot be opened")


def test_more_packs_silence_the_warning_about_copies(score):
    four = json.loads(TEXT.replace("10H", "10H " * 4))
    assert "4 of 10H" in json.loads(score(four).stdout)["warnings"][0]
    assert json.loads(score({**four, "rules": {"packs": 4}}).stdout)["warnings"] == []
