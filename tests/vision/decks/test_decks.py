"""Stored decks, and the rule for keeping new models."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.hand_photos import hand_pixels
from vision import CardReader, Photo
from vision.classes import CARDS
from vision.decks import DeckError, DeckShelf
from vision.shipped import shipped_models
from vision.training.cutting.card_set import load_cards
from vision.training.teaching.reports import Change, Score, is_no_worse


def keep(shelf, name, text="cards"):
    (files := shelf.folder / "new").mkdir(parents=True)
    (files / "cards.json").write_text(text)
    return shelf.keep(name, files)


def test_a_version_1_deck_opens(tmp_path):
    """The files are spelt out, so that a change to the writer cannot change them too."""
    (edition := tmp_path / "decks/deck-old blue/edition-0a1b2c").joinpath("cards").mkdir(parents=True)
    (edition.parent / "deck.json").write_text(
        '{"format": 1, "name": "Old Blue", "taught": "2026-01-02T03:04:05+00:00", '
        '"edition": "edition-0a1b2c", "has_models": true}'
    )
    listed = [{"card": card, "x": 0.06, "top": 0.04, "bottom": 0.21, "on_right": False} for card in CARDS[:52]]
    (edition / "cards.json").write_text(json.dumps(listed))
    for number in range(52):
        Image.new("RGB", (33, 48), "white").save(edition / f"cards/{number}.png")
    for name in ("finder.onnx", "reader.onnx"):
        shutil.copy(shipped_models() / name, edition)
    deck = DeckShelf(tmp_path).open("OLD blue")
    assert (deck.name, deck.taught.year, deck.models) == ("Old Blue", 2026, edition)
    assert [(card.name, card.place.bottom) for card in load_cards(edition)] == [(card, 0.21) for card in CARDS[:52]]
    assert [card.card for card in CardReader(deck.models).read(Photo(hand_pixels(["4H"]))).cards] == ["4H"]


def test_a_new_edition_replaces_the_old_only_once_it_is_whole(tmp_path, monkeypatch):
    shelf = DeckShelf(tmp_path)
    first = keep(shelf, "आमाको तास", "first")

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop)
        keep(shelf, "आमाको तास", "second")
    assert shelf.decks() == [first]
    assert (first.edition / "cards.json").read_text() == "first"
    third = keep(shelf, "आमाको तास", "third")
    assert list(third.edition.parent.glob("edition-*")) == [third.edition]
    assert third.models == shipped_models()


@pytest.mark.parametrize("name", ["", " ", "..", "a/b", "a\\b", "x" * 41, "a\0", "--help"])
def test_a_name_cannot_be_a_path(tmp_path, name):
    with pytest.raises(DeckError, match="a deck's name is"):
        DeckShelf(tmp_path).remove(name)


@pytest.mark.parametrize(
    ("record", "code"), [('{"format": 2}', "newer_format"), ("{", "damaged_deck"), ("[]", "damaged_deck")]
)
def test_an_unusable_deck_hides_no_other_and_can_be_removed(tmp_path, record, code):
    shelf = DeckShelf(tmp_path)
    good = keep(shelf, "good")
    (keep(shelf, "bad").edition.parent / "deck.json").write_text(record)
    assert (shelf.decks(), [fault.code for fault in shelf.unusable()]) == ([good], [code])
    shelf.remove("bad")
    assert not shelf.unusable()


@pytest.mark.parametrize(
    ("own", "general", "kept"),
    [
        ((60, 1), (4, 6), True),
        ((2, 2), (4, 4), True),
        ((2, 3), (9, 0), False),
        ((2, 1), (4, 7), False),
        ((60, 0), (4, 30), False),
    ],
)
def test_models_are_kept_only_if_no_worse(own, general, kept):
    changes = (Change(*(Score(12, 0, 252, errors) for errors in each)) for each in (own, general))
    assert is_no_worse(*changes) is kept
