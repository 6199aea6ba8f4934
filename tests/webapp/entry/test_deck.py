"""Learning by playing, and the deck screen, with the real reader."""

import io
import json
import zipfile
from contextlib import closing
from functools import cache
from math import dist

import numpy as np
import pytest

from tests.hand_photos import encoded
from tests.odd_deck import LESSONS, UNSEEN, odd_hand
from tests.webapp.entry.stored import stored_draft
from tests.webapp.phone import Form, Phone
from vision import CardReader
from vision.decks import USUAL, DeckShelf
from vision.decks.memory import Memory
from webapp import create_app
from webapp.entry.stored import draft_from_json
from webapp.store import database

HAND = (*LESSONS[0], "AH", "JD", "QC")
reader = cache(CardReader)


@pytest.fixture
def app(tmp_path):
    return create_app(tmp_path, reader())


@pytest.fixture
def play(app, phone, tmp_path):
    phone.start_round()
    return Play(app, phone, tmp_path)


def misread(hand):
    """Of a photo of `HAND`, each card that is wrong or in doubt, with its true name."""
    for held in hand.cards:
        index, middle = (np.mean(quad, 0) for quad in (held.sighting.corner, held.sighting.outline))
        gaps = [min(dist(index, at), dist(2 * middle - index, at)) for at in odd_hand(HAND, 0)[1]]
        if (card := HAND[np.argmin(gaps)]) != str(held.card) or held.doubtful:
            yield held, card


class Play:
    """It posts to a hand's own addresses, so that it depends on no other screen's layout."""

    def __init__(self, app, phone, folder):
        self.app, self.phone, self.folder = app, phone, folder

    def hand(self, name):
        round_ = stored_draft(self.app, self.phone)
        [entry] = (entry for entry in round_.entries if entry.player.name == name)
        return f"{self.phone.table}drafts/{round_.id}/hands/{entry.player.id}", entry.hand

    def post(self, address, files=None, **fields):
        self.phone.open(self.phone.round)
        response = self.phone.send(Form(address, self.phone.form("#discard").data | fields, files))
        assert response.status_code == 200, self.phone.refusal

    def photograph(self, name, cards=UNSEEN, seed=9):
        self.post(
            self.hand(name)[0] + "/photo",
            {"photo": ("hand.jpg", encoded(odd_hand(cards, seed)[0], quality=90))},
            how="replace",
        )
        return self.read(name)

    def read(self, name):
        return sorted(str(held.card) for held in self.hand(name)[1].cards)

    def teach(self, name="Bikash"):
        self.photograph(name, HAND, 0)
        address, hand = self.hand(name)
        for held, card in misread(hand):
            self.post(f"{address}/cards/{held.id}", card=card)
        self.post(address + "/confirm")

    def deck_screen(self):
        self.app.extensions["photo_queue"].wait()
        self.phone.open(self.phone.table + "deck")
        return [row["data-topic"] for row in self.phone.page.select("[data-topic]")]

    def learnt(self, name=USUAL):
        self.app.extensions["photo_queue"].wait()
        return Memory(DeckShelf(self.folder).open(name)).state().hands


def test_a_confirmed_hand_improves_the_next_reading_and_the_next_evening(play, phone):
    assert play.photograph("Asha") != sorted(UNSEEN)
    play.teach()
    assert play.photograph("Chandra") == sorted(UNSEEN)
    assert {"A", "J", "Q"} <= set(play.deck_screen())
    assert phone.client.get(phone.one("[data-topic=J] img")["src"]).content.startswith(b"\x89PNG")
    phone.start_evening().start_round()
    assert play.photograph("Asha") == sorted(UNSEEN)


def test_a_hand_that_is_corrected_again_or_undone_is_unlearnt_even_under_a_new_link(play, phone):
    play.teach()
    assert play.learnt() == 1
    address, hand = play.hand("Bikash")
    play.post(f"{address}/cards/{hand.cards[0].id}", card="6C")
    assert play.learnt() == 0
    play.post(address + "/confirm")
    assert "6" in play.deck_screen()
    play.post(f"{play.hand('Asha')[0]}/number", maal="0")
    phone.play_round(Asha=0)
    assert play.learnt() == 1
    with closing(database.connect(play.folder / database.FILE_NAME)) as db:
        db.execute("UPDATE evenings SET secret = 'replaced'")
    phone.table = "/t/replaced/"
    phone.open(phone.table)
    phone.tap("#undo")
    assert play.deck_screen() == []


def test_count_my_hand_learns_from_corrections_and_keeps_that_for_the_next(play, phone):
    def count(cards, seed):
        phone.open("/count")
        phone.tap("form[data-photo]", photo=("hand.jpg", encoded(odd_hand(cards, seed)[0], quality=90)))
        with closing(database.connect(play.folder / database.FILE_NAME)) as db:
            return (
                draft_from_json(db.execute("SELECT draft FROM drafts WHERE device > ''").fetchone()[0]).entries[0].hand
            )

    assert sorted(map(str, count(UNSEEN, 9).faces)) != sorted(UNSEEN)
    assert play.learnt() == 0
    for held, card in misread(count(HAND, 0)):
        phone.send(Form(f"{phone.url}/cards/{held.id}", phone.form(".tiplu", card=card).data))
    assert play.learnt() == 1
    assert (sorted(map(str, count(UNSEEN, 9).faces)), play.learnt()) == (sorted(UNSEEN), 1)


def test_what_is_forgotten_is_not_learnt_again(play, phone):
    play.teach()
    play.deck_screen()
    phone.tap("#forget button[value=J]")
    left = play.deck_screen()
    assert ("A" in left, "J" in left) == (True, False)
    phone.tap("#forget-all")
    assert play.photograph("Asha") != sorted(UNSEEN)
    assert play.learnt() == 0


def test_a_deck_is_named_and_another_starts_with_nothing(play, phone):
    play.teach()
    play.deck_screen()
    naming = phone.form("button[name=keep]", name="आमा")
    assert [phone.send(naming).status_code for _ in range(2)] == [200, 200]
    assert (phone.text("#decks [aria-pressed=true]"), play.learnt("आमा"), play.learnt()) == ("आमा", 1, 0)
    phone.tap("#create", name="Blue")
    assert play.learnt("Blue") == 0
    phone.attempt("#create", name="आमा")
    assert "already a deck" in phone.refusal


def test_an_imported_deck_reads_the_open_hand_again_and_keeps_its_corrections(play, phone, tmp_path):
    play.teach()
    play.deck_screen()
    file = phone.client.get(phone.one("#export-deck")["href"]).content
    app = create_app(tmp_path / "elsewhere", reader())
    there = Play(app, Phone.on_app(app).start_evening(), tmp_path / "elsewhere")
    there.phone.start_round()
    assert there.photograph("Asha") != sorted(UNSEEN)
    address, hand = there.hand("Asha")
    there.post(f"{address}/cards/{next(held.id for held in hand.cards if str(held.card) == '7D')}", card="2D")
    there.deck_screen()
    there.phone.attempt("#import-deck", file=("deck.zip", file[:-40]))
    assert there.phone.refusal.startswith("deck.zip: the deck file is damaged")
    there.phone.tap("#import-deck", file=("deck.zip", file))
    assert "1 open hand was read again" in there.phone.text()
    assert there.read("Asha") == sorted(card.replace("7D", "2D") for card in UNSEEN)


def test_a_damaged_memory_stops_no_reading_and_is_named(play, phone, tmp_path):
    play.teach()
    play.learnt()
    DeckShelf(tmp_path).open(USUAL).learnt.write_bytes(bytes(range(256)) * 20)
    assert len(play.photograph("Asha")) == len(UNSEEN)
    play.deck_screen()
    assert "has learnt is damaged" in phone.text("#learnt")
    phone.tap("#forget-all")
    assert not phone.has("#learnt .notice")


def test_only_the_computer_that_keeps_the_score_removes_a_deck(app, phone, tmp_path):
    phone.open(phone.table + "deck")
    phone.tap("#create", name="Blue")
    assert not phone.has("#remove")
    assert phone.send(Form(phone.table + "deck/remove", phone.form("#create", deck="Blue").data)).status_code == 403
    owner = Phone.on_app(app, "127.0.0.1", "localhost").join(phone)
    owner.send(Form(owner.one("#remove")["formaction"], owner.form("#remove").data))
    assert (DeckShelf(tmp_path).decks(), owner.text("#decks [aria-pressed=true]")) == ([], "Any ordinary deck")


def test_exported_hands_say_where_each_card_lies_and_which_were_checked(play, phone):
    play.teach()
    archive = zipfile.ZipFile(io.BytesIO(phone.client.get(phone.table + "hands.zip").content))
    label, truth = json.loads(archive.read("labels.jsonl")), dict(zip(HAND, odd_hand(HAND, 0)[1], strict=True))
    assert sorted(label["cards"]) == sorted(HAND)
    for card, place, checked in zip(label["cards"], label["places"], label["checked"], strict=True):
        assert dist(place, truth[card]) < (0.3 if card in HAND[2::3] else 0.02)  # a top card shows two indices
        assert checked or card[0] not in "AJ"
