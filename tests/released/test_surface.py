"""What the released manual documents keeps working. Things may be added, but only after it and with a default."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from marriage.cli import app as command_line
from scoring import InputError, parse_card
from tests.hand_photos import hand_jpeg
from tests.released import surface
from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from vision import CardReader, PhotoError, decode_photo, open_photo
from vision.decks import DeckError, DeckShelf
from webapp import Server, create_app

RELEASED = json.loads(Path(__file__).with_name("surface.json").read_text())
CARDS = ["6H", "7H", "8H"]


def assert_same_calls(now, released):
    by_place = [each for each in released if each[0] != "*"]
    assert now[: len(by_place)] == by_place
    assert {each.lstrip("*") for each in released} <= {each.lstrip("*") for each in now}
    assert all("=" in each or each.startswith("**") for each in now if each not in released)


def printed(*arguments):
    done = CliRunner().invoke(command_line, [*map(str, arguments), "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def has_keys(record, keys):
    return set(keys.split()) <= record.keys()


@pytest.mark.parametrize("path", RELEASED["names"])
def test_a_name_keeps_its_parameters_and_attributes(path):
    now, released = surface.described(path), RELEASED["names"][path]
    assert_same_calls(now.get("parameters", []), released.get("parameters", []))
    for part in ("attributes", "bases", "keys"):
        assert set(released.get(part, ())) <= set(now.get(part, ())), part
    for method, parameters in released.get("methods", {}).items():
        assert_same_calls(now["methods"][method], parameters)


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_keeps_its_arguments_flags_and_defaults(name):
    now, released = surface.commands()[name], RELEASED["commands"][name]
    assert now["arguments"][: len(released["arguments"])] == released["arguments"]
    assert set(now["required"]) <= set(released["required"])
    assert {flag: now["flags"].get(flag, "gone") for flag in released["flags"]} == released["flags"]


def test_errors_keep_their_attributes(tmp_path):
    with pytest.raises(InputError) as card:
        parse_card("1X")
    assert [fault.code for fault in card.value.faults] == ["unknown_card"]
    with pytest.raises(PhotoError) as photo:
        decode_photo(b"", "a.jpg")
    assert (photo.value.name, photo.value.code, photo.value.detail) == ("a.jpg", "empty", "")
    with pytest.raises(DeckError) as deck:
        DeckShelf(tmp_path).open("Ama")
    assert (deck.value.name, deck.value.code) == ("Ama", "no_such_deck")


def test_the_server_and_the_shelf_keep_their_attributes(tmp_path):
    server = Server(tmp_path, "127.0.0.1", 0)
    server._waitress.close()
    assert (server.own_url.rpartition(":")[0], server.phone_urls) == ("http://127.0.0.1", [])
    assert DeckShelf(tmp_path).folder == tmp_path / "decks"


def test_readings_keep_their_strings_and_their_keys(tmp_path):
    (photo := tmp_path / "hand.jpg").write_bytes(hand_jpeg(CARDS, size=(1200, 900)))
    assert sorted(card.card for card in CardReader().read(open_photo(photo), expect=3).cards) == CARDS
    reading = printed("read", "--expect=21", photo)
    assert has_keys(reading, "photo cards possible warnings seconds")
    assert has_keys(reading["cards"][0], "card confidence doubtful runners_up outline indices")
    assert has_keys(reading["warnings"][0], "code values message")


def test_scores_keep_their_keys(tmp_path):
    players = [{"name": "Mina", "status": "seen", "cards": "KD KD"}, {"name": "Om", "status": "unseen"}]
    (file := tmp_path / "round.json").write_text(json.dumps({"tiplu": "QD", "winner": "Mina", "players": players}))
    one, evening = printed("score", "--rate=2.50", file), printed("score", file, file)
    assert has_keys(one, "winner players payments warnings unpaid_fouls")
    assert has_keys(one["players"][0], "name status cards maal counted_maal net maal_items maal_changes items money")
    assert has_keys(one["players"][0]["items"][0], "code points values cards text")
    assert one["payments"] == [{"from": "Om", "to": "Mina", "points": 15, "money": "37.50"}]
    assert has_keys(evening, "players payments warnings unpaid_fouls next_dealer rounds")
    assert has_keys(evening["rounds"][0], "winner players payments warnings file dealer totals")


def test_the_addresses_give_what_they_did(tmp_path):
    phone = Phone.on_app(create_app(tmp_path, ScriptedReader())).start_evening()
    phone.play_round(Asha=5)
    phone.start_round()
    phone.upload("Asha", "marriage")
    phone.tap("#confirm")
    table = f"/t/{phone.table.split('/')[2]}/"
    kinds = {"/": "text/html", table: "text/html", f"{table}evening.json": "application/json"}
    kinds |= {f"{table}evening.csv": "text/csv", f"{table}hands.zip": "application/zip"}
    answers = {path: phone.client.get(path).raise_for_status() for path in kinds}
    assert {path: answer.headers["Content-Type"].split(";")[0] for path, answer in answers.items()} == kinds
    assert has_keys(answers[f"{table}evening.json"].json(), "format version name day rate currency players rounds")
