"""What a released manual shows keeps working: its names, flags, keys and addresses. Nothing else is promised."""

import inspect
import json
from importlib import import_module

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from marriage.cli import app as command_line
from scoring import InputError, parse_card
from tests.hand_photos import hand_jpeg
from tests.webapp.phone import Phone
from tests.webapp.scripted import ScriptedReader
from vision import CardReader, PhotoError, decode_photo, open_photo
from vision.decks import DeckError, DeckShelf
from webapp import Server, create_app

NAMES = {
    "scoring": """
        Card ALL_CARDS RANKS SUITS parse_card parse_cards role_of is_wild fold whole_number
        Rules HOUSE_RULES HouseRule PRESETS Preset rules_from_dict rules_to_dict
        Round Player Status STATUSES round_from_dict round_to_dict round_faults round_warnings Finding InputError
        maal_items score_round RoundResult PlayerResult Item ITEM_TEXT FAULT_TEXT WARNING_TEXT
        meld_kind arrange Arrangement Meld winning_swaps Swap HAND_SIZE
        keep_ledger Ledger LedgerEntry change_rules fewest_payments Payment parse_rate money""",
    "vision": "CardReader open_photo decode_photo Photo Reading ReadCard Guess Notice PhotoError ModelError",
    "vision.decks": "DeckShelf TaughtDeck DeckError",
    "vision.learning.adapter": "recall",
    "webapp": "create_app Server StartError",
}
FLAGS = {
    "site": "--open --port --address",
    "serve": "--host --port",
    "restore": "--empty",
    "read": "--expect --piles --deck --models --draw --json",
    "score": "--rate --deck --json",
    "learn": "",
    "teach": "--hands --table --trust-order --effort --threads",
    "decks": "--remove --forget --export --to --import",
    "dataset": "--deck",
    "evaluate": "--sheet --deck --models --json",
    "train": """--seed --scenes --finder-steps --reader-steps --joker-steps --rate --start-from --keep --only
        --assets --device --threads --data""",
}
CARDS = ["6H", "7H", "8H"]


def printed(*arguments):
    done = CliRunner().invoke(command_line, [*map(str, arguments), "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def has_keys(record, keys):
    return set(keys.split()) <= record.keys()


@pytest.mark.parametrize("module", NAMES)
def test_a_package_keeps_its_names(module):
    assert [name for name in NAMES[module].split() if not hasattr(import_module(module), name)] == []


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(command):
    flags = {flag for each in get_command(command_line).commands[command].params for flag in each.opts}
    assert set(FLAGS[command].split()) <= flags


def test_the_calls_keep_their_parameters():
    inspect.signature(create_app).bind(folder="data", reader=None, phone_url=None)
    inspect.signature(Server).bind(folder="data", host="127.0.0.1", port=0, reader=None)
    inspect.signature(CardReader).bind("models", adapter=None)


def test_errors_keep_their_codes(tmp_path):
    with pytest.raises(InputError) as card:
        parse_card("1X")
    assert [fault.code for fault in card.value.faults] == ["unknown_card"]
    with pytest.raises(PhotoError):
        decode_photo(b"", "a.jpg")
    shelf = DeckShelf(tmp_path)
    assert list(shelf.decks()) == []
    for call in (shelf.open, shelf.remove):
        with pytest.raises(DeckError) as deck:
            call("Ama")
        assert deck.value.code == "no_such_deck"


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
