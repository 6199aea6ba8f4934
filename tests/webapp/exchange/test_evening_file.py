"""CSV out, and JSON out and in."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.webapp.phone import Phone

SAMPLE = (Path(__file__).parents[1] / "fixtures" / "evening_1.json").read_text(encoding="utf-8")
TOTALS = {"Asha": 24, "Bikash": 17, "चन्द्र": -41}


def imported(app, content):
    phone = Phone.on_app(app)
    phone.open("/")
    phone.attempt("form[action$=import]", evening=("night.json", content))
    phone.table = phone.url
    return phone


def csv_rows(phone):
    return list(csv.DictReader(io.StringIO(phone.client.get(f"{phone.table}evening.csv").content.decode("utf-8-sig"))))


def kept(new, old):
    """`new` without the keys that `old` lacks."""
    if isinstance(old, dict):
        return {key: kept(new[key], old[key]) for key in old}
    return [kept(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def test_a_version_1_file_imports_and_exports_unchanged(app):
    phone = imported(app, SAMPLE.encode())
    assert phone.totals() == TOTALS
    exported = phone.client.get(f"{phone.table}evening.json").json()
    assert kept(exported, json.loads(SAMPLE)) == json.loads(SAMPLE)
    again = imported(app, json.dumps(exported).encode())
    twice = again.client.get(f"{again.table}evening.json").json()
    assert twice | {"log": twice["log"][:-1]} == exported


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows_imports_the_same(app, encoding):
    assert imported(app, SAMPLE.replace("\n", "\r\n").encode(encoding)).totals() == TOTALS


def test_a_trailing_comma_is_read_as_in_a_round_file(app):
    assert imported(app, SAMPLE.rstrip().removesuffix("}").encode() + b",}").totals() == TOTALS


def test_an_evening_past_the_forms_limits_stays_usable(app):
    players = [{"name": "A", "status": "seen", "maal": 1_000_000}, {"name": "B", "status": "seen", "fouls": 50}]
    evening = json.loads(SAMPLE) | {
        "players": [{"name": "A"}, {"name": "B"}],
        "rules": {"unseen_fee": 1_000_000, "alter": [9, 1]},
        "rounds": [{"round": {"winner": "A", "multiplier": 1000, "players": players}}],
    }
    phone = imported(app, json.dumps(evening).encode())
    before = phone.totals()["A"]
    phone.open(f"{phone.table}rules")
    phone.tap("main form", seen_fee="4")
    phone.play_round("A", A=0)
    assert phone.totals()["A"] == before + 1_000_000


def test_importing_an_evening_again_says_that_it_is_a_second_copy(phone):
    content = phone.client.get(f"{phone.table}evening.json").content
    phone.open("/")
    phone.tap("form[action$=import]", evening=("night.json", content))
    assert phone.url != phone.table
    assert "second copy" in phone.text("[data-notice]")


def test_an_imported_round_can_be_edited(app):
    phone = imported(app, SAMPLE.encode())
    phone.open(f"{phone.table}rounds/1")
    phone.tap("#edit")
    phone.open_hand("Bikash")
    phone.tap("#tunnela-9S button[value=no]")
    phone.tap("#confirm")
    phone.tap("#score")
    assert phone.totals()["Bikash"] == TOTALS["Bikash"] - 10


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"version": 1', '"version": 2', "its version is 2"),
        ('"marriage-evening"', '"chess"', "not an evening"),
        ('"ended": false,', '"ended": false', "Not valid JSON at line"),
        ('"ended": false', '"rate": "9"', "The key rate is given twice"),
        ('"removed": true', '"remvoed": true', "Round 3: expected an object with only these keys"),
        ('"removed": true', '"removed": "no"', "Round 3: “removed” is missing or of the wrong kind"),
        ('"rate": "2.50"', '"rate": "2,5x"', "The rate must be"),
        ('"tiplu": "7H"', '"tiplu": "7X"', "Round 1: Unknown card '7X'"),
        ('"name": "Bikash"', '"name": "Bikas"', "Round 1: Bikash is not among"),
        ('"status": "unseen"', '"status": "unseen", "carried_fouls": 1', "Round 1: it lists carried fouls"),
        ('"day": "', '"day": "x', "the day must be written like"),
        ("{", "[" * 100_000, "nested"),
        ('"rate": "2.50"', '"rate": "\\ud800"', "rate"),
        ('"removed": true', '"dealer": "Dipa"', "Round 3: Dipa is not among"),
        ('"ended": false', '"payments": [{"payer": "Asha"}]', "Payment 1: “payee” is missing"),
    ],
    ids=lambda value: value[:25],
)
def test_a_faulty_file_is_named_with_the_cause_and_leaves_no_table(app, old, new, told):
    assert old in SAMPLE
    phone = imported(app, SAMPLE.replace(old, new, 1).encode())
    assert phone.refusal.startswith("night.json: ")
    assert told in phone.refusal
    phone.open("/")
    assert not phone.has("#evenings")


def test_the_csv_has_each_round_that_counts_and_ends_on_the_totals(app):
    rows = csv_rows(imported(app, SAMPLE.encode()))
    assert [row["round"] for row in rows] == ["1"] * 3 + ["2"] * 3
    assert {row["player"]: int(row["total"]) for row in rows} == TOTALS
    assert rows[-1]["total_money"] == "-102.50"


def test_names_stay_text_in_the_csv(app):
    names = ["Asha", "=1+1", "@A1", "-2", "007", 'x;=1,"y']
    phone = Phone.on_app(app).start_evening(names, currency="+A1")
    phone.start_round(None)
    for _ in names:
        phone.tap("[data-progress=missing] form.number", maal="0")
    phone.tap("#score")
    rows = csv_rows(phone)
    assert [row["player"] for row in rows] == ["Asha", "'=1+1", "'@A1", "'-2", "'007", "x;'=1,\"y"]
    assert (rows[1]["currency"], rows[1]["points"]) == ("'+A1", "-3")
