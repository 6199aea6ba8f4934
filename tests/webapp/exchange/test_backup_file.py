"""The one file in which a phone saves all its books and evenings."""

import json

import pytest

from tests.webapp.phone import Phone
from tests.webapp.views.test_book import balances, next_evening
from webapp.app import build_app
from webapp.exchange import files
from webapp.hosts.phone.host import PhoneHost


@pytest.fixture
def alone(tmp_path):
    """A phone host with a book of two evenings, and then an evening in no book."""
    phone = Phone.on_app(build_app(tmp_path / "phone", PhoneHost())).start_evening()
    phone.play_round(Asha=5)
    next_evening(phone, ("Asha", "Bikash")).play_round("Bikash", Bikash=0)
    phone.in_book = phone.table
    phone.start_evening(("Dipa", "Elina"), book_with="").play_round("Dipa", Dipa=2)
    return phone


def backup_of(phone):
    phone.open("/")
    return phone.client.get(phone.one("[data-backup]")["href"]).content


def bring(phone, backup):
    phone.open("/")
    phone.attempt("form[action$=import]", evening=("backup.json", backup))
    return phone.refusal or phone.text("[data-notice]")


def test_it_brings_everything_back_and_later_only_what_is_new(app, alone):
    laptop = Phone.on_app(app)
    assert "Evenings: 3; rounds: 3" in bring(laptop, backup_of(alone))
    assert "nothing" in bring(laptop, backup_of(alone))
    alone.play_round("Elina", Elina=7)
    alone.table, loose = alone.in_book, alone.table
    alone.play_round("Asha", Asha=1)
    assert "Evenings: 0; rounds: 2" in bring(laptop, backup_of(alone))

    newest, laptop.table, _ = (link["href"] for link in laptop.page.select("#evenings a"))
    assert balances(laptop) == balances(alone) == {"Asha": 31, "Bikash": -16, "Chandra": -15}
    laptop.table, alone.table = newest, loose
    assert laptop.totals() == alone.totals() == {"Dipa": -5, "Elina": 5}


def test_an_older_one_takes_nothing_back(alone):
    older = backup_of(alone)
    alone.play_round("Elina", Elina=7)
    assert "nothing" in bring(alone, older)
    assert alone.totals() == {"Dipa": -5, "Elina": 5}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "its version is 2"),
        ({"books": [7]}, "Book 1"),
        ({"evenings": [{"format": "marriage-evening"}]}, "Evening 1"),
        ({"evenings": None}, "“evenings” is missing"),
    ],
)
def test_a_wrong_one_is_refused_whole(app, alone, change, cause):
    laptop = Phone.on_app(app)
    assert cause in bring(laptop, json.dumps(json.loads(backup_of(alone)) | change).encode())
    laptop.open("/")
    assert not laptop.has("#evenings")


def test_none_is_made_that_could_not_be_imported(alone, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    alone.open("/backup.json")
    assert "too much for one backup" in alone.refusal
