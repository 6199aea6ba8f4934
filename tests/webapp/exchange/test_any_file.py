"""Whatever an evening or book file holds, it is refused by name, or it opens and can be exported again."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings

from tests.any_input import SAVED_AS, SEEDED, mangled_bytes, mangled_data
from tests.webapp.phone import Phone
from tests.webapp.views.test_book import balances, import_book
from webapp.exchange import files
from webapp.web.refusal import Refusal

TEXT = (Path(__file__).parents[1] / "fixtures" / "book_1.json").read_text(encoding="utf-8")
BALANCES = {"Bikash": 52.5, "Asha": 12.5, "चन्द्र": -65}
# Spelt out, the house rules would take most of the mangling, and they have a property test of their own.
BOOK = json.loads(TEXT, object_hook=lambda data: {"foul_paid": "next"} if "seen_fee" in data else data)
EVENING = BOOK["evenings"][0]

OF_AN_EVENING = ("", "log", "settle", "statistics", "players", "rules", "rounds", "evening.csv")
OF_A_BOOK = ("book", "book/edit", "book/log", "book/statistics", "book.csv")
IMPORTS = settings(SEEDED, max_examples=25)


def changed(path, value):
    """The book, with one value put at a path such as `log.0.at`."""
    holder = book = json.loads(json.dumps(BOOK))
    *way, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in way:
        holder = holder[key]
    holder[last] = value
    return book


def check_import(phone, data):
    phone.open("/")
    response = phone.attempt("form[action$=import]", evening=("night.json", json.dumps(data).encode()))
    if response.status_code != 200:
        assert (response.status_code, bool(phone.refusal)) == (422, True)
        return
    table, is_book = phone.url.removesuffix("book"), phone.url.endswith("book")
    for page in ("/", "/new", *(table + page for page in OF_AN_EVENING + OF_A_BOOK * is_book)):
        assert phone.client.get(page).status_code == 200, page
    again = files.read(phone.client.get(table + ("book.json" if is_book else "evening.json")).content, "again.json")
    assert again.uid == (data.get("id") or again.uid)


def test_a_version_1_book_opens_with_its_balances(app):
    import_book(phone := Phone.on_app(app), TEXT.encode())
    assert balances(phone) == BALANCES


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_book_is_the_same_however_it_is_saved(way):
    assert files.read(SAVED_AS[way](TEXT), "book.json") == files.read(TEXT.encode(), "book.json")


MOST = 1_000_000
RICHEST_ROUND = {
    "tiplu": "7H",
    "winner": "Asha",
    "multiplier": MOST,
    "rules": {"tunnela_plain": MOST, "tunnela_stack": [MOST] * 3},
    "players": [
        {"name": "Asha", "status": "seen", "cards": "2S 2S 2S", "shown_tunnelas": ["2S"]},
        {"name": "Bikash", "status": "seen"},
    ],
}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("evenings.0.rounds", [{"rate": "999999.999999", "round": RICHEST_ROUND | {"multiplier": 9}}] * 12),
        ("evenings.0.log.1.moved.Asha.money", "9" * 30),
        ("evenings.0.day", "9999-12-31"),
        ("payments.0.at", "9000-12-31T23:59:59-23:00"),
        ("log.1.facts", {"amount": [], "edits": 3}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_largest_and_oddest_values_that_are_let_in_can_be_shown(app, path, value):
    check_import(phone := Phone.on_app(app), changed(path, value))
    assert phone.refusal is None


def test_a_round_too_rich_to_add_up_is_refused_by_its_number():
    with pytest.raises(Refusal) as refusal:
        files.read(json.dumps(changed("evenings.0.rounds.0.round", RICHEST_ROUND)).encode(), "book.json")
    assert "Evening 1: Round 1: someone wins or loses more than" in refusal.value.message


@SEEDED
@given(mangled_bytes(BOOK) | (mangled_data(BOOK) | mangled_data(EVENING)).map(lambda data: json.dumps(data).encode()))
def test_any_file_is_read_or_refused_by_name(content):
    try:
        copy = files.read(content, "night.json")
    except Refusal as refusal:
        assert refusal.message.startswith("night.json: ")
    else:
        assert files.read(files.write(copy), "again.json") == copy


@IMPORTS
@given(mangled_data(EVENING))
def test_any_evening_is_refused_or_can_be_used(app, data):
    check_import(Phone.on_app(app), data)


@IMPORTS
@given(mangled_data(BOOK))
def test_any_book_is_refused_or_can_be_used(app, data):
    check_import(Phone.on_app(app), data)


@IMPORTS
@given(mangled_data(BOOK))
def test_any_book_is_refused_or_merges_with_an_earlier_copy(app, data):
    earlier = changed("log", []) | {"payments": [], "evenings": [EVENING | {"log": EVENING["log"][:2]}]}
    import_book(phone := Phone.on_app(app), json.dumps(earlier).encode())
    check_import(phone, data)
