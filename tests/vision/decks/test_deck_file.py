"""A deck as one file."""

import io
import json
import shutil
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given

from tests.any_input import SEEDED, mangled_data
from vision import CardReader
from vision.decks import DeckShelf, png
from vision.decks.deck_file import MAX_BYTES, DeckFileError, export_deck, import_deck, parse_deck
from vision.decks.examples import Example, PhotoExamples
from vision.decks.memory import Memory
from vision.shipped import shipped_models

PICTURE = png.encode(bytes(56 * 56 * 4), 56)
EXAMPLE = Example("index", "QH", "10H", sure=False, checked=True, png=PICTURE)
LISTED = {"kind": "index", "card": "QH", "seen": "10H", "sure": False, "checked": True}
MANIFEST = {"format": "marriage-deck", "version": 1, "name": "आमा", "models": False, "hands": 3, "examples": [LISTED]}


def zipped(manifest=MANIFEST, folder="", **members):
    file = io.BytesIO()
    members = {"marriage-deck.json": json.dumps(manifest), "examples/0.png": PICTURE} | members
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(folder + name, content)
    return file.getvalue()


def with_models(model):
    return zipped(MANIFEST | {"models": True}, **{f"{role}.onnx": model(role) for role in ("finder", "reader")})


@pytest.mark.parametrize("folder", ["", "zipped again/"])
def test_a_version_1_file_opens(tmp_path, folder):
    deck = import_deck(DeckShelf(tmp_path), parse_deck(zipped(folder=folder)))
    assert (deck.name, Memory(deck).examples(), Memory(deck).state().hands) == ("आमा", [EXAMPLE], 3)


def test_a_taught_deck_moves_with_its_models_and_what_it_has_learnt(tmp_path):
    with (here := DeckShelf(tmp_path / "here")).staging() as files:
        for role in ("finder", "reader"):
            shutil.copy(shipped_models() / f"{role}.onnx", files)
        Memory(deck := here.keep("Blue", files)).add([PhotoExamples("table-secret/1", (EXAMPLE,))])
    file = export_deck(deck)
    assert b"table-secret" not in file
    moved = import_deck(DeckShelf(tmp_path / "there"), parse_deck(file), CardReader)
    assert moved.models == moved.edition
    assert (moved.models / "reader.onnx").read_bytes() == (deck.models / "reader.onnx").read_bytes()
    assert Memory(moved).examples() == [EXAMPLE]


def test_importing_replaces_nothing_and_twice_is_once(tmp_path):
    (shelf := DeckShelf(tmp_path)).create("आमा")
    assert [import_deck(shelf, parse_deck(zipped())).name for _ in range(2)] == ["आमा 2"] * 2
    assert not Memory(shelf.open("आमा")).examples()


REFUSED = {
    "empty": (b"", "not_a_deck"),
    "an evening": (b'{"format": "marriage-evening"}', "not_a_deck"),
    "another zip": (zipped(**{"marriage-deck.json": None}), "not_a_deck"),
    "cut short": (zipped()[:-30], "damaged"),
    "too large": (b"PK" + bytes(MAX_BYTES), "too_large"),
    "newer": (zipped({"format": "marriage-deck", "version": 2}), "newer"),
    "a path for a name": (zipped(MANIFEST | {"name": "../x"}), "damaged"),
    "no such card": (zipped(MANIFEST | {"examples": [LISTED | {"card": "1X"}]}), "damaged"),
    "too many examples": (zipped(MANIFEST | {"examples": [LISTED] * 400}), "damaged"),
    "a picture missing": (zipped(**{"examples/0.png": None}), "damaged"),
    "a picture of another size": (zipped(**{"examples/0.png": png.encode(bytes(16), 2)}), "damaged"),
    "a picture that unpacks large": (zipped(**{"examples/0.png": bytes(5_000_000)}), "damaged"),
    "no models": (with_models(lambda _: b"text"), "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(case):
    with pytest.raises(DeckFileError) as refusal:
        parse_deck(REFUSED[case][0])
    assert refusal.value.code == REFUSED[case][1]


def test_models_that_do_not_load_leave_nothing_behind(tmp_path):
    file = parse_deck(with_models(lambda role: (shipped_models() / f"{role}.onnx").read_bytes()[-3000:]))
    with pytest.raises(DeckFileError, match="cannot be loaded"):
        import_deck(DeckShelf(tmp_path), file, CardReader)
    assert not list((tmp_path / "decks").iterdir())


@SEEDED
@given(mangled_data(MANIFEST))
def test_any_manifest_gives_a_deck_or_a_refusal(manifest):
    with suppress(DeckFileError):
        assert all(isinstance(each.card, str) for each in parse_deck(zipped(manifest)).examples)
