"""What released commits stored. Each archive holds the scripts that played it, and the figures that they showed."""

import json
import tarfile
from decimal import Decimal
from functools import cache
from pathlib import Path

from webapp.book import statements
from webapp.book.book import Book
from webapp.upgrade.files import changes_of

SCHEMA_1, SCHEMA_2 = "72cce5c", "1701621"


@cache
def stored(commit):
    with tarfile.open(Path(__file__).with_name(f"{commit}.tar.xz")) as archive:
        return {one.name.removeprefix("./"): archive.extractfile(one).read() for one in archive if one.isfile()}


def loaded(name, commit=SCHEMA_2):
    return json.loads(stored(commit)[name])


def unpack(folder, name="laptop", commit=SCHEMA_2):
    """A data folder, as that commit left it."""
    for path, content in stored(commit).items():
        if path.startswith(f"{name}/") and (not path.endswith((".json", ".txt")) or "/decks/" in path):
            (target := folder / path.removeprefix(f"{name}/")).parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
    return folder


def book_in(data):
    (changes,) = changes_of(data)
    return Book.of(changes)


def balances(book):
    return {
        currency: {book.people[key].name: amount for key, amount in row.items()}
        for currency, row in statements.balances(book).items()
    }


def amounts(shown):
    return {currency: {name: Decimal(text) for name, text in row.items()} for currency, row in shown.items()}
