"""Version 2 of the files. Whatever one holds, it is refused by name, or its book can be worked out."""

import csv
import io
import json
import zipfile
from decimal import Decimal

import pytest
from hypothesis import given

from scoring import Rules, parse_card, parse_cards
from tests.any_input import SAVED_AS, SEEDED, mangled_bytes, mangled_data
from tests.webapp.family import TERMS, Device
from webapp.book import edits, log, questions, statements
from webapp.book.book import Book
from webapp.book.refusal import Refused
from webapp.book.values import Cards
from webapp.exchange import files, spreadsheets
from webapp.web.refusal import Refusal


def played():
    a = Device("Asha", "0a0a0a0a0a")
    a.start("Asha =Bikash चन्द्र", TERMS._replace(rate=Decimal("2.5"), rules=Rules(foul_paid="next")))
    a.play("Asha")
    a.correct(1, "Asha", fouls=["चन्द्र"], Asha=5)
    a.do(edits.rule_on_foul, a.evening.id, a.id("चन्द्र"), "carried")
    a.pay("=Bikash", "Asha", 30, a.evening.id)
    a.start("Asha चन्द्र")
    play = a.play_of("Asha")
    marriage = play.parts[0]._replace(hand=Cards(parse_cards("6H 7H 8H")))
    a.do(edits.score_round, a.evening.id, play._replace(parts=(marriage, play.parts[1]), tiplu=parse_card("7H")))
    a.do(edits.set_terms, a.evening.id, TERMS._replace(currency="$"))
    a.play("चन्द्र")
    a.pay("चन्द्र", "Asha", 10)
    return a


A = played()
BALANCES = {"Rs": {"Asha": 70, "=Bikash": Decimal("-7.5"), "चन्द्र": Decimal("-62.5")}, "$": {"Asha": -10, "चन्द्र": 10}}
BOOK = json.loads(files.of_book(A.book))


def read(content):
    return files.read(files.text_of(content, "night.json"), "night.json").books


def balances(changes):
    book = Book.of(changes)
    return {
        currency: {book.people[key].name: amount for key, amount in row.items()}
        for currency, row in statements.balances(book).items()
    }


def zipped(*names, content=b"{}"):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("way", [*SAVED_AS, "zipped"])
def test_a_book_is_the_same_however_it_is_saved(way):
    text = json.dumps(BOOK, ensure_ascii=False, indent=1)
    content = zipped("b/book.json", "__MACOSX/b/._book.json", content=text) if way == "zipped" else SAVED_AS[way](text)
    assert read(content) == [list(A.book.changes.values())]
    assert balances(read(content)[0]) == BALANCES


def test_the_documented_keys_tell_the_same_book_without_its_changes():
    (changes,) = read(json.dumps({key: value for key, value in BOOK.items() if key != "changes"}).encode())
    assert balances(changes) == BALANCES
    first, second = BOOK["evenings"]
    assert (second["players"][1]["fouls_brought"], second["players"][1]["fouls_from"]) == (1, first["id"])
    assert [(one["kind"], one["moved"].get("Asha")) for one in first["log"][1:3]] == [
        ("round", {"points": 20, "money": "50.0"}),
        ("round", {"points": 10, "money": "25.0"}),
    ]


def test_an_evenings_file_has_its_own_totals_and_completes_the_book():
    first, second = (read(files.of_evening(A.book, one.id))[0] for one in A.book.evenings)
    assert Book.of(first).lacks_part
    assert Book.of(second).evenings[-1].points == A.evening.points
    assert balances(first + second) == BALANCES


def test_an_edited_key_is_named_and_not_dropped():
    data = json.loads(json.dumps(BOOK))
    data["evenings"][0]["rounds"][0]["round"]["players"][0]["maal"] = 50
    with pytest.raises(Refusal, match="edited at “evenings 1 › rounds 1 › round › players 1 › maal”"):
        read(json.dumps(data).encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: spreadsheets.of_book(A.book), "CSV"),
        (lambda: spreadsheets.of_evening(A.evening), "CSV"),
        (lambda: zipped("marriage-deck.json", "cards.png"), "this is a deck"),
        (lambda: zipped("labels.jsonl", "round-1-1.jpg"), "holds 2 files"),
        (lambda: zipped("book.json")[:-9], "zip is damaged"),
        (lambda: zipped("book.json", content=b" " * 31_000_000), "30 MB"),
        (lambda: b"SQLite format 3\0\xff", "score file"),
        (lambda: b"\x89PNG\r\n", "picture"),
        (lambda: files.of_book(A.book)[:-200], "cut short|ends"),
        (lambda: b"[" + b"{}," * 9_600_000 + b"{}]", "not an evening or a book"),
        (lambda: json.dumps(BOOK | {"version": 3}).encode(), "version is 3"),
        (lambda: json.dumps(BOOK | {"changes": [*BOOK["changes"][:2], []]}).encode(), "change 3 in it is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_file_is_told_what_it_is(content, cause):
    with pytest.raises(Refusal, match=f"night.json: .*({cause})"):
        read(content())


@SEEDED
@given(
    mangled_bytes(BOOK) | mangled_data(BOOK["changes"]).map(lambda rows: json.dumps(BOOK | {"changes": rows}).encode())
)
def test_any_file_is_refused_by_name_or_joins_the_book(content):
    try:
        (changes,) = read(content)
        book = A.book.plus(changes)
    except Refusal as refusal:
        assert refusal.message.startswith("night.json: ")
    except Refused as refused:
        assert refused.code == "altered_change"
    else:
        assert not any(sum(row.values()) for row in statements.balances(book).values())
        log.moved(book, list(log.entries(book)))
        questions.questions(book)
        assert len(read(files.of_book(book))[0]) == len(book.changes)


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_spreadsheet_keeps_names_as_text_and_currencies_apart():
    last = {(row["currency"], row["person"]): row["balance"] for row in rows(spreadsheets.of_book(A.book))}
    assert (last["Rs", "'=Bikash"], last["Rs", "Asha"], last["$", "Asha"]) == ("-7.5", "70.0", "-10")
    asha = [row for row in rows(spreadsheets.of_evening(A.evening)) if row["player"] == "Asha"]
    assert [[row[key] for key in ("maal", "points", "total", "total_money", "currency", "dealer")] for row in asha] == [
        ["10", "35", "35", "35", "Rs", "1"],
        ["0", "-10", "25", "-10", "$", "0"],
    ]
